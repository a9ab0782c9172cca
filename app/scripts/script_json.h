#pragma once

#include "app/scripts/probe_json.h"
#include "model/instrument/listener.h"
#include "model/table/table.h"
#include "views/export/event_fields.h"
#include "views/export/json_output.h"

#include <unordered_map>

// What passes between scripts and the model. resources/scripts/jit.d.ts describes each object.
namespace jitlens {

void writeFrame(FieldWriter& out, const FrameView& frame);
void writeAllocation(FieldWriter& out, const AllocationSite& site);
// Its stack is a number, which api.js turns into frames.
void writeSample(FieldWriter& out, const JitLog& log, const Profile& profile, const Sample& sample);
Json toJson(const JitLog& log, const Compilation& compilation);
Json toJson(const JitLog& log, const CompilerThread& thread);
Json toJson(const VmTextLine& line);

// Scripts name methods by their exact spelling.
class MethodsByName
{
public:
    explicit MethodsByName(const JitLog& log);

    std::optional<ProbedMethod> find(const Json& name) const;

private:
    const JitLog& m_log;
    std::unordered_map<std::string, MethodId> m_ids;
};

// Each key of the rows' objects becomes a column. A row's method, bci, compile_id and path say where it leads.
Table tableOf(const JitLog& log, const MethodsByName& methods, const Json& rows);

} // namespace jitlens
