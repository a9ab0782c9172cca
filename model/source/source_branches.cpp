#include "model/source/source_branches.h"

#include "model/bytecode/count_text.h"
#include "model/flow/bytecode_flow.h"
#include "model/source/condition.h"
#include "model/text/wording.h"

#include <fmt/format.h>

#include <cmath>
#include <set>

namespace jitlens {
namespace {

bool isConditionalBranch(const Instruction& instruction)
{
    return instruction.jumpTargets.size() == 1 && instruction.mnemonic().starts_with("if");
}

const BranchDetail* countsOn(const ListingLine& line)
{
    for (const EventView& view : line.events) {
        if (const auto* branch = std::get_if<BranchDetail>(&view.event->detail))
            return branch;
    }
    return nullptr;
}

// To two digits, since a profile is only a part of the run.
std::string roughly(double number)
{
    if (number < 10)
        return fmt::format("{:.2g}", number < 1 ? std::round(number * 100) / 100 : number);
    const double step = std::pow(10, std::floor(std::log10(number)) - 1);
    return grouped(std::llround(std::round(number / step) * step));
}

} // namespace

SourceBranches::SourceBranches(const JitLog& log, const SourceListing& source)
    : m_source(source)
{
    if (std::ranges::none_of(source.listing->lines, countsOn))
        return;
    for (const ListingLine& line : source.listing->lines)
        m_instructions.push_back(line.instruction);
    for (const auto& [number, line] : source.lines) {
        for (const int bci : line.bcis)
            m_lines[bci] = number;
    }
    // Those of the interpreter are in no profile.
    constexpr int unprofiledCalls = 300;
    if (const FrameRef frame = *source.listing->frame; frame.frame == FrameId::Root)
        m_invocations = log.compilation(frame.compilation).invocations - unprofiledCalls;
    findLoopTests();
    // Other languages have branches that their text does not show.
    if (source.listing->sourceFile.ends_with(".java")) {
        for (const auto& [number, line] : source.lines)
            findConditionOn(number, line.bcis);
    }
}

void SourceBranches::findLoopTests()
{
    const auto& lines = m_source.listing->lines;
    const FlowGraph graph =
        bytecodeFlow(m_instructions, m_source.listing->handlers, [](const Instruction&, EdgeKind) { return true; });
    forEachLoop(graph, 0, [&](const Loop& loop) {
        const std::set body(loop.body.begin(), loop.body.end());
        const auto isInside = [&](int bci) {
            const Instruction* target = instructionAt(m_instructions, bci);
            return target && body.contains(static_cast<int>(target - m_instructions.data()));
        };
        int first = loop.head;
        while (body.contains(first + 1) && m_instructions[first].jumpTargets.empty())
            ++first;

        LoopTest counts;
        int test = Unknown;
        bool isTestedAtBottom = false;
        for (const int node : body) {
            const Instruction& instruction = m_instructions[node];
            const bool jumpsOut = !std::ranges::all_of(instruction.jumpTargets, isInside);
            if (!jumpsOut && (!isConditionalBranch(instruction) || body.contains(node + 1)))
                continue;
            const BranchDetail* branch = countsOn(lines[node]);
            // Without the count of every way out, the number of runs is not known.
            if (!branch)
                return;
            counts.exits += jumpsOut ? branch->taken : branch->notTaken;
            const bool isAtBottom = instruction.jumpTargets.front() == m_instructions[loop.head].bci && !jumpsOut;
            if (isAtBottom && graph.predecessors(loop.head).size() <= 2) {
                test = instruction.bci;
                counts.iterations = branch->taken;
                isTestedAtBottom = true;
            } else if (node == first) {
                test = instruction.bci;
                counts.iterations = jumpsOut ? branch->notTaken : branch->taken;
            }
        }
        // Each run of such a loop has a last pass that does not jump back.
        counts.iterations += isTestedAtBottom ? counts.exits : 0;
        if (m_lines.contains(test) && isLoopHeadOn(*m_source.file, m_lines[test])
            && !mayEndByThrowing(loop, counts.exits))
            m_loopTests[test] = counts;
    });
}

// The log does not count exceptions, and each one that leaves the loop would make its average too high.
bool SourceBranches::mayEndByThrowing(const Loop& loop, std::int64_t exits) const
{
    const Listing& listing = *m_source.listing;
    const auto [first, last] = std::ranges::minmax(loop.body);
    for (int node = first; node <= last; ++node) {
        if (std::ranges::count(listing.lines[node].events, EventKind::HotThrow,
                               [](const EventView& each) { return each.event->kind; })
            > 0)
            return true;
    }
    const auto catchesOutside = [&, from = m_instructions[first].bci,
                                 to = m_instructions[last].bci](const ExceptionHandler& each) {
        return !each.className.empty() && each.startBci <= to && from < each.endBci && each.handlerBci > to;
    };
    if (std::ranges::any_of(listing.handlers, catchesOutside))
        return true;
    // A loop that every call runs must end about as often. The JVM counts calls for longer than it counts branches.
    const bool runsInEveryCall = std::all_of(m_instructions.begin(), m_instructions.begin() + first,
                                             [](const Instruction& each) { return each.jumpTargets.empty(); });
    return runsInEveryCall && 2 * exits + 1 < m_invocations;
}

void SourceBranches::findConditionOn(int line, const std::vector<int>& bcis)
{
    std::vector<const Instruction*> branches;
    bool hasLoopTest = false;
    for (const int bci : bcis) {
        if (m_loopTests.contains(bci))
            hasLoopTest = true;
        else if (const Instruction* each = instructionAt(m_instructions, bci); isConditionalBranch(*each))
            branches.push_back(each);
    }
    const auto condition = branches.empty() ? std::nullopt : conditionOn(*m_source.file, line, hasLoopTest);
    if (!condition || condition->operands.size() != branches.size() || branches.back() == &m_instructions.back())
        return;
    // As for an argument. It would stand in for an operand that is constant, and so has no branch.
    const auto makesBoolean = [&](const Instruction* branch) {
        const Instruction* otherWay = instructionAt(m_instructions, branch->jumpTargets.front());
        return (branch + 1)->mnemonic() == "iconst_1" && otherWay && otherWay->mnemonic() == "iconst_0";
    };
    // The last branch jumps over what the condition guards, unless it is at the bottom of a loop and jumps back into
    // it.
    const Instruction& last = *branches.back();
    const int target = last.jumpTargets.front();
    // Around an empty body both ways are one, and the JVM counts them the other way round.
    if (target == (&last + 1)->bci || std::ranges::any_of(branches, makesBoolean))
        return;
    if (condition->guardsJump && (&last + 1)->mnemonic() != "goto")
        return;
    const bool isAtBottom = condition->isOfLoop && target < last.bci;
    if (isAtBottom && !trimmed(m_source.file->lines[line - 1]).starts_with('}'))
        return;
    for (std::size_t i = 0; i < branches.size(); ++i) {
        m_operands[branches[i]->bci] = {branches.size() > 1 ? condition->operands[i] : "",
                                        branches[i] == &last ? isAtBottom : condition->isDisjunction};
    }
}

void SourceBranches::reword(Annotation& branch) const
{
    constexpr std::int64_t fewestRuns = 10;
    const auto& counts = std::get<BranchDetail>(branch.events.front().event->detail);
    const std::int64_t total = std::int64_t{counts.taken} + counts.notTaken;
    if (total == 0)
        return;
    if (const auto loop = m_loopTests.find(branch.bci()); loop != m_loopTests.end()) {
        const auto [iterations, exits] = loop->second;
        branch.takenShare.reset();
        if (exits < fewestRuns) {
            branch.headline = counted(iterations, "iteration");
            branch.detail = exits == 0 ? "before it was compiled; the loop had not yet finished"
                                       : "before it was compiled; the loop had finished " + counted(exits, "time");
            return;
        }
        const auto each = roughly(static_cast<double>(iterations) / static_cast<double>(exits));
        branch.headline = fmt::format("about {} iteration{}", each, each == "1" ? "" : "s");
        branch.detail = fmt::format("on average; the loop ran {}", counted(exits, "time"));
    } else {
        rewordAsCondition(branch, {counts.target, counts.taken, counts.notTaken});
    }
}

void SourceBranches::rewordCounted(Annotation& branch, const InstructionCounts& counts) const
{
    const CountedSide& taken = counts.sides.front();
    const CountedSide& notTaken = counts.sides.back();
    Count all = taken.count;
    all += notTaken.count;
    const auto ofWholeRun = branch.headline;
    rewordAsCondition(branch, {taken.target, taken.count.least, notTaken.count.least});
    branch.detail =
        fmt::format("{}{} of {}", branch.headline, all.isExact() ? "," : " as far as counted,", countText(all));
    branch.headline = ofWholeRun;
}

void SourceBranches::rewordAsCondition(Annotation& branch, const Sides& counts) const
{
    const std::int64_t total = counts.taken + counts.notTaken;
    if (const auto operand = m_operands.find(branch.bci()); operand != m_operands.end()) {
        constexpr std::size_t longestOperand = 40;
        const std::int64_t held = operand->second.isTrueIfTaken ? counts.taken : counts.notTaken;
        const bool isMixed = held > 0 && held < total;
        branch.takenShare = static_cast<double>(held) / static_cast<double>(total);
        branch.headline = held == 0 ? "never true" : "always true";
        if (isMixed)
            branch.headline = "true " + percent(static_cast<double>(held), static_cast<double>(total));
        if (!operand->second.text.empty())
            branch.headline = shortened(operand->second.text, longestOperand) + ": " + branch.headline;
    } else {
        rewordAsWays(branch, counts);
    }
}

void SourceBranches::rewordAsWays(Annotation& branch, const Sides& counts) const
{
    const auto lineOf = [&](int bci) {
        const auto line = m_lines.find(bci);
        return line == m_lines.end() ? Unknown : line->second;
    };
    const auto next = m_lines.upper_bound(branch.bci());
    const int ifTaken = lineOf(counts.target);
    const int otherwise = next == m_lines.end() ? Unknown : next->second;
    const bool isMostlyTaken = counts.taken > counts.notTaken;
    const int usual = isMostlyTaken ? ifTaken : otherwise;
    const double total = static_cast<double>(counts.taken + counts.notTaken);
    const auto usualCount = static_cast<double>(std::max(counts.taken, counts.notTaken));
    const auto way = ifTaken != otherwise && usual != Unknown && usual != lineOf(branch.bci())
                         ? fmt::format("to line {}", usual)
                         : std::string("one way");
    branch.takenShare = usualCount / total;
    branch.headline = usualCount == total ? "a test always goes " + way
                                          : fmt::format("a test goes {}: {}", way, percent(usualCount, total));
}

} // namespace jitlens
