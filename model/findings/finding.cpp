#include "model/findings/finding.h"

#include "model/findings/rules.h"
#include "model/instrument/site_groups.h"
#include "model/source/source_listing.h"
#include "model/text/wording.h"

#include <fmt/core.h>

namespace jitlens {
namespace {

constexpr std::size_t LongestText = 160;

} // namespace

Finding findingAt(const JitLog& log, Rule rule, const EventView& event)
{
    const CallDetail* call = event.event->call();
    return {.rule = rule,
            .method = log.name(event.site().method),
            .bci = event.event->bci,
            .callee = call ? std::optional(log.name(call->callee)) : std::nullopt,
            .count = countOf(event),
            .location = locationOf(log, event)};
}

std::vector<Finding> findingsOf(RunPart& part)
{
    Replay replay = part.replay();
    const std::array pending{watchSites(replay, part.log()), watchTraps(replay, part.log())};
    replay.finish();
    auto findings = judgeCompilers(part);
    for (const PendingFindings& each : pending) {
        auto more = each();
        std::move(more.begin(), more.end(), std::back_inserter(findings));
    }
    const auto rank = [](const Finding& each) { return std::tuple(!each.isMine(), each.rule, -each.count); };
    std::stable_sort(findings.begin(), findings.end(),
                     [&](const Finding& left, const Finding& right) { return rank(left) < rank(right); });
    return findings;
}

std::string whyNoFinding(const RunPart& part)
{
    const auto why = part.whyNoDecision("refusal or trap to judge", true);
    return why != part.whyNo("refusal or trap to judge") ? "No findings. " + why
           : part.isNarrowed()                           ? "The filter leaves no finding."
                                                         : "No findings: no rule finds fault with this run.";
}

FindingSource sourceOf(const Finding& finding, ListingBuilder& listings, SourceFinder& sources)
{
    if (!finding.method)
        return {};
    const auto listing = std::make_shared<const Listing>(listings.build(*finding.method));
    const auto line = std::find_if(listing->lines.begin(), listing->lines.end(), [&](const ListingLine& each) {
        return each.instruction.bci == std::max(finding.bci.value_or(0), 0);
    });
    if (line == listing->lines.end() || line->instruction.line == Unknown)
        return {listing->sourceFile};
    FindingSource result{listing->sourceFile, line->instruction.line};
    const SourceListing source = sourceListing(listings.log(), listing, sources);
    if (const int shown = source.lineOf(line->instruction.bci); shown != Unknown) {
        result.line = shown;
        // A method's first line of code says nothing about the method as a whole.
        result.text = shortened(finding.bci ? trimmed(source.file->lines[shown - 1]) : "", LongestText);
    }
    return result;
}

std::string placeOf(const Finding& finding, const FindingSource& source)
{
    if (!finding.method)
        return "the whole run";
    auto place = shortened(finding.method->java(), LongestText);
    if (finding.bci)
        place += *finding.bci == EntryBci ? " at its entry" : fmt::format(" at bci {}", *finding.bci);
    if (source.line != Unknown)
        place += fmt::format(", {}{}", source.file.empty() ? "line " : source.file + ':', source.line);
    return place;
}

} // namespace jitlens
