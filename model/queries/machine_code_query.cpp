#include "model/queries/machine_code_query.h"

#include "model/assembly/code_positions.h"
#include "model/queries/inspection_query.h"

namespace jitlens {

MachineCodeResult queryMachineCode(const Run& run, const MachineCodeRequest& request)
{
    MachineCodeResult result{namedMachineCodeOf(run, request.method, request.frame, request.syntax)};
    if (!request.frame)
        return result;
    const CompilationId id = request.frame->compilation;
    // An inlined copy's code is part of its caller's.
    const auto code = request.frame->frame == FrameId::Root ? result.assembly.code : run.assemblies().build(id);
    if (code && code->hasAllPositions)
        result.nativeBytes = bytesByFrame(*code, run.log().compilation(id).decisions.frames.size());
    return result;
}

} // namespace jitlens
