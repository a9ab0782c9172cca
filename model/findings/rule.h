#pragma once

#include "model/analysis/annotation.h"
#include "model/findings/footprint.h"
#include "model/findings/observations.h"
#include "model/findings/users_site.h"

namespace jitlens {

// What the log shows of a problem. Ranking and navigation read this, and never the words.
struct Evidence
{
    // The record that it leads to, if there is one.
    std::variant<std::monostate, MethodId, const Compilation*, EventView> seenIn;
    // Calls, traps or copies: what ranks the findings of one rule.
    std::int64_t count = 0;
    // In a compilation, the instruction that it leads to.
    InlinedSite site;
};

struct Wording
{
    std::string title;
    std::string evidence;
    std::string advice;
};

// One problem that a rule found.
struct Diagnosis
{
    // None for the whole run.
    MethodId method = MethodId::None;
    // In its place, one that only the samples name.
    std::optional<MethodName> sampledMethod;
    std::optional<int> bci;
    // The cure is in the callee of the evidence's call.
    bool blamesCallee = false;
    Evidence evidence;
    Wording wording;
    // The narrowest JVM options that try the cure. Empty where only a change of the code would do.
    std::vector<std::string> flags;
    Footprint footprint;
    // Those of one rule with the same text here have one cure, such as a callee that is too big at many calls.
    std::string commonCause;
};

using Diagnoses = std::vector<Diagnosis>;

struct Rule
{
    std::string_view name;
    // The lowest is the most severe.
    int rank = 0;
    Mark mark{};
    Diagnoses (*diagnose)(Observations& seen);
};

const std::vector<Rule>& findingRules();

// Each file of rules gives its own.
std::vector<Rule> compilerRules();
std::vector<Rule> failureRules();
std::vector<Rule> siteRules();
std::vector<Rule> countRules();
std::vector<Rule> inspectionRules();
std::vector<Rule> apiRules();
std::vector<Rule> trapRules();
std::vector<Rule> throwRules();
std::vector<Rule> exceptionRules();
std::vector<Rule> forcedDeoptRules();
std::vector<Rule> guestRules();

// At the event's site, and leading to this copy of it.
Diagnosis diagnosisAt(const EventView& event, std::int64_t count, Wording wording, Footprint::Kind footprint);
// All the time that a method, or any, spent in the interpreter or in C1's code from then on.
Footprint slowCodeOf(std::optional<MethodName> method, Millis from = 0);

} // namespace jitlens
