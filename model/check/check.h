#pragma once

#include "model/compare/comparison.h"
#include "model/source/file_place.h"

namespace jitlens {

struct CheckFailure
{
    // It names a site and the JVM's reason, or the evidence that is missing.
    std::string text;
    std::optional<Location> location;
    // Only if the request asks for it.
    FilePlace place;
};

// One rule's verdict. A rule fails also where the log cannot decide it.
struct CheckResult
{
    std::string rule; // its title
    std::vector<CheckFailure> failures;
    // What was seen to hold.
    std::string evidence;

    bool hasPassed() const { return failures.empty(); }
    void fail(std::string text, std::optional<Location> location = {})
    {
        failures.push_back({std::move(text), std::move(location)});
    }
};

// How the caller's user gets evidence that is missing. Failures name these.
struct CheckCures
{
    std::string record;     // records a whole run
    std::string addClasses; // adds to the class path
    std::string includeJdk; // judges the JDK's methods too
};

// Judges the methods that match a pattern.
class Checker
{
public:
    // Without a pattern: every method, but for a baseline only the user's.
    Checker(const Run& run, std::optional<std::string> pattern, CheckCures cures);

    CheckResult compiled(std::optional<int> leastTier);
    CheckResult inlined(const std::string& callee);
    CheckResult intrinsic(const std::string& name);
    CheckResult eliminated(const std::string& className);
    CheckResult vectorised();
    CheckResult noAllocation();
    CheckResult maxDeopts(int most);
    // A regression counts only if each baseline shows it. They are opened in turn.
    CheckResult baselines(std::span<const std::function<SharedRun()>> openers);

private:
    struct Regression
    {
        std::string key; // as Change::key
        CheckFailure failure;
    };

    // What keeps it from judging goes into the result.
    std::vector<Regression> regressionsFrom(const Run& before, CheckResult& result);
    // Calls it for each judged frame and all that is inlined into it. Notes where the log lacks the decisions.
    void forEachFrame(CheckResult& result, const std::function<void(FrameRef)>& visit);
    // The same for C2's code, but for OSR code that whole code has replaced. Other code fails.
    void forEachInspectedFrame(CheckResult& result, std::string_view whatOnlyC2Does,
                               const std::function<void(FrameRef, const Inspection&)>& visit);
    CheckResult start() const;
    // "Reader.next() at bci 31, in #412 C2 of Reader.readAll()"
    std::string siteText(FrameRef frame, int bci) const;
    // At that site; in other people's code, at the user's call through which it was inlined.
    CheckFailure failureAt(FrameRef frame, int bci, std::string_view why) const;
    CheckFailure refusalAt(FrameRef frame, const Event& call, std::string_view more = {}) const;
    std::string cureForLackingDecisions() const;
    void checkAllocations(FrameRef frame, const std::string& className, CheckResult& result, int& eliminated);
    const JitLog& log() const { return m_source.log(); }
    std::string pattern() const { return m_pattern.value_or("*"); }

    const Run& m_source;
    CheckCures m_cures;
    RunDecisions m_run;
    std::optional<std::string> m_pattern;
    std::vector<MethodId> m_methods;
};

// ' The nearest names are A.b() and A.c().', or nothing.
std::string nearestNamesText(const JitLog& log, const std::string& pattern);

} // namespace jitlens
