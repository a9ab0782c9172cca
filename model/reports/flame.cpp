#include "model/reports/flame.h"

#include "model/chart/flame_graph.h"
#include "model/reports/time_split.h"
#include "model/text/wording.h"

#include <fmt/format.h>

namespace jitlens {
namespace {

// The profile's frames that each box merges, and what they tell of it.
struct FlameFrames
{
    struct Tiers
    {
        Moment seen;
        std::int64_t inlined = 0;
    };

    SharedSampledCode code;
    std::vector<std::int64_t> samplesByFrame; // of the Java threads
    std::vector<StackId> frames;
    std::vector<std::uint32_t> starts{0}; // by node, into frames
    // A stub's box has no frames, and leads to its hottest call.
    std::unordered_map<FlameId, StackId> callOfStub;

    std::span<const StackId> of(FlameId id) const
    {
        return std::span(frames).subspan(starts[toIndex(id)], starts[toIndex(id) + 1] - starts[toIndex(id)]);
    }

    Tiers tiersOf(FlameId id) const
    {
        Tiers tiers;
        for (const StackId each : of(id)) {
            const StackFrame& frame = code->profile().frame(each);
            const bool isNative = frame.tier == Where::Java && !code->profile().methodAt(each).isJava();
            if (frame.tier != Where::Java || isNative)
                tiers.seen.samples[toIndex(isNative ? Where::Native : frame.tier)] += samplesByFrame[toIndex(each)];
            tiers.inlined += frame.isInlined ? samplesByFrame[toIndex(each)] : 0;
        }
        return tiers;
    }

    std::optional<Location> locate(FlameId id) const
    {
        if (const auto call = callOfStub.find(id); call != callOfStub.end())
            return code->locate(call->second);
        StackId hottest = StackId::None;
        for (const StackId each : of(id))
            hottest = code->hotter(hottest, each);
        return code->locate(hottest);
    }
};

// Level by level, so that no stack is too deep for it.
class FlameBuilder
{
public:
    FlameBuilder(FlameGraph& graph, FlameFrames& merged)
        : m_graph(graph)
        , m_merged(merged)
        , m_heat(merged.code->heat())
        , m_profile(m_heat.profile())
    {
    }

    void build()
    {
        nameMethods();
        countFrames();
        addThreads();
        for (std::size_t i = 1; i < m_graph.nodes.size(); ++i)
            addChildren(toId<FlameId>(i));
        if (m_graph.nodes.front().samples > 0)
            colour();
    }

private:
    // A frame, or a stub's samples with the frame that called it.
    struct Piece
    {
        std::uint32_t name = 0;
        StackId frame = StackId::None;
        std::int64_t samples = 0;
        std::optional<Where> stub;
    };
    struct Child
    {
        std::span<const Piece> pieces;
        std::int64_t samples = 0;
    };

    void nameMethods()
    {
        for (std::size_t i = 0; i < m_profile.methods().size(); ++i) {
            const MethodName name = m_merged.code->nameOf(toId<SampledMethodId>(i));
            const bool isJava = m_profile.methods()[i].isJava();
            m_graph.names.push_back({isJava ? name.brief() : name.name,
                                     isJava ? name.holder + '.' + name.name : name.name, toId<SampledMethodId>(i)});
        }
    }

    std::uint32_t numberOfName(const std::string& text, const std::string& forPeople = {})
    {
        const auto [known, isNew] = m_otherNames.try_emplace(text, static_cast<std::uint32_t>(m_graph.names.size()));
        if (isNew)
            m_graph.names.push_back({forPeople.empty() ? text : forPeople, text});
        return known->second;
    }

    // What ran is not the stack's innermost frame.
    bool needsOwnBox(const Spot& spot) const
    {
        if (spot.stack == StackId::None)
            return true;
        // A native method's compiled wrapper is a frame.
        return spot.where >= Where::Dispatch && m_profile.methodAt(spot.stack).isJava()
               && m_profile.frame(spot.stack).tier != spot.where;
    }

    std::uint32_t nameOfBox(const Spot& spot)
    {
        const std::string_view stub = m_profile.label(spot.stub);
        const std::string_view what = stub.empty() ? WhereLabels[toIndex(spot.where)] : stub;
        const auto inBrackets = [&](std::string_view text) {
            return fmt::format("[{}{}]", text, spot.stack == StackId::None ? ", no Java stack" : "");
        };
        const bool linksHandle = stub.ends_with("invokeBasic") || stub.find("linkTo") != std::string_view::npos;
        return numberOfName(inBrackets(what), inBrackets(linksHandle ? "method-handle plumbing" : what));
    }

    // By frame, with its callees'.
    std::vector<std::int64_t> samplesIn(const std::function<bool(Where)>& counts) const
    {
        std::vector<std::int64_t> byFrame(m_profile.frames().size());
        m_heat.forEachSpot([&](const Spot& spot, std::int64_t samples) {
            if (spot.stack != StackId::None && counts(spot.where))
                byFrame[toIndex(spot.stack)] += samples;
        });
        for (std::size_t i = byFrame.size(); i-- > 0;) {
            if (const StackId caller = m_profile.frames()[i].caller; caller != StackId::None)
                byFrame[toIndex(caller)] += byFrame[i];
        }
        return byFrame;
    }

