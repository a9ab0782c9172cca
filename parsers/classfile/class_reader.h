#pragma once

#include "model/bytecode/class_file.h"

namespace jitlens {

// Throws FormatError.
ClassFile readClassFile(std::string_view bytes);

} // namespace jitlens
