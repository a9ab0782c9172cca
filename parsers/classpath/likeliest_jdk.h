#pragma once

#include "model/log/jit_log.h"
#include "parsers/classpath/jdk.h"

// HotSpot's text does not name its JDK, but gives the size of each method that it compiled.
namespace jitlens {

struct SizedMethod
{
    MethodName method;
    int bytes = 0;
};

// Some of the JDK's methods in such a text. Empty for any other log.
std::vector<SizedMethod> jdkMethodsInText(const JitLog& log);
// The installed JDK that has the most of them, if that is nearly all.
std::optional<Jdk> likeliestJdk(std::span<const SizedMethod> methods);

} // namespace jitlens
