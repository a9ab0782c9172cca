#include "model/queries/heat_query.h"

#include "model/analysis/compilation_text.h"
#include "model/log/guest_names.h"
#include "model/queries/listing_query.h"
#include "model/text/wording.h"

#include <fmt/format.h>

namespace jitlens {
namespace {

// Null unless exactly one method has the name.
const ClassMethod* onlyMethodNamed(const ClassFile& file, const std::string& name)
{
    if (std::ranges::count(file.methods, name, &ClassMethod::name) != 1)
        return nullptr;
    return &*std::ranges::find(file.methods, name, &ClassMethod::name);
}

SampledMethodId sampledMethodOf(const Heat& heat, Listing& listing)
{
    const Profile& profile = heat.profile();
    const SampledMethodId exact = profile.find(listing.method);
    const SampledMethodId byName = profile.find({listing.method.holder, listing.method.name, {}});
    if (byName == SampledMethodId::None || byName == exact)
        return exact;
    if (exact == SampledMethodId::None && listing.classFile && onlyMethodNamed(*listing.classFile, listing.method.name))
        return byName;
    listing.notices.push_back(
        {Notice::Kind::Info,
         fmt::format("Not shown: {} in or below a method of this name. The profile does not say which overload.",
                     counted(heat.of(byName).total, "sample"))});
    return exact;
}

// A listing is made from the log alone, which cannot tell whether a method that it never names has run.
void correctGuessThatItNeverRan(Listing& listing)
{
    constexpr std::string_view guess = "Most likely it never ran, or too seldom: the";
    for (Notice& notice : listing.notices) {
        if (const auto start = notice.text.find(guess); start != std::string::npos)
            notice.text.replace(start, guess.size(), "Its samples show that it ran, but the");
    }
}

void addHeatNotices(Listing& listing, const ListingHeat& heat, const ProfileInfo& info)
{
    const RowHeat whole = heat.of(FrameId::None);
    if (whole.total == 0)
        return;
    if (info.isOfSameRun)
        correctGuessThatItNeverRan(listing);
    if (!info.hasBcis) {
        listing.notices.push_back({Notice::Kind::Info,
                                   "The profile names methods but no bytecode in them, so the method's entry has all "
                                   "its samples. A recording or a JFR file has them by line."});
        return;
    }
    // A little of it is warm-up, and misleads nobody.
    if (whole.interpreted >= FewSamples && whole.interpreted * 10 >= whole.samples) {
        listing.notices.push_back(
            {Notice::Kind::Doubt,
             fmt::format("{} of its {} are from the interpreter. There the JVM knows only a frame's last call or "
                         "safepoint, so they can stand on an earlier instruction than the one that ran.",
                         grouped(whole.interpreted), counted(whole.samples, "sample"))});
    }
    const RowHeat unplaced = heat.sumBy(FrameId::None, [](int bci) { return bci; })[EntryBci];
    if (const auto strays = heat.byInstruction(listing)[EntryBci].total - unplaced.total; strays > 0) {
        listing.notices.push_back(
            {Notice::Kind::Doubt,
             fmt::format("The entry has {} from where no instruction starts. The profile seems to be of another "
                         "version of this method, so its other samples may be misplaced too.",
                         counted(strays, "sample"))});
    }
}

std::string heatFiguresText(const RowHeat& whole, std::int64_t base)
{
    if (whole.total == 0)
        return "No samples";
    auto text = shareAndCountText(whole.samples, base) + " here";
    if (whole.inlined > 0)
        text += " and in inlined callees";
    if (whole.total > whole.samples)
        text += fmt::format(", {} with its calls", shareText(whole.total, base));
    return text;
}

std::string heatBaseText(const Heat& heat)
{
    const ProfileInfo& info = heat.profile().info();
    auto text = fmt::format("of the Java threads' {}", counted(heat.javaSamples(), "sample"));
    if (!info.event.empty())
        text += " of " + info.event;
    return info.isOfSameRun ? text : text + " in another run, joined by method and bci";
}

SampledListing guestListingWith(const Heat& heat, Listing listing)
{
    const auto samples = listing.frame ? heat.in(listing.frame->compilation) : 0;
    listing.notices.push_back(
        {Notice::Kind::Info,
         "A profile names the Java methods of the language's interpreter, and no guest functions."
             + (samples > 0 ? fmt::format(" This compilation's code has {}.", counted(samples, "sample")) : "")});
    return {std::make_shared<const Listing>(std::move(listing))};
}

SampledListing countedWith(const Heat& heat, const JitLog& log, Listing listing)
{
    const SampledMethodId method = sampledMethodOf(heat, listing);
    auto counts = std::make_shared<const ListingHeat>(heat, log, listing, method);
    counts->addSampledLines(listing);
    counts->correctColdCalls(listing);
    addHeatNotices(listing, *counts, heat.profile().info());
    return {std::make_shared<const Listing>(std::move(listing)), std::move(counts)};
}

// Without what it inlined, which has places of its own.
struct RankedPlace
{
    HotPlace place;
    std::int64_t own = 0;
    std::int64_t withCalls = 0;

