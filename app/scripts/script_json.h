#pragma once

#include "model/instrument/listener.h"
#include "model/table/table.h"
#include "views/export/json_output.h"

#include <unordered_map>

// What passes between scripts and the model. resources/scripts/jit.d.ts describes each object.
namespace jitlens {

Json toJson(const JitLog& log, const FrameView& frame);
Json toJson(const JitLog& log, const Compilation& compilation);
Json toJson(const JitLog& log, const CompilerThread& thread);
Json toJson(const JitLog& log, const AllocationSite& site);
Json toJson(const VmTextLine& line);

// Scripts name methods by their exact spelling.
class MethodsByName
{
public:
    explicit MethodsByName(const JitLog& log);

    std::optional<MethodId> find(const Json& name) const;

private:
    std::unordered_map<std::string, MethodId> m_ids;
};

// Each key of the rows' objects becomes a column. A row's method, bci, compile_id and path say where it leads.
Table tableOf(const JitLog& log, const MethodsByName& methods, const Json& rows);

} // namespace jitlens