    void countFrames()
    {
        m_merged.samplesByFrame = samplesIn(isOnJavaThread);
        m_heat.forEachSpot([&](const Spot& spot, std::int64_t samples) {
            if (!isOnJavaThread(spot.where))
                return;
            m_javaSamples += samples;
            if (needsOwnBox(spot))
                m_stubs.push_back({nameOfBox(spot), spot.stack, samples, spot.where});
        });
        std::ranges::sort(m_stubs, {}, &Piece::frame);
    }

    void addNode(FlameNode node, std::span<const Piece> pieces = {})
    {
        if (node.parent != FlameId::None) {
            FlameNode& parent = m_graph.nodes[toIndex(node.parent)];
            if (parent.childCount++ == 0)
                parent.firstChild = static_cast<std::uint32_t>(m_graph.nodes.size());
            node.depth = parent.depth + 1;
        }
        m_graph.nodes.push_back(node);
        for (const Piece& piece : pieces) {
            if (!piece.stub)
                m_merged.frames.push_back(piece.frame);
        }
        m_merged.starts.push_back(static_cast<std::uint32_t>(m_merged.frames.size()));
    }

    void addThreads()
    {
        addNode({.samples = m_javaSamples, .name = numberOfName("All threads")});
        if (m_javaSamples > 0) {
            m_graph.home = toId<FlameId>(m_graph.nodes.size());
            addNode({.samples = m_javaSamples, .parent = FlameId::AllThreads, .name = numberOfName("Java threads")});
        }
        for (const Where where : {Where::Compiler, Where::Gc, Where::Other}) {
            if (m_heat.in(where) == 0)
                continue;
            m_graph.nodes.front().samples += m_heat.in(where);
            addNode({.samples = m_heat.in(where),
                     .parent = FlameId::AllThreads,
                     .name = numberOfName(fmt::format("[{}]", WhereLabels[toIndex(where)])),
                     .where = where,
                     .isTierSeen = true});
        }
    }

    void gatherUnder(StackId caller)
    {
        for (const StackId callee : m_profile.calleesOf(caller)) {
            if (const std::int64_t samples = m_merged.samplesByFrame[toIndex(callee)]; samples > 0)
                m_pieces.push_back({static_cast<std::uint32_t>(m_profile.frame(callee).method), callee, samples});
        }
        for (const Piece& stub : std::ranges::equal_range(m_stubs, caller, {}, &Piece::frame))
            m_pieces.push_back(stub);
    }

    void addChildren(FlameId parent)
    {
        m_pieces.clear();
        if (parent == m_graph.home)
            gatherUnder(StackId::None);
        for (const StackId frame : m_merged.of(parent))
            gatherUnder(frame);
        std::ranges::sort(m_pieces, {}, &Piece::name);

        m_children.clear();
        for (const Piece& piece : m_pieces) {
            if (m_children.empty() || m_children.back().pieces.front().name != piece.name)
                m_children.push_back({std::span(&piece, 1)});
            Child& child = m_children.back();
            child.pieces = {child.pieces.data(), &piece + 1};
            child.samples += piece.samples;
        }
        std::ranges::sort(m_children, {},
                          [](const Child& each) { return std::pair(-each.samples, each.pieces.front().name); });
        for (const Child& child : m_children) {
            const Piece& largest = *std::ranges::max_element(child.pieces, {}, &Piece::samples);
            if (largest.stub)
                m_merged.callOfStub[toId<FlameId>(m_graph.nodes.size())] = largest.frame;
            addNode({.samples = child.samples,
                     .parent = parent,
                     .name = largest.name,
                     .where = largest.stub.value_or(Where::Java),
                     .isTierSeen = largest.stub.has_value()},
                    child.pieces);
        }
    }

    // Each frame's box takes what ran most in it and beneath it.
    void tint()
    {
        std::vector<std::int64_t> most(m_graph.nodes.size());
        for (auto where = Where::Interpreter; isOnJavaThread(where); where = toId<Where>(toIndex(where) + 1)) {
            if (m_heat.in(where) == 0)
                continue;
            const auto byFrame = samplesIn([where](Where each) { return each == where; });
            for (std::size_t i = 0; i < most.size(); ++i) {
                std::int64_t samples = 0;
                for (const StackId frame : m_merged.of(toId<FlameId>(i)))
                    samples += byFrame[toIndex(frame)];
                if (samples > most[i]) {
                    most[i] = samples;
                    m_graph.nodes[i].where = where;
                }
            }
        }
    }

