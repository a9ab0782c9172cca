#pragma once

#include "model/bytecode/class_file.h"

#include <optional>

namespace jitlens {

// The named class or the superclass that has the method. Nothing if none has, or a class file is missing.
std::optional<std::string> declaringClass(ClassSource& classes, const MethodName& invoked);
// The same for a call on an object of the named class, which can also get a default method of an interface.
std::optional<std::string> selectingClass(ClassSource& classes, const MethodName& invoked);
// False only if the class files show that no object can be of both types.
bool mayShareAnInstance(ClassSource& classes, const std::string& first, const std::string& second);

} // namespace jitlens
