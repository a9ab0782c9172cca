#pragma once

#include "model/bytecode/class_file.h"
#include "model/source/source_file.h"

#include <optional>

namespace jitlens {

// A sign that the method was not compiled from this text: a line past its end, or calls that their lines do not name.
std::optional<std::string> signOfStaleness(const SourceFile& source, const ClassFile& file, const ClassMethod& method);

} // namespace jitlens