    void colour()
    {
        tint();
        std::set<Where> used;
        for (FlameNode& node : m_graph.nodes) {
            const auto [seen, inlined] = m_merged.tiersOf(m_graph.idOf(node));
            if (2 * seen.total() >= node.samples) {
                node.where = toId<Where>(std::ranges::max_element(seen.samples) - seen.samples.begin());
                node.isTierSeen = true;
            }
            const bool isInlinedWhereSeen = inlined >= FewSamples && 2 * inlined > seen.total();
            node.isInlined = isInlinedWhereSeen || 2 * inlined >= node.samples;
            if (node.depth > 1)
                used.insert(node.where);
        }
        m_graph.legend.assign(used.begin(), used.end());
    }

    FlameGraph& m_graph;
    FlameFrames& m_merged;
    const Heat& m_heat;
    const Profile& m_profile;
    std::int64_t m_javaSamples = 0;
    std::map<std::string, std::uint32_t> m_otherNames;
    std::vector<Piece> m_stubs; // by frame
    std::vector<Piece> m_pieces;
    std::vector<Child> m_children;
};

std::vector<std::string> describeBox(const FlameGraph& graph, const FlameFrames& merged, FlameId id)
{
    const FlameNode& node = graph.node(id);
    const FlameName& name = graph.nameOf(id);
    const Heat& heat = merged.code->heat();
    if (node.depth <= 1)
        return {name.full, shareAndCountText(node.samples, heat.allSamples()) + " of all threads"};
    std::vector lines{name.full, shareAndCountText(node.samples, heat.javaSamples()) + " of the Java threads"};
    if (name.method == SampledMethodId::None)
        return lines;
    if (const MethodName method = merged.code->nameOf(name.method); !method.descriptor.empty())
        lines.front() = method.qualified();
    else if (!method.inSourceWords().empty())
        lines.front() = name.brief;
    if (const std::int64_t own = graph.ownSamples(id); own > 0)
        lines.push_back("In its own code: " + shareAndCountText(own, heat.javaSamples()));
    const auto [seen, inlined] = merged.tiersOf(id);
    if (seen.total() > 0)
        lines.push_back(
            fmt::format("Seen in {} as: {}", counted(seen.total(), "sample"), splitInWords(seen.samples, 4)));
    if (inlined > 0)
        lines.push_back("Inlined into its caller in " + counted(inlined, "sample"));
    if (seen.total() < node.samples)
        lines.push_back("Its tier was not seen in " + counted(node.samples - seen.total(), "sample"));
    return lines;
}

TwoSpellings collapsedStack(const FlameGraph& graph, FlameId id)
{
    TwoSpellings stack;
    for (const FlameId each : graph.pathTo(id)) {
        if (each == FlameId::AllThreads || each == graph.home)
            continue;
        const auto* separator = stack.forPrograms.empty() ? "" : ";";
        const FlameName& name = graph.nameOf(each);
        stack.forPrograms.append(separator).append(name.full);
        stack.forPeople.append(separator).append(name.full.ends_with(name.brief) ? name.full : name.brief);
    }
    return stack;
}

} // namespace

Chart flameChart(RunPart& part, const SharedSampledCode& code)
{
    Chart chart{.title = "Flame graph", .whyEmpty = part.whyNoSamples()};
    if (!code)
        return chart;
    const auto graph = std::make_shared<FlameGraph>();
    const auto merged = std::make_shared<FlameFrames>();
    merged->code = code;
    FlameBuilder(*graph, *merged).build();
    const std::int64_t samples = graph->node(FlameId::AllThreads).samples;
    if (samples == 0)
        return chart;
    graph->javaSamples = code->heat().javaSamples();
    graph->describe = [&graph = *graph, merged](FlameId id) { return describeBox(graph, *merged, id); };
    graph->locate = [merged](FlameId id) { return merged->locate(id); };
    chart.flame = graph;
    chart.note = "A faint box is a caller whose own tier was not seen: it has the tint of what ran most beneath it.";
    if (const std::int64_t others = samples - graph->node(graph->home).samples; others > 0)
        chart.note += fmt::format(" Other threads have {} more.", counted(others, "sample"));
    return chart;
}

Table stackTable(const Chart& flame)
{
    struct Row
    {
        FlameId node{};
        std::int64_t samples = 0;
    };

    const auto& graph = flame.flame;
    std::vector<Row> rows;
    for (std::size_t i = 0; graph && i < graph->nodes.size(); ++i) {
        if (const std::int64_t own = graph->ownSamples(toId<FlameId>(i)); own > 0)
            rows.push_back({toId<FlameId>(i), own});
    }
    std::ranges::stable_sort(rows, std::greater(), &Row::samples);
    const auto shareOfRow = [graph](Row row) {
        const bool isOfJavaThreads = graph->node(row.node).depth > 1;
        return isOfJavaThreads ? shareCell(row.samples, graph->javaSamples) : Value();
    };
    return TableOf(std::move(rows))
        .bar("samples", "Samples", &Row::samples)
        .column("share", "Share", shareOfRow, Unit::Share)
        .column("stack", "Stack", [graph](Row row) { return collapsedStack(*graph, row.node); })
        .locate([graph](Row row) { return graph->locate(row.node); })
        .table("The outermost frame comes first. Names in brackets are not methods.", flame.whyEmpty);
}

} // namespace jitlens
