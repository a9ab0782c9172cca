#pragma once

#include "model/log/vm_info.h"

// The flags with which HotSpot's profiler counts a whole run.
namespace jitlens {

// Before it, a JVM cannot print its counters.
constexpr int FirstJdkThatCounts = 9;
// Before it, tiered compilation leaves each method's first call uncounted, so the interpreter has to do all.
constexpr int FirstJdkThatCountsInC1 = 17;

constexpr std::string_view CountedRunHasNoC2 =
    "This is a counted run, which has no C2, so it tells how often code ran and nothing of its speed. For that, record "
    "an ordinary run, and add this one with --counts or File > Add Counts.";

std::vector<std::string> countingFlags(int feature);
bool isCountedRun(const VmInfo& vm);
// Tiered compilation gives getters, setters and methods that return a constant no counters.
bool skipsTrivialMethods(const VmInfo& vm);

} // namespace jitlens
