// Every jump has a counter, so what is left of the control flow is straight runs of instructions. Along a run, an
// instruction starts as often as the one before it completed, plus the jumps and exceptions that arrive. One pass
// forwards and one backwards narrow each count to the range that all counters allow.

#include "model/counts/executions.h"

#include "model/bytecode/opcodes.h"

#include <algorithm>

namespace jitlens {
namespace {

Count plus(Count left, const Count& right)
{
    return left += right;
}

Count minus(const Count& whole, const Count& part)
{
    return {part.isBounded() ? std::max<std::int64_t>(whole.least - part.most, 0) : 0,
            whole.isBounded() ? whole.most - part.least : Count::Unbounded};
}

class CountSolver
{
public:
    CountSolver(const MethodCounters& counters, const ExitsByBci* exits, Inexact flaw)
        : m_counters(counters)
        , m_code(counters.instructions)
        , m_exits(exits)
        , m_flaw(flaw)
        , m_arrivals(m_code.size())
    {
    }

    // Nothing if the counters contradict each other.
    std::optional<Executions> solve(std::int64_t leastEntries)
    {
        Count& entries = m_result.counts.entries = counter(std::max(m_counters.invocations, leastEntries));
        entries.least = std::max<std::int64_t>(entries.least - m_counters.doubtfulInvocations, 0);
        if (!entries.isExact() && m_flaw == Inexact::No)
            entries.why = Inexact::Exceptions;
        addArrivals();
        goForwards();
        goBackwards();
        if (m_flaw == Inexact::No && (m_isContradicted || !agreesWithBackedges()))
            return std::nullopt;
        for (std::size_t i = 0; i < m_code.size(); ++i)
            finish(m_code[i], m_result.counts.instructions[i]);
        m_result.flaw = m_flaw;
        return std::move(m_result);
    }

private:
    Count counter(std::int64_t value) const
    {
        return m_flaw == Inexact::No ? Count::exactly(value) : Count::atLeast(value, m_flaw);
    }

    Exits exitsAt(int bci) const
    {
        const auto found = m_exits->find(bci);
        return found == m_exits->end() ? Exits() : found->second;
    }

    // How often it started and did not complete.
    Count failuresOf(const CountedInstruction& instruction) const
    {
        if (!m_exits)
            return {0, canThrow(instruction.opcode) ? Count::Unbounded : 0};
        const Exits exits = exitsAt(instruction.bci);
        return {exits.left, exits.left + exits.mayHaveLeft};
    }

    bool leadsToNext(std::size_t index) const
    {
        return m_code[index].sides.empty() && fallsThrough(m_code[index].opcode);
    }

    void narrow(Count& count, const Count& bounds)
    {
        count = {std::max(count.least, bounds.least), std::min(count.most, bounds.most)};
        m_isContradicted |= count.least > count.most;
    }

    void addArrivals()
    {
        std::vector<bool> isTarget(m_code.size());
        m_arrivals.front() = m_result.counts.entries;
        for (const CountedInstruction& jump : m_code) {
            for (const SideCounter& side : jump.sides) {
                const auto index =
                    std::ranges::lower_bound(m_code, side.target, {}, &CountedInstruction::bci) - m_code.begin();
                m_arrivals[index] += counter(side.count);
                isTarget[index] = true;
            }
        }
        for (std::size_t i = 1; i < m_code.size(); ++i) {
            const bool isHandler = !isTarget[i] && !leadsToNext(i - 1);
            if (m_exits)
                m_arrivals[i] += counter(exitsAt(m_code[i].bci).caught);
            else if (isHandler)
                m_arrivals[i].most = Count::Unbounded;
        }
    }

    void goForwards()
    {
        auto& all = m_result.counts.instructions;
        all.reserve(m_code.size());
        for (std::size_t i = 0; i < m_code.size(); ++i) {
            const CountedInstruction& instruction = m_code[i];
            const Count failures = failuresOf(instruction);
            Count executions =
                i > 0 && leadsToNext(i - 1) ? plus(m_arrivals[i], all.back().completions) : m_arrivals[i];
            narrow(executions,
                   {std::max(failures.least, instruction.call ? instruction.call->calls() : 0), Count::Unbounded});
            Count completions = minus(executions, failures);
            if (!instruction.sides.empty()) {
                Count jumps;
                for (const SideCounter& side : instruction.sides)
                    jumps += counter(side.count);
                narrow(completions, jumps);
            }
            all.push_back({instruction.bci, instruction.opcode, executions, completions});
        }
    }

    void goBackwards()
    {
        auto& all = m_result.counts.instructions;
        for (std::size_t i = m_code.size(); i-- > 0;) {
            if (m_code[i].opcode == Opcode::AThrow && m_flaw == Inexact::No)
                narrow(all[i].completions, {});
            if (i + 1 < m_code.size() && leadsToNext(i))
                narrow(all[i].completions, minus(all[i + 1].executions, m_arrivals[i + 1]));
            narrow(all[i].executions, plus(all[i].completions, failuresOf(m_code[i])));
        }
    }

    // In a loop that tests at its end, nothing else checks the jump back.
    bool agreesWithBackedges() const
    {
        Count backedges;
        for (const CountedInstruction& jump : m_code) {
            for (const SideCounter& side : jump.sides) {
                // The interpreter and C1 differ on these.
                const bool isUnsure = isSwitch(jump.opcode) || side.target == jump.bci;
                if (side.target <= jump.bci)
                    backedges += {isUnsure ? 0 : side.count, side.count};
            }
        }
        return backedges.least <= m_counters.backedges && m_counters.backedges <= backedges.most;
    }

    void finish(const CountedInstruction& instruction, InstructionCounts& counts)
    {
        const Inexact ofExceptions = m_exits ? Inexact::Exceptions : Inexact::UnwatchedExceptions;
        for (Count* count : {&counts.executions, &counts.completions})
            count->why = count->isExact() ? Inexact::No : m_flaw == Inexact::No ? ofExceptions : m_flaw;
        const bool hasCounter =
            !instruction.sides.empty() || (instruction.call && instruction.call->calls() == counts.executions.most);
        m_result.isCrossChecked |= hasCounter && counts.executions.least > 0;
        if (!isBranch(instruction.opcode) && !isSwitch(instruction.opcode))
            return;
        for (const SideCounter& side : instruction.sides)
            counts.sides.push_back({side.target, side.key, counter(side.count)});
        // Around an empty body both ways are one, and C1 counts them the other way round.
        if (isBranch(instruction.opcode) && counts.sides.front().target == counts.sides.back().target
            && counts.executions.most > 0) {
            for (CountedSide& side : counts.sides)
                side.count = {0, counts.executions.most, Inexact::NoCounters};
        }
    }

    const MethodCounters& m_counters;
    const std::vector<CountedInstruction>& m_code;
    const ExitsByBci* m_exits;
    Inexact m_flaw;
    // By other ways than from the instruction before.
    std::vector<Count> m_arrivals;
    Executions m_result;
    bool m_isContradicted = false;
};

} // namespace

Executions executionsOf(const MethodCounters& counters, const ExitsByBci* exits, Inexact flaw,
                        std::int64_t leastEntries)
{
    if (auto executions = CountSolver(counters, exits, std::max(flaw, counters.flaw)).solve(leastEntries))
        return std::move(*executions);
    return CountSolver(counters, exits, Inexact::Disagreement).solve(leastEntries).value_or(Executions());
}

} // namespace jitlens
