#pragma once

#include "model/instrument/probes.h"
#include "views/export/json_output.h"

// What a script can ask of a probe, and of a sample's frame. resources/scripts/jit.d.ts describes each field.
namespace jitlens {

// A method as a script names it. The log need not have it.
struct ProbedMethod
{
    MethodName name;
    MethodId logged = MethodId::None;
};

Json instructionJson(Probes& probes, const ProbedMethod& method, int bci);
Json sourceJson(Probes& probes, const ProbedMethod& method, int bci);
Json countsJson(Probes& probes, const MethodName& method, int bci);
Json calleesJson(Probes& probes, const MethodName& method, int bci);
Json samplesJson(Probes& probes, const MethodName& method, int bci);
// The frame, and the number of its caller's.
Json stackFrameJson(const Profile& profile, StackId stack);

} // namespace jitlens
