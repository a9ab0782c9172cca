#include "model/listing/listing_heat.h"

#include <unordered_map>

namespace jitlens {
namespace {

bool hasLineAt(const Listing& listing, int bci)
{
    return std::ranges::binary_search(listing.lines, bci, {},
                                      [](const ListingLine& line) { return line.instruction.bci; });
}

} // namespace

// Walks the profile's call tree and the listing's inline tree side by side.
class ListingHeat::Counter
{
public:
    Counter(ListingHeat& result, const Heat& heat, SampledMethodId method)
        : m_result(result)
        , m_heat(heat)
        , m_profile(heat.profile())
        , m_method(method)
    {
    }

    void learnCompilation(const JitLog& log, CompilationId id)
    {
        const auto frames = log.compilation(id).decisions.frames;
        for (std::size_t i = 1; i < frames.size(); ++i) {
            if (frames[i].inlined)
                m_inlined.try_emplace({frames[i].parent, frames[i].callerBci, frames[i].method}, toId<FrameId>(i));
        }
        for (const SpotId spot : m_profile.spotsIn(id)) {
            if (const StackId stack = m_profile.spot(spot).stack; stack != StackId::None)
                m_inCompilation[m_profile.innermostJava(stack)] += m_heat.at(spot);
        }
    }

    void count()
    {
        auto starts = m_profile.framesOf(m_method);
        if (isRecursive()) {
            markWaysToMethod();
            starts = m_profile.calleesOf(StackId::None);
        }
        m_levels = {{.calleesLeft = starts}};
        while (m_levels.size() > 1 || !m_levels.back().calleesLeft.empty()) {
            auto& callees = m_levels.back().calleesLeft;
            if (callees.empty()) {
                leave();
                continue;
            }
            const StackId callee = callees.front();
            callees = callees.subspan(1);
            enter(callee);
        }
    }

private:
    // A frame of the stack that is being walked.
    struct Level
    {
        std::span<const StackId> calleesLeft;
        // Null outside the inline tree.
        BciHeat* row = nullptr;
        FrameId frame = FrameId::None;
        int bci = EntryBci;
        bool isInlinedCallee = false;
        // No frame above it is at the same row.
        bool isOutermost = false;
        // Of this stack frame alone. The total is added at once, and stays 0 here.
        RowHeat heat;
    };

    bool isRecursive() const
    {
        std::int64_t total = 0;
        for (const StackId id : m_profile.framesOf(m_method))
            total += m_heat.of(id).total;
        return total > m_heat.of(m_method).total;
    }

    void markWaysToMethod()
    {
        m_leadsToMethod.resize(m_profile.frames().size());
        for (StackId id : m_profile.framesOf(m_method)) {
            for (; id != StackId::None && !m_leadsToMethod[toIndex(id)]; id = m_profile.frame(id).caller)
                m_leadsToMethod[toIndex(id)] = true;
        }
    }

    // None if the call leaves the inline tree.
    FrameId inlinedFrameFor(const Level& caller, const StackFrame& callee) const
    {
        // A sample has one place, so a recursive call starts at the top again unless it was seen to run inlined.
        if (!caller.row || (callee.method == m_method && !callee.isInlined))
            return FrameId::None;
        const auto found = m_inlined.find({caller.frame, caller.bci, m_profile.method(callee.method).logged});
        return found == m_inlined.end() ? FrameId::None : found->second;
    }

    void enter(StackId id)
    {
        const SampleCount count = m_heat.of(id);
        if (count.total == 0)
            return;
        const StackFrame& frame = m_profile.frame(id);
        const FrameId inlined = inlinedFrameFor(m_levels.back(), frame);
        Level level{.calleesLeft = m_profile.calleesOf(id), .isInlinedCallee = inlined != FrameId::None};
        if (!level.isInlinedCallee && frame.method != m_method) {
            if (!m_leadsToMethod.empty() && m_leadsToMethod[toIndex(id)])
                m_levels.push_back(level);
            return;
        }
        level.frame = level.isInlinedCallee ? inlined : m_result.m_top;
        level.bci = frame.bci;
        level.row = &m_result.m_frames[level.frame].byBci[frame.bci];
        level.row->line = std::max(level.row->line, frame.line);
        level.heat.samples = count.self;
        level.heat.interpreted = frame.tier == Where::Interpreter ? count.self : 0;
        if (const auto found = m_inCompilation.find(id); found != m_inCompilation.end())
            level.heat.inCompilation = found->second;
        if (level.isInlinedCallee && m_levels.back().isOutermost)
            m_levels.back().row->totalOfInlined += count.total;
        addTotal(level, count.total);
        m_levels.push_back(level);
    }

    void addTotal(Level& level, std::int64_t total)
    {
        std::vector<int>& bcis = m_bcisOnStack[level.frame];
        level.isOutermost = std::ranges::find(bcis, level.bci) == bcis.end();
        if (!level.isOutermost)
            return;
        bcis.push_back(level.bci);
        level.row->heat.total += total;
        if (bcis.size() > 1)
            m_result.m_frames[level.frame].recursions[bcis] += total;
    }

