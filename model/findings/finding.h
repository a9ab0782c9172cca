#pragma once

#include "model/findings/rule.h"
#include "model/log/location.h"
#include "model/run/run.h"

namespace jitlens {

// What the samples show of a finding.
struct Cost
{
    // With those of the other findings of its cause, if it is their first. The others then have 0.
    std::int64_t samples = 0;
    std::int64_t ownSamples = 0;
    // The Java threads' samples.
    std::int64_t base = 0;
    Footprint::Kind footprint{};

    double share() const { return base == 0 ? 0 : static_cast<double>(samples) / static_cast<double>(base); }
};

// A rule's diagnosis, by names and ids. It holds no pointer into the log.
struct Finding
{
    const Rule* rule = nullptr;
    // Empty for a finding about the whole run.
    std::optional<MethodName> method;
    std::optional<int> bci;
    std::optional<MethodName> callee;
    // Of the code that would have to change. The whole run is the application's.
    Owner owner = Owner::App;
    std::int64_t count = 0;
    std::optional<Location> location;
    Wording wording;
    std::vector<std::string> flags;
    std::string commonCause;
    // Absent without samples that can show it.
    std::optional<Cost> cost;
    // The position of the finding that stands for its cause, if that is another.
    std::optional<std::size_t> groupedUnder;
    // There are samples enough to tell that it costs under a hundredth.
    bool isNegligible = false;

    bool isMine() const { return owner != Owner::Jdk; }
    // Lists leave it out at first.
    bool isFolded() const { return isNegligible || groupedUnder.has_value(); }
};

// In the order of rankFindings.
std::vector<Finding> findingsOf(RunPart& part, std::span<const Rule> rules = findingRules());
std::string whyNoFinding(const RunPart& part);

struct FindingSource
{
    std::string file; // empty if the class file does not say
    int line = Unknown;
    std::string text; // empty if the source is not found, or is not the one that was compiled
};

FindingSource sourceOf(const Run& run, const Finding& finding);
// "Reader.java:43 in Reader.next(), bci 31"
std::string placeOf(const Finding& finding, const FindingSource& source = {});

} // namespace jitlens
