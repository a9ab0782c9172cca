#pragma once

#include "model/check/check.h"

namespace jitlens {

struct CheckRule
{
    enum class Kind : std::uint8_t {
        Compiled,
        Tier,
        Inlined,
        Intrinsic,
        Eliminated,
        Vectorised,
        NoAllocation,
        MaxDeopts,
        Baseline
    };

    Kind kind{};
    // How the caller's user spelled it. Its result carries this.
    std::string title;
    std::string name; // of a callee, an intrinsic or a class
    int number = 0;   // a tier, or the most deoptimisations
    // Asked when the rule's turn comes, so that one baseline is in memory at a time.
    std::vector<std::function<SharedRun()>> openBaselines;
};

struct CheckRequest
{
    // Without one: every method, but for a baseline only the user's.
    std::optional<std::string> pattern;
    std::vector<CheckRule> rules;
    CheckCures cures;
    // If it is given, it places the failures while their run is open.
    std::function<void(const Run&, std::vector<CheckFailure>&)> placeFailures;
};

// Whether the JVM compiled, inlined or refused a method that matches.
bool jitHasMethod(const JitLog& log, const std::string& pattern);

// One result for each rule.
std::vector<CheckResult> queryCheck(const Run& run, const CheckRequest& request);

} // namespace jitlens