    void leave()
    {
        const Level level = m_levels.back();
        m_levels.pop_back();
        if (!level.row)
            return;
        level.row->heat += level.heat;
        if (level.isOutermost)
            m_bcisOnStack[level.frame].pop_back();
        if (level.isInlinedCallee) {
            RowHeat callee = level.heat;
            callee.inlined = callee.samples;
            m_levels.back().heat += callee;
        }
    }

    ListingHeat& m_result;
    const Heat& m_heat;
    const Profile& m_profile;
    SampledMethodId m_method;
    std::map<std::tuple<FrameId, int, MethodId>, FrameId> m_inlined; // by caller, bci and callee
    std::unordered_map<StackId, std::int64_t> m_inCompilation;
    std::vector<bool> m_leadsToMethod; // empty unless it is recursive
    std::vector<Level> m_levels;
    std::map<FrameId, std::vector<int>> m_bcisOnStack;
};

RowHeat& RowHeat::operator+=(const RowHeat& other)
{
    samples += other.samples;
    total += other.total;
    inlined += other.inlined;
    inCompilation += other.inCompilation;
    interpreted += other.interpreted;
    return *this;
}

FrameId frameOf(const Listing& listing)
{
    return listing.frame ? listing.frame->frame : FrameId::None;
}

ListingHeat::ListingHeat(const Heat& heat, const JitLog& log, const Listing& listing, SampledMethodId method)
    : m_base(heat.javaSamples())
    , m_top(frameOf(listing))
{
    if (heat.of(method).total == 0)
        return;
    Counter counter(*this, heat, method);
    if (listing.frame)
        counter.learnCompilation(log, listing.frame->compilation);
    counter.count();
}

const ListingHeat::FrameHeat& ListingHeat::heatOf(FrameId frame) const
{
    static const FrameHeat none;
    const auto found = m_frames.find(frame == FrameId::None ? m_top : frame);
    return found == m_frames.end() ? none : found->second;
}

std::vector<FrameId> ListingHeat::frames() const
{
    std::vector<FrameId> ids;
    ids.reserve(m_frames.size());
    for (const auto& [id, heat] : m_frames)
        ids.push_back(id);
    return ids;
}

RowHeat ListingHeat::of(FrameId frame) const
{
    return sumBy(frame, [](int /*bci*/) { return 0; })[0];
}

RowHeat ListingHeat::ofCall(FrameId frame, int bci) const
{
    const auto& byBci = heatOf(frame).byBci;
    const auto found = byBci.find(bci);
    if (found == byBci.end())
        return {};
    const BciHeat& call = found->second;
    return {.samples = call.heat.own(), .total = std::max(call.heat.total - call.totalOfInlined, call.heat.own())};
}

std::map<int, RowHeat> ListingHeat::sumBy(FrameId frame, const std::function<int(int bci)>& keyOf) const
{
    const FrameHeat& heat = heatOf(frame);
    std::map<int, int> keys;
    std::map<int, RowHeat> sums;
    for (const auto& [bci, each] : heat.byBci) {
        keys[bci] = keyOf(bci);
        sums[keys[bci]] += each.heat;
    }
    for (const auto& [bcis, total] : heat.recursions) {
        const int key = keys[bcis.back()];
        if (std::any_of(bcis.begin(), bcis.end() - 1, [&](int outer) { return keys[outer] == key; }))
            sums[key].total -= total;
    }
    return sums;
}

std::map<int, RowHeat> ListingHeat::byInstruction(const Listing& listing) const
{
    return sumBy(frameOf(listing), [&](int bci) { return hasLineAt(listing, bci) ? bci : EntryBci; });
}

void ListingHeat::correctColdCalls(Listing& listing) const
{
    const auto hasSamples = [&](InlinedSite call) { return ofCall(call.frame, call.bci).total >= FewSamples; };
    for (ListingLine& line : listing.lines) {
        line.isColdCall = line.isColdCall && !hasSamples({frameOf(listing), line.instruction.bci});
        for (auto& [callee, call] : line.inlined)
            call.remainingCalls += static_cast<int>(std::erase_if(call.coldCalls, hasSamples));
    }
}

void ListingHeat::addSampledLines(Listing& listing) const
{
    if (listing.isFromClassFile())
        return;
    std::vector<ListingLine> added;
    for (const auto& [bci, each] : heatOf(frameOf(listing)).byBci) {
        const bool isInMethod = bci >= 0 && (listing.bytes == 0 || bci < listing.bytes);
        if (isInMethod && !hasLineAt(listing, bci))
            added.push_back({.instruction = {.bci = bci, .line = each.line}});
    }
    listing.lines.insert(listing.lines.end(), added.begin(), added.end());
    std::ranges::sort(listing.lines, {}, [](const ListingLine& line) { return line.instruction.bci; });
}

} // namespace jitlens
