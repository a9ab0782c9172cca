#pragma once

#include "model/bytecode/instruction.h"
#include "model/log/jit_log.h"

namespace jitlens {

// The named class or the superclass that has the method. Nothing if none has, or a class file is missing.
std::optional<std::string> declaringClass(ClassSource& classes, const MethodName& invoked);

// Compares a class file's method with all that the log says about the code of that name and length, in every
// compilation: opcodes, callees, branch targets and allocated classes. Gives the first difference, or nothing.
std::optional<std::string> differenceFromLog(const JitLog& log, MethodId method, int loggedBytes,
                                             const std::vector<Instruction>& instructions, ClassSource& classes);

// Another method of the class whose length in the file is not the logged one, which shows that the file has changed.
std::optional<std::string> changedSibling(const JitLog& log, MethodId method, const ClassFile& file);

} // namespace jitlens
