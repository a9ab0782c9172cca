#pragma once

#include "model/bytecode/listing_builder.h"
#include "model/instrument/run_part.h"
#include "model/source/source_file.h"
#include "model/table/table.h"

namespace jitlens {

// The most severe first.
enum class Rule : std::uint8_t {
    CodeCacheFull,
    RepeatedDeopt,
    CalleeTooBig,
    MegamorphicCall,
    GivenUp,
    StuckBelowTopTier,
    HotThrow,
    InliningTooDeep,
    InliningBudget,
    LongQueue,
    CalleeAlreadyBig,
    UnpredictableBranch,
};

constexpr std::array<std::string_view, 12> RuleNames{
    "code_cache_full",    "repeated_deopt",       "callee_too_big",     "megamorphic_call",
    "compilation_failed", "stuck_below_top_tier", "hot_throw",          "inlining_too_deep",
    "inlining_budget",    "long_compile_queue",   "callee_already_big", "unpredictable_branch"};

// Half the calls that earn a method its C2 compilation.
constexpr std::int64_t HotCount = 2500;

struct Finding
{
    Rule rule{};
    // Empty for a finding about the whole run.
    std::optional<MethodName> method;
    std::optional<int> bci;
    std::optional<MethodName> callee;
    std::string title;
    std::string evidence;
    std::string advice;
    // What ranks the findings of one rule.
    std::int64_t count = 0;
    std::optional<Location> location;

    // The user cannot shrink a method of the JDK, wherever it is called.
    bool blamesJdkCallee() const
    {
        return (rule == Rule::CalleeTooBig || rule == Rule::CalleeAlreadyBig) && isJdkClass(callee->holder);
    }
    bool isMine() const { return !method || !(isJdkClass(method->holder) || blamesJdkCallee()); }
};

// The user's code first, then by rule, then by count.
std::vector<Finding> findingsOf(RunPart& part);
std::string whyNoFinding(const RunPart& part);

struct FindingSource
{
    std::string file; // empty if the class file does not say
    int line = Unknown;
    std::string text; // empty if the source is not found, or is not the one that was compiled
};

FindingSource sourceOf(const Finding& finding, ListingBuilder& listings, SourceFinder& sources);
// "Reader.next() at bci 31, Reader.java:43"
std::string placeOf(const Finding& finding, const FindingSource& source = {});

} // namespace jitlens
