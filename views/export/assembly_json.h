#pragma once

#include "model/assembly/assembly_builder.h"
#include "model/assembly/missing_code.h"
#include "views/export/json_output.h"

namespace jitlens {

Json toJson(const JitLog& log, const MachineCode& code);
Json toJson(const JitLog& log, const MethodName& method, const MissingCode& missing);

} // namespace jitlens
