#pragma once

#include "parsers/assembly/printed_code.h"

namespace jitlens {

// Puts each comment on the instruction that it describes.
void placeComments(MachineCode& code, const std::vector<CodeComment>& comments);

} // namespace jitlens
