#pragma once

#include "model/bytecode/remark.h"
#include "model/dataflow/inlined_code.h"
#include "model/escape/allocation.h"

namespace jitlens {

// "Point", "int[]", "a lambda"
std::string allocatedText(const Allocation& allocation);
// "passed to far, which was not inlined: 412 bytes", or that the cause is unknown.
std::string escapeText(const Allocation& allocation);
// "allocated: Point, stored in the field last at line 12"
std::string verdictText(const Allocation& allocation);
void addAllocationRemarks(const std::vector<Allocation>& allocations, const InlinedCode& code, Remarks& remarks);

} // namespace jitlens
