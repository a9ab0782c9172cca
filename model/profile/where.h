#pragma once

#include "model/log/compiler.h"

namespace jitlens {

// What a thread was running when it was sampled.
enum class Where : std::uint8_t {
    Interpreter,
    C1,
    C2,
    Jvmci,
    Compiled, // by a compiler that the profile does not name
    Java,     // the profile does not say whether it was compiled
    Dispatch, // the stub of a virtual or interface call
    Stubs,
    Runtime, // the JVM's own code, called from Java code
    Native,
    // The rest is of threads that run no Java code.
    Compiler,
    Gc,
    Other,
};

// In the order of Where: for machine-readable output, and for people.
constexpr std::array<std::string_view, 13> WhereNames{"interpreter", "c1",       "c2",    "jvmci",   "compiled",
                                                      "java",        "dispatch", "stubs", "runtime", "native",
                                                      "compiler",    "gc",       "other"};
constexpr std::array<std::string_view, WhereNames.size()> WhereLabels{
    "Interpreter", "C1 code",     "C2 code",     "Graal code",       "Compiled code", "Java code",    "Dispatch stubs",
    "Other stubs", "JVM runtime", "Native code", "Compiler threads", "GC threads",    "Other threads"};

constexpr bool isOnJavaThread(Where where)
{
    return where < Where::Compiler;
}

constexpr bool isCompiledCode(Where where)
{
    return where >= Where::C1 && where <= Where::Compiled;
}

constexpr Where whereOf(Compiler compiler)
{
    constexpr std::array byCompiler{Where::Native, Where::C1, Where::C2, Where::Jvmci, Where::Compiled};
    return byCompiler[toIndex(compiler)];
}

// In place of a stub's name, for a thread that was deoptimising a frame. The JVM gives no stack meanwhile.
constexpr std::string_view DeoptimisationLabel = "deoptimisation";

// For a thread that runs no Java code. Linux cuts a name at 15 bytes.
Where whereOfThread(std::string_view name);

} // namespace jitlens
