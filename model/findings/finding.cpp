#include "model/findings/finding.h"

#include "model/findings/costs.h"
#include "model/findings/ranking.h"
#include "model/instrument/inspected_code.h"
#include "model/log/counting.h"
#include "model/log/source_names.h"
#include "model/source/source_listing.h"
#include "model/text/wording.h"

#include <fmt/format.h>

#include <algorithm>

namespace jitlens {
namespace {

constexpr std::size_t LongestText = 160;

std::optional<Location> locationOfEvidence(const JitLog& log, const Evidence& evidence)
{
    if (const auto* event = std::get_if<EventView>(&evidence.seenIn))
        return locationOf(log, *event);
    if (const auto* compilation = std::get_if<const Compilation*>(&evidence.seenIn))
        return evidence.site.frame == FrameId::None ? locationOf(log, **compilation)
                                                    : locationOf(log, **compilation, evidence.site);
    if (const auto* method = std::get_if<MethodId>(&evidence.seenIn))
        return Location{log.name(*method)};
    return std::nullopt;
}

// Where a finding stands on a caller's line, that is the row to select.
void selectOwnRow(const JitLog& log, const Diagnosis& diagnosis, Location& location)
{
    if (!location.frame || !location.rowBci || !diagnosis.bci)
        return;
    int bci = *location.rowBci;
    for (FrameId id = location.rowFrame; id != FrameId::None;) {
        const Frame frame = log.frame({location.frame->compilation, id});
        if (frame.method == diagnosis.method && bci == *diagnosis.bci) {
            location.rowFrame = id;
            location.rowBci = bci;
            return;
        }
        bci = frame.callerBci;
        id = frame.parent;
    }
}

Finding findingOf(const Run& run, const Rule& rule, Diagnosis diagnosis)
{
    const JitLog& log = run.log();
    Finding finding{.rule = &rule,
                    .bci = diagnosis.bci,
                    .count = diagnosis.evidence.count,
                    .location = locationOfEvidence(log, diagnosis.evidence),
                    .wording = std::move(diagnosis.wording),
                    .flags = std::move(diagnosis.flags),
                    .commonCause = std::move(diagnosis.commonCause)};
    if (finding.location)
        selectOwnRow(log, diagnosis, *finding.location);
    if (diagnosis.method != MethodId::None) {
        finding.method = log.name(diagnosis.method);
    } else if (diagnosis.sampledMethod) {
        finding.method = diagnosis.sampledMethod;
        finding.location = Location{.method = *diagnosis.sampledMethod, .rowBci = diagnosis.bci};
    }
    if (finding.method)
        finding.owner = run.ownerOf(finding.method->holder);
    if (const auto* event = std::get_if<EventView>(&diagnosis.evidence.seenIn); event && event->event->call()) {
        finding.callee = log.name(event->event->call()->callee);
        // The user cannot shrink a method of a library or the JDK, wherever it is called.
        if (diagnosis.blamesCallee)
            finding.owner = std::max(finding.owner, run.ownerOf(finding.callee->holder));
    }
    return finding;
}

} // namespace

std::vector<Finding> findingsOf(RunPart& part, std::span<const Rule> rules)
{
    // Every rule rests on decisions, traps or tasks, and those of a counted run are not the program's.
    if (!part.log().format().tellsTasks() || isCountedRun(part.log().vm()))
        return {};
    Observations seen(part);
    const Heat* heat = part.heat().get();
    std::optional<Costs> costs;
    if (heat && heat->javaSamples() > 0)
        costs.emplace(part.log(), *heat);
    const auto costOf = [&](const Footprint& footprint) -> std::optional<Cost> {
        if (!costs)
            return std::nullopt;
        const auto samples = costs->samplesIn(footprint);
        if (!samples)
            return std::nullopt;
        return Cost{*samples, *samples, heat->javaSamples(), footprint.kind};
    };
    std::vector<Finding> findings;
    for (const Rule& rule : rules) {
        for (Diagnosis& diagnosis : rule.diagnose(seen)) {
            const std::optional<Cost> cost = costOf(diagnosis.footprint);
            findings.push_back(findingOf(part.run(), rule, std::move(diagnosis)));
            findings.back().cost = cost;
        }
    }
    rankFindings(findings);
    return findings;
}

std::string whyNoFinding(const RunPart& part)
{
    if (isCountedRun(part.log().vm()))
        return std::string(CountedRunHasNoC2);
    if (part.log().format().isText() && !part.isNarrowed())
        return fmt::format(
            "JITLens recognises no problem in what this log tells, but it tells too little for most rules.{}",
            part.log().format().isHotSpotText() ? fmt::format(" The log of a run with {} tells more.", LoggingFlags)
                                                : "");
    const auto& all = part.log().compilations();
    if (std::ranges::count(all, Compiler::Jvmci, &Compilation::compiler) > 0 && !part.isNarrowed()
        && std::ranges::count(all, Compiler::C2, &Compilation::compiler) == 0)
        return "JITLens recognises no problem in this run's failures and deoptimisations. It cannot judge Graal's "
               "calls, since no log has their counts.";
    if (const auto why = part.log().format().isText()
                             ? std::nullopt
                             : part.whySilentOn("refusal or trap to judge", Needs::TasksWithProfiles))
        return part.log().format().tellsTasks() ? "No findings. " + *why : *why;
    return part.isNarrowed() ? "The filter leaves no finding."
                             : "No findings: JITLens recognises no problem in this run.";
}

FindingSource sourceOf(const Run& run, const Finding& finding)
{
    if (!finding.method)
        return {};
    if (const auto reference = referenceSiteOf(*finding.method))
        return sourceOf(run, {.method = reference->method, .bci = reference->bci});
    const auto listing = std::make_shared<const Listing>(run.listings().build(*finding.method));
    const auto line = std::ranges::find_if(listing->lines, [&](const ListingLine& each) {
        return each.instruction.bci == std::max(finding.bci.value_or(0), 0);
    });
    if (line == listing->lines.end() || line->instruction.line == Unknown)
        return {listing->sourceFile, listing->entry.instruction.line};
    FindingSource result{listing->sourceFile, line->instruction.line};
    const SourceListing source = sourceListing(run.log(), listing, run.sources());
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
    const auto line = source.line == Unknown
                          ? finding.method->lineAt(finding.bci.value_or(EntryBci))
                          : fmt::format("{}{}", source.file.empty() ? "line " : source.file + ':', source.line);
    if (!place.ends_with(line))
        place = line + " in " + place;
    if (finding.bci)
        place += *finding.bci == EntryBci ? ", at its entry" : fmt::format(", bci {}", *finding.bci);
    return place;
}

} // namespace jitlens
