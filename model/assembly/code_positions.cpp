#include "model/assembly/code_positions.h"
#include "model/assembly/code_flow.h"
#include "model/assembly/code_roles.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>

namespace jitlens {
namespace {

bool names(const CodePosition& position, const JitLog& log, MethodId method)
{
    const Method& parts = log.method(method);
    return position.name == log.text(parts.name) && mayBeSameClass(position.holder, log.text(parts.holder));
}

LinkStrength kinshipToItsPosition(const MachineInstruction& instruction)
{
    // Padding and returns carry a note only because the stretch before them ends there.
    const bool isOwnNote =
        instruction.hasOopMap || (instruction.role != MachineRole::Padding && instruction.flow != Flow::Return);
    return instruction.certainty == Certainty::Exact && isOwnNote ? LinkStrength::Certain : LinkStrength::Weak;
}

// The jump at the end of a slow path that returns to the code before it.
std::optional<int> endOfSlowPath(const MachineCode& code, int start)
{
    const auto& all = code.instructions;
    if (all[start - 1].flow <= Flow::Branch)
        return std::nullopt;
    for (int i = start; i < std::ssize(all) && all[i].position == PositionId::None; ++i) {
        if (all[i].flow > Flow::Branch)
            return all[i].targetIndex != Unknown && all[i].targetIndex < start ? std::optional(i) : std::nullopt;
    }
    return std::nullopt;
}

// The compilers put GC barriers' slow paths after all other code, and name no bytecode for them.
void inferSlowPathPositions(MachineCode& code)
{
    auto& all = code.instructions;
    std::vector<int> jumpsTo(all.size());
    for (const MachineInstruction& each : all) {
        if (each.targetIndex != Unknown)
            ++jumpsTo[each.targetIndex];
    }
    for (int jump = 0; jump < std::ssize(all); ++jump) {
        const int start = all[jump].targetIndex;
        if (start <= jump || jumpsTo[start] != 1 || all[jump].position == PositionId::None)
            continue;
        for (int i = start, last = endOfSlowPath(code, start).value_or(Unknown); i <= last; ++i) {
            all[i].position = all[jump].position;
            all[i].certainty = Certainty::Inferred;
        }
    }
}

void inferIfUnnamed(MachineInstruction& instruction, PositionId position)
{
    if (instruction.position == PositionId::None && position != PositionId::None) {
        instruction.position = position;
        instruction.certainty = Certainty::Inferred;
    }
}

// Only an allocation's slow path is named. Its fast path lies between the jump there and the jump back.
void inferAllocationPositions(MachineCode& code)
{
    constexpr int longestFastPath = 120;
    auto& all = code.instructions;
    for (int branch = 0; branch < std::ssize(all); ++branch) {
        const int call = all[branch].flow == Flow::Branch ? firstTurnFrom(code, all[branch].targetIndex) : Unknown;
        if (call == Unknown || !isAllocationCall(all[call]))
            continue;
        const auto back =
            std::find_if(all.begin() + call + 1, all.end(), [](const auto& each) { return each.flow != Flow::Next; });
        const int join = back != all.end() && back->flow == Flow::Jump ? back->targetIndex : Unknown;
        if (join > branch && join <= branch + longestFastPath) {
            for (int i = branch; i < join; ++i)
                inferIfUnnamed(all[i], all[call].position);
        } else {
            // The slow path falls into the join, and the fast path jumps there.
            for (int i = branch; i < std::min(branch + longestFastPath, call) && all[i].position == PositionId::None;
                 ++i) {
                inferIfUnnamed(all[i], all[call].position);
                if (all[i].flow > Flow::Branch && all[i].targetIndex > call)
                    break;
            }
        }
    }
}

// What ends in a jump leads up to nothing, and finishes the bytecode before it, as a GC barrier does.
void inferPositionsBeforeJumps(MachineCode& code)
{
    auto& all = code.instructions;
    for (int start = 1, end = code.indexFrom(code.stubsAddress); start < end; ++start) {
        if (all[start].position != PositionId::None || all[start - 1].position == PositionId::None
            || all[start - 1].flow > Flow::Branch || all[start - 1].role == MachineRole::Trap)
            continue;
        int last = start;
        while (last + 1 < end && all[last].flow <= Flow::Branch && all[last + 1].position == PositionId::None)
            ++last;
        for (int i = start; i <= last && all[last].targetIndex != Unknown && all[last].flow == Flow::Jump; ++i)
            inferIfUnnamed(all[i], all[start - 1].position);
        start = last;
    }
}

} // namespace

void resolvePositions(MachineCode& code, const JitLog& log)
{
    const Compilation& compilation = log.compilation(code.compilation);
    const auto frames = compilation.decisions.frames;
    std::multimap<std::pair<FrameId, int>, FrameId> callees;
    for (std::size_t i = 1; i < frames.size(); ++i) {
        if (frames[i].inlined)
            callees.emplace(std::pair(frames[i].parent, frames[i].callerBci), toId<FrameId>(i));
    }
    for (CodePosition& position : code.positions) {
        if (position.caller == PositionId::None) {
            position.frame = names(position, log, compilation.method) ? FrameId::Root : FrameId::None;
        } else {
            const CodePosition& caller = code.position(position.caller);
            std::map<MethodId, FrameId> fitting;
            for (auto [callee, end] = callees.equal_range({caller.frame, caller.bci}); callee != end; ++callee) {
                if (const MethodId method = frames[toIndex(callee->second)].method; names(position, log, method))
                    fitting[method] = callee->second;
            }
            position.frame = fitting.size() == 1 ? fitting.begin()->second : FrameId::None;
        }
        if (position.frame != FrameId::None)
            position.method = compilation.frame(position.frame).method;
    }
}

void inferPositions(MachineCode& code)
{
    inferAllocationPositions(code);
    PositionId ahead = PositionId::None;
    for (int i = code.indexFrom(code.stubsAddress) - 1; i >= 0; --i) {
        MachineInstruction& instruction = code.instructions[i];
        const bool leadsOn = instruction.flow <= Flow::Branch && instruction.whyData.empty();
        if (instruction.position != PositionId::None || !leadsOn) {
            ahead = instruction.position;
        } else if (ahead != PositionId::None && instruction.role != MachineRole::Padding) {
            instruction.position = ahead;
            instruction.certainty = Certainty::Inferred;
        }
    }
    inferPositionsBeforeJumps(code);
    inferSlowPathPositions(code);
}

CodeSpot spotOf(const MachineCode& code, const MachineInstruction& instruction)
{
    for (PositionId id = instruction.position; id != PositionId::None; id = code.position(id).caller) {
        if (const CodePosition& position = code.position(id); position.frame != FrameId::None)
            return {position.frame, {position.bci}, kinshipToItsPosition(instruction)};
    }
    return {};
}

InlinedSite siteOf(const MachineCode& code, const MachineInstruction& instruction)
{
    const CodeSpot spot = spotOf(code, instruction);
    return spot.bcis.empty() ? InlinedSite() : InlinedSite{spot.frame, spot.bcis.front()};
}

std::vector<LinkStrength> linksTo(const MachineCode& code, const CodeSpot& spot)
{
    std::vector<LinkStrength> ofPositions;
    ofPositions.reserve(code.positions.size());
    for (const CodePosition& position : code.positions) {
        const bool isSpot = position.frame == spot.frame && spot.frame != FrameId::None
                            && std::ranges::count(spot.bcis, position.bci) > 0;
        const bool isInside =
            position.caller != PositionId::None && ofPositions[toIndex(position.caller)] != LinkStrength::None;
        ofPositions.push_back(isSpot ? LinkStrength::Certain : isInside ? LinkStrength::Weak : LinkStrength::None);
    }
    std::vector<LinkStrength> strengths;
    strengths.reserve(code.instructions.size());
    for (const MachineInstruction& instruction : code.instructions) {
        const LinkStrength most = std::min(kinshipToItsPosition(instruction), spot.strength);
        strengths.push_back(instruction.position == PositionId::None
                                ? LinkStrength::None
                                : std::min(ofPositions[toIndex(instruction.position)], most));
    }
    return strengths;
}

std::vector<int> bytesByFrame(const MachineCode& code, std::size_t frameCount)
{
    std::vector<int> ofPositions(code.positions.size());
    for (const MachineInstruction& instruction : code.instructions) {
        if (instruction.position != PositionId::None)
            ofPositions[toIndex(instruction.position)] += static_cast<int>(instruction.size);
    }
    std::vector<int> bytes(frameCount);
    for (auto i = std::ssize(code.positions) - 1; i >= 0; --i) {
        const CodePosition& position = code.positions[i];
        if (position.caller != PositionId::None)
            ofPositions[toIndex(position.caller)] += ofPositions[i];
        if (toIndex(position.frame) < frameCount)
            bytes[toIndex(position.frame)] += ofPositions[i];
    }
    return bytes;
}

std::string positionText(const CodePosition& position)
{
    const auto method = position.named.brief();
    if (position.bci == EntryBci)
        return method + " entry";
    const auto line = position.named.lineAt(position.bci);
    if (!line.empty())
        return fmt::format("{} @{}", method.ends_with(line) ? method : line + " in " + method, position.bci);
    return fmt::format("{} @{}{}", method, position.bci,
                       position.line == Unknown ? "" : fmt::format(", line {}", position.line));
}

} // namespace jitlens