    auto rank() const { return std::pair(own, withCalls); }
};

Listing sampledListingOf(const Run& run, const SampledListing& sampled, FrameId frame)
{
    if (frame == frameOf(*sampled.listing))
        return *sampled.listing;
    Listing callee = run.listings().build(FrameRef{sampled.listing->frame->compilation, frame});
    sampled.heat->addSampledLines(callee);
    return callee;
}

std::vector<RankedPlace> rankedInstructions(const Run& run, const SampledListing& sampled)
{
    std::vector<RankedPlace> places;
    for (const FrameId frame : sampled.heat ? sampled.heat->frames() : std::vector<FrameId>()) {
        for (const auto& [bci, heat] : sampled.heat->byInstruction(sampledListingOf(run, sampled, frame))) {
            const auto withCalls = std::max(sampled.heat->ofCall(frame, bci).total, heat.own());
            if (withCalls > 0)
                places.push_back({{frame, bci}, heat.own(), withCalls});
        }
    }
    std::ranges::stable_sort(places, std::greater(), &RankedPlace::rank);
    return places;
}

std::vector<HotPlace> withoutRanks(const std::vector<RankedPlace>& ranked)
{
    std::vector<HotPlace> places(ranked.size());
    std::ranges::transform(ranked, places.begin(), &RankedPlace::place);
    return places;
}

void pointToCodeThatRan(const Run& run, Listing& listing)
{
    const auto ran = copyThatRanInstead(run, listing.frame);
    if (!ran)
        return;
    const FrameRef hottest = *ran;
    const std::int64_t samples = samplesIn(run, hottest);
    const Compilation& code = run.log().compilation(hottest.compilation);
    const auto caller = hottest.frame == FrameId::Root ? "" : ", inlined into " + run.log().name(code.method).brief();
    listing.notices.push_back(
        {Notice::Kind::Info, fmt::format("{} sample is in this compilation. To see the code that ran, choose {}{}: {}.",
                                         samplesIn(run, *listing.frame) == 0 ? "No" : "Hardly a",
                                         compilationLabel(code), caller, counted(samples, "sample"))});
}

} // namespace

std::optional<FrameRef> copyThatRanInstead(const Run& run, std::optional<FrameRef> frame)
{
    constexpr int leastLead = 50;
    if (!frame || !run.heat() || !run.profile()->hasAddresses())
        return std::nullopt;
    const SampleCount ofMethod = run.heat()->of(run.log().name(run.log().frame(*frame).method));
    const std::int64_t leastSamples = std::max<std::int64_t>(leastLead * samplesIn(run, *frame), FewSamples);
    if (ofMethod.total < leastSamples)
        return std::nullopt;
    const auto others = framesToOffer(run.log(), *frame);
    const FrameRef hottest = std::ranges::max(others, {}, [&](FrameRef each) { return samplesIn(run, each); });
    const std::int64_t samples = samplesIn(run, hottest);
    if (samples < leastSamples || 2 * samples < ofMethod.self)
        return std::nullopt;
    return hottest;
}

SampledListing withSamples(const Run& run, Listing listing)
{
    const auto& heat = run.heat();
    if (!heat)
        return {std::make_shared<const Listing>(std::move(listing))};
    if (isGuestFile(listing.method.holder))
        return guestListingWith(*heat, std::move(listing));
    pointToCodeThatRan(run, listing);
    SampledListing sampled = countedWith(*heat, run.log(), std::move(listing));
    const RowHeat whole = sampled.heat->of(FrameId::None);
    sampled.summary = heatFiguresText(whole, heat->javaSamples());
    if (whole.total > 0)
        sampled.summary += " · counted in all its compilations and the interpreter";
    if (const auto& frame = sampled.listing->frame; frame && whole.samples > 0 && heat->profile().hasAddresses()) {
        sampled.summary += fmt::format(", {} of them in #{}", grouped(whole.inCompilation),
                                       run.log().compilation(frame->compilation).compileId);
    }
    sampled.summary += " · " + heatBaseText(*heat);
    return sampled;
}

bool isQuickToCount(const Run& run, const MethodName& method)
{
    constexpr std::size_t mostStackFrames = 2000;
    if (!run.heat())
        return true;
    const Profile& profile = run.heat()->profile();
    const auto hasFewFrames = [&](const MethodName& name) {
        const SampledMethodId id = profile.find(name);
        return id == SampledMethodId::None || profile.framesOf(id).size() <= mostStackFrames;
    };
    return hasFewFrames(method) && hasFewFrames({method.holder, method.name, {}});
}

CompilationSamples::CompilationSamples(const Run& run)
    : m_run(run)
{
}

SampledListing CompilationSamples::add(Listing listing)
{
    if (!m_run.heat() || !listing.frame)
        return withSamples(m_run, std::move(listing));
    if (!m_run.profile()->hasAddresses()) {
        listing.notices.push_back(
            {Notice::Kind::Info, "The profile does not say which compilation a sample is from, so all count."});
        return withSamples(m_run, std::move(listing));
    }
    const CompilationId id = listing.frame->compilation;
    if (id != m_counted) {
        m_heat.emplace(m_run.profile(),
                       SampleChoice{.isChosen = [id](const Spot& spot) { return spot.compilation == id; }});
        m_counted = id;
    }
    if (isGuestFile(listing.method.holder))
        return guestListingWith(*m_heat, std::move(listing));
    SampledListing sampled = countedWith(*m_heat, m_run.log(), std::move(listing));
    sampled.summary = fmt::format("{} · only in the code of #{}, without the stubs and methods that it called · {}",
                                  heatFiguresText(sampled.heat->of(FrameId::None), m_heat->javaSamples()),
                                  m_run.log().compilation(id).compileId, heatBaseText(*m_heat));
    return sampled;
}

std::shared_ptr<const CodeHeat> codeHeatOf(const Run& run, const MachineCode& code)
{
    return run.heat() ? std::make_shared<const CodeHeat>(*run.heat(), code) : nullptr;
}

std::vector<CompilationId> sampledCompilations(const Run& run)
{
    std::vector<CompilationId> ids;
    const Heat* heat = run.heat().get();
    for (const Compilation& each : run.log().compilations()) {
        if (heat && heat->in(run.log().idOf(each)) > 0)
            ids.push_back(run.log().idOf(each));
    }
    std::ranges::stable_sort(ids, std::greater(), [heat](CompilationId id) { return heat->in(id); });
    return ids;
}

std::int64_t samplesIn(const Run& run, FrameRef frame)
{
    if (!run.heat())
        return 0;
    const Heat& heat = *run.heat();
    if (frame.frame == FrameId::Root)
        return heat.in(frame.compilation);
    const Profile& profile = heat.profile();
    const MethodId method = run.log().frame(frame).method;
    std::int64_t samples = 0;
    for (const SpotId spot : profile.spotsIn(frame.compilation)) {
        StackId id = profile.spot(spot).stack;
        for (; id != StackId::None && profile.frame(id).isInlined; id = profile.frame(id).caller) {
            if (profile.methodAt(id).logged == method) {
                samples += heat.at(spot);
                break;
            }
        }
    }
    return samples;
}

std::vector<HotPlace> hottestInstructions(const Run& run, const SampledListing& sampled)
{
    return withoutRanks(rankedInstructions(run, sampled));
}

std::vector<HotPlace> hottestLines(const Run& run, const SampledListing& sampled)
{
    std::map<FrameId, SourceListing> sources;
    const auto lineAt = [&](HotPlace place) {
        const auto [source, isNew] = sources.try_emplace(place.frame);
        if (isNew) {
            const auto listing = std::make_shared<const Listing>(sampledListingOf(run, sampled, place.frame));
            source->second = sourceListing(run.log(), listing, run.sources());
        }
        return place.bci == EntryBci ? Unknown : source->second.lineOf(place.bci);
    };
    std::vector<RankedPlace> lines;
    std::map<std::pair<FrameId, int>, std::size_t> indexOfLine;
    for (const RankedPlace& each : rankedInstructions(run, sampled)) {
        HotPlace place = each.place;
        while (lineAt(place) == Unknown && place.frame != frameOf(*sampled.listing)) {
            const Frame callee = run.log().frame({sampled.listing->frame->compilation, place.frame});
            place = {callee.parent, callee.callerBci};
        }
        if (lineAt(place) == Unknown)
            continue;
        const auto [index, isNew] = indexOfLine.try_emplace({place.frame, lineAt(place)}, lines.size());
        if (isNew)
            lines.push_back({place});
        lines[index->second].own += each.own;
        lines[index->second].withCalls += each.withCalls;
    }
    std::ranges::stable_sort(lines, std::greater(), &RankedPlace::rank);
    return withoutRanks(lines);
}

std::vector<MethodName> ranButNotCompiled(const Run& run)
{
    if (!run.heat() && !run.counts())
        return {};
    std::vector<bool> isCompiled(run.log().methodCount());
    for (const MethodIndex::Entry& entry : run.methods().entries())
        isCompiled[toIndex(entry.method)] = true;
    std::vector<MethodName> names;
    const auto methods = run.heat() ? run.heat()->profile().methods() : std::span<const SampledMethod>();
    for (std::size_t i = 0; i < methods.size(); ++i) {
        const SampledMethod& method = methods[i];
        const bool hasSamples = run.heat()->of(toId<SampledMethodId>(i)).total > 0;
        if (method.isJava() && hasSamples && (method.logged == MethodId::None || !isCompiled[toIndex(method.logged)]))
            names.push_back(method.name);
    }
    for (const MethodName& name : run.counts() ? run.counts()->methodsThatRan() : std::vector<MethodName>()) {
        // Only a compiler's work keeps a generated class's bytecode.
        const auto logged = run.log().findMethod(name);
        if (!isGeneratedClass(name.holder) && (!logged || !isCompiled[toIndex(*logged)]))
            names.push_back(name);
    }
    std::ranges::sort(names);
    names.erase(std::unique(names.begin(), names.end()), names.end());
    return names;
}

MethodName withDescriptor(const Run& run, MethodName sampled)
{
    if (!sampled.descriptor.empty())
        return sampled;
    const ClassFile* file = run.classes().likeliestFile(sampled.holder);
    if (!file)
        return sampled;
    if (const ClassMethod* method = onlyMethodNamed(*file, sampled.name))
        sampled.descriptor = method->descriptor;
    return sampled;
}

} // namespace jitlens
