// Hot scalar loops and costly allocations. Only samples can tell which those are.

#include "model/analysis/compilation_text.h"
#include "model/findings/rule.h"
#include "model/inspection/allocation_text.h"
#include "model/inspection/loop_text.h"
#include "model/instrument/inspected_code.h"
#include "model/log/jvm_options.h"
#include "model/text/wording.h"

#include <fmt/format.h>

namespace jitlens {
namespace {

bool hasSampledShare(const Heat& heat, std::int64_t samples, double leastShare)
{
    return samples >= FewSamples && heat.shareOf(samples) >= leastShare;
}

// Reading all machine code would take seconds.
std::vector<const Compilation*> hotCompilations(RunPart& part)
{
    constexpr double leastShare = 0.005;
    const Heat* heat = part.heat().get();
    if (!heat || !heat->profile().hasAddresses())
        return {};
    auto compilations = compilationsToInspect(part);
    std::erase_if(compilations, [&](const Compilation* each) {
        return !hasSampledShare(*heat, heat->in(part.log().idOf(*each)), leastShare);
    });
    return compilations;
}

template <typename Subject>
Diagnosis diagnosisOf(const Inspected<Subject>& found, const Wording& wording, Footprint::Kind footprint)
{
    const Site site{found.compilation->frame(found.site.frame).method, found.site.bci};
    return {.method = site.method,
            .bci = site.bci,
            .evidence = {found.compilation, found.subject->count, found.site},
            .wording = wording,
            .footprint = {footprint, {site}}};
}

std::vector<std::string> flagsToInline(const JitLog& log, const Event* call)
{
    constexpr std::array curable{Cause::HotCalleeTooBig, Cause::CalleeAlreadyBig, Cause::CallTooCold};
    if (!call || call->kind != EventKind::InlineFail || std::ranges::count(curable, call->cause) == 0)
        return {};
    return {compileCommand("inline", log.name(call->call()->callee))};
}

Diagnoses scalarLoop(Observations& seen)
{
    constexpr double leastShare = 0.01;
    const JitLog& log = seen.log();
    Diagnoses found;
    std::map<Site, std::size_t> bySite;
    for (const auto& each : loopsIn(seen.part(), hotCompilations(seen.part()))) {
        const LoopVerdict& loop = *each.subject;
        // Behind one cause that the user can remove, another would keep the loop scalar.
        if (loop.causes.size() != 1 || loop.causes.front().cure.empty()
            || !hasSampledShare(*seen.part().heat(), each.samples.value_or(0), leastShare))
            continue;
        Diagnosis diagnosis =
            diagnosisOf(each,
                        {.title = "A hot loop is not vectorised",
                         .evidence = fmt::format("In {} it is {}.", placeText(log, {log.idOf(*each.compilation)}),
                                                 verdictText(loop)),
                         .advice = std::string(loop.causes.front().cure)},
                        Footprint::Kind::Loop);
        if (loop.causes.front().kind == ScalarCause::Kind::Disabled)
            diagnosis.flags = {"-XX:+UseSuperWord"};
        const auto [index, isNew] = bySite.try_emplace(diagnosis.footprint.sites.front(), found.size());
        if (isNew)
            found.push_back(std::move(diagnosis));
        found[index->second].footprint.countedSamples += each.samples.value_or(0);
    }
    return found;
}

std::string_view cureFor(const Escape& escape)
{
    switch (escape.kind) {
    case Escape::Kind::Passed:
        return "Pass the values instead of the object. Or, if the callee does not store the object, get it inlined.";
    case Escape::Kind::Merged:
        return "Keep the values in variables of their own, and make the object once, where it is needed.";
    case Escape::Kind::VariableIndex:
    case Escape::Kind::ArrayLength:
        return "Use local variables instead of the array, or reuse one array.";
    case Escape::Kind::Returned:
        return "Have the method inlined into its callers, if those do not keep the object, or return a primitive.";
    default:
        return "C2 cannot remove an object that outlives the call. Create it only on the path that stores it, or reuse "
               "one object.";
    }
}

// A box mostly ends in a collection, so inlining would not remove it.
void wordAsBoxing(const JitLog& log, const Allocation& allocation, Diagnosis& diagnosis)
{
    diagnosis.wording.title = "Hot code boxes primitive values";
    diagnosis.wording.evidence.insert(0, fmt::format("This box is made by {}.valueOf. ", allocatedText(allocation)));
    diagnosis.wording.advice = "Keep the primitive: use an array or a collection of primitives. For totals in a map, "
                               "give each key one holder, such as a long[1], and update it in place.";
    if (allocation.line != Unknown)
        diagnosis.commonCause = fmt::format("boxing in {}:{}", log.name(diagnosis.method).exact(), allocation.line);
}

Diagnoses costlyAllocation(Observations& seen)
{
    constexpr double leastShareOfBytes = 0.1;
    // 64 MB in a second of CPU time, at the usual interval.
    constexpr std::int64_t leastBytesPerSample = 512 << 10;
    const JitLog& log = seen.log();
    auto allocations = allocationsIn(seen.part(), hotCompilations(seen.part()));
    std::ranges::stable_sort(allocations, std::greater(), [](const auto& each) { return each.subject->bytes; });
    Diagnoses found;
    std::set<Site> sites;
    for (const auto& each : allocations) {
        const Allocation& allocation = *each.subject;
        const auto bytes = static_cast<double>(allocation.bytes.value_or(0));
        const auto allBytes = static_cast<double>(seen.part().run().inspector()->sampledBytes().total());
        if (allocation.state != Allocation::State::Allocated || allocation.escapes.empty()
            || allocation.samples < FewSamples || bytes < leastShareOfBytes * allBytes
            || allocation.bytes < leastBytesPerSample * seen.part().heat()->javaSamples())
            continue;
        const Escape& escape = allocation.escapes.front();
        Diagnosis diagnosis = diagnosisOf(
            each,
            {.title = fmt::format("A hot allocation of {} was not eliminated", allocatedText(allocation)),
             .evidence = fmt::format("It makes about {}, {} of all sampled bytes. In {}, the likely cause: {}.",
                                     byteSize(allocation.bytes.value_or(0)), percent(bytes, allBytes),
                                     placeText(log, {log.idOf(*each.compilation)}), escape.text),
             .advice = std::string(cureFor(escape))},
            Footprint::Kind::Allocation);
        if (allocation.isBoxing)
            wordAsBoxing(log, allocation, diagnosis);
        else if (allocation.escapes.size() == 1)
            diagnosis.flags = flagsToInline(log, escape.call);
        // What the JDK and the libraries allocate is theirs to decide.
        const bool isApps = seen.part().run().ownerOf(log.name(diagnosis.method).holder) == Owner::App;
        if (isApps && sites.insert(diagnosis.footprint.sites.front()).second)
            found.push_back(std::move(diagnosis));
    }
    return found;
}

} // namespace

std::vector<Rule> inspectionRules()
{
    return {
        {"scalar_loop", 44, Mark::Loop, scalarLoop},
        {"costly_allocation", 46, Mark::Allocated, costlyAllocation},
    };
}

} // namespace jitlens
