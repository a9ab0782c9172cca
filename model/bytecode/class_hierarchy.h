#pragma once

#include "model/bytecode/class_file.h"

#include <optional>

namespace jitlens {

// The named class or the superclass that has the method. Nothing if none has, or a class file is missing.
std::optional<std::string> declaringClass(ClassSource& classes, const MethodName& invoked);
// False only if the class files show that no object can be of both types.
bool mayShareAnInstance(ClassSource& classes, const std::string& first, const std::string& second);

} // namespace jitlens
