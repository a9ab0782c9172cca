#include "views/text/graph_text.h"

#include "model/graph/shown_blocks.h"
#include "model/text/wording.h"
#include "views/text/assembly_text.h"

#include <fmt/format.h>

namespace jitlens {
namespace {

std::vector<TextRun> cutToBox(std::vector<TextRun> runs)
{
    constexpr std::size_t widest = 64;
    constexpr std::size_t narrowestRun = 4;
    std::size_t used = 0;
    for (TextRun& run : runs) {
        const std::size_t room = widest - std::min(used, widest);
        used += run.text.size();
        if (run.text.size() > room)
            run.text = room < narrowestRun ? "" : shortened(run.text, room);
    }
    return runs;
}

class BoxWriter
{
public:
    BoxWriter(const JitLog& log, const CodeGraph& graph)
        : m_log(log)
        , m_graph(graph)
    {
    }

    GraphBox boxOf(int id, const Block& block, int waysOut) const
    {
        constexpr int linesAtEachEnd = 20;
        GraphBox box{id, block, {{cutToBox(headingOf(block))}}};
        const int skipped = block.last - block.first + 1 - 2 * linesAtEachEnd;
        for (int i = block.first; i <= block.last; ++i) {
            if (skipped > 1 && i == block.first + linesAtEachEnd) {
                box.lines.push_back({{{fmt::format("… {} more", grouped(skipped)), Ink::Dim}}, m_graph.placeOf(i)});
                i += skipped;
            }
            if (!m_graph.code || m_graph.code->instructions[i].role != MachineRole::Padding)
                box.lines.push_back({cutToBox(runsOf(i)), m_graph.placeOf(i)});
        }
        if (waysOut > 0)
            box.lines.push_back({{{counted(waysOut, "way") + " to colder code", Ink::Dim}}});
        return box;
    }

private:
    std::string loopNameAt(int head) const
    {
        if (m_graph.code)
            return printable(m_graph.code->instructions[head].loopName);
        for (const Remark* remark : m_graph.listing->lines[head].remarks) {
            if (remark->kind <= Remark::Kind::OtherLoop && !remark->isOfCallee)
                return printable(remark->headline + ' ' + remark->detail.substr(0, remark->detail.find(';')));
        }
        return {};
    }

    std::string nameOf(const Block& block) const
    {
        if (!m_graph.code) {
            const Instruction& first = m_graph.listing->lines[block.first].instruction;
            return first.line == Unknown ? fmt::format("bci {}", first.bci) : fmt::format("line {}", first.line);
        }
        const MachineInstruction& first = m_graph.code->instructions[block.first];
        return first.label != 0 ? labelText(first) : fmt::format("+{:x}", first.address - m_graph.placeOf(0));
    }

    std::vector<TextRun> headingOf(const Block& block) const
    {
        std::vector<TextRun> runs{{nameOf(block), Ink::Text, true}};
        if (block.samples > 0)
            runs.push_back({"  " + shareText(block.samples, m_graph.base), Ink::Text, true});
        if (block.isLeftOut) {
            runs.push_back({"  not compiled", Ink::Dim});
        } else if (block.headsLoop) {
            const auto name = loopNameAt(block.first);
            runs.push_back({"  " + (name.empty() ? "loop" : name), Ink::Accent, true});
        }
        return runs;
    }

    std::vector<TextRun> runsOf(int instruction) const
    {
        if (m_graph.code)
            return compactMachineRuns(*m_graph.code, {AssemblyRow::Kind::Instruction, instruction});
        const ListingLine& line = m_graph.listing->lines[instruction];
        auto runs = codeRuns({ListingRow::Kind::Instruction, 0, m_graph.listing, &line});
        runs.insert(runs.begin(), {fmt::format("{:>3} ", line.instruction.bci), Ink::Dim});
        // Its edges tell of a branch, and its heading of a loop.
        for (const Annotation& each : annotate(m_log, line)) {
            const bool isOfLoop =
                each.remark && each.remark->kind <= Remark::Kind::OtherLoop && !each.remark->isOfCallee;
            if (each.mark != Mark::Branch && each.mark != Mark::Trap && !isOfLoop) {
                runs.push_back(
                    {"  " + printable(each.headline.substr(0, each.headline.find(':'))), lookOf(each).ink, true});
                break;
            }
        }
        return runs;
    }

    const JitLog& m_log;
    const CodeGraph& m_graph;
};

} // namespace

GraphText graphText(const JitLog& log, const CodeGraph& graph)
{
    if (graph.flow.blocks.empty())
        return {};
    const BlockGraph flow = withTrapsFolded(graph.flow);
    const ShownBlocks shown = shownBlocksOf(flow);
    const BoxWriter writer(log, graph);
    GraphText text{.note = shown.note};
    std::map<int, int> positions;
    for (const auto& [id, waysOut] : shown.blocks) {
        positions[id] = static_cast<int>(text.boxes.size());
        text.boxes.push_back(writer.boxOf(id, flow.blocks[id], waysOut));
    }
    for (BlockEdge edge : flow.edges) {
        if (!positions.contains(edge.from) || !positions.contains(edge.to))
            continue;
        edge.from = positions[edge.from];
        edge.to = positions[edge.to];
        text.edges.push_back(edge);
    }
    return text;
}

std::string edgeText(const BlockEdge& edge)
{
    return edge.probability ? percent(*edge.probability, 1) : "";
}

} // namespace jitlens
