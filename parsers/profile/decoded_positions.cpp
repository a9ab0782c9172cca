#include "parsers/profile/decoded_positions.h"

namespace jitlens {
namespace {

std::vector<DecodedPositions::Placement> placementsOf(const MachineCode& code)
{
    using enum DecodedPositions::Placement;
    std::vector placements(code.instructions.size(), AsNoted);
    PositionId nextNoted = PositionId::None;
    bool leadsToReturn = false;
    for (auto i = std::ssize(code.instructions) - 1; i >= 0; --i) {
        const MachineInstruction& each = code.instructions[i];
        if (each.position != PositionId::None && each.certainty != Certainty::Inferred)
            nextNoted = each.position;
        leadsToReturn = each.position == PositionId::None
                        && (each.flow == Flow::Return || (leadsToReturn && each.flow <= Flow::Branch));
        if (leadsToReturn && code.hasAllPositions)
            placements[i] = BeforeReturn;
        else if (each.position != PositionId::None && each.position != nextNoted
                 && code.position(each.position).method != MethodId::None)
            placements[i] = Elsewhere;
    }
    return placements;
}

} // namespace

DecodedPositions::DecodedPositions(const AssemblyBuilder& assemblies, ProfileBuilder& builder)
    : m_assemblies(assemblies)
    , m_builder(builder)
{
}

DecodedPositions::Code DecodedPositions::read(CompilationId compilation)
{
    const JitLog& log = m_assemblies.log();
    const auto decoded = m_assemblies.build(compilation);
    Code code;
    for (const CodePosition& position : decoded->positions) {
        const bool isLogged = position.method != MethodId::None;
        code.frames.push_back({.caller = static_cast<StackId>(position.caller),
                               .method = m_builder.method(isLogged ? log.name(position.method)
                                                                   : MethodName{position.holder, position.name}),
                               .bci = std::max(position.bci, EntryBci),
                               .tier = whereOf(log.compilation(compilation).compiler),
                               .isInlined = position.caller != PositionId::None});
    }
    const auto placements = placementsOf(*decoded);
    for (std::size_t i = 0; i < placements.size(); ++i) {
        const Stretch own{decoded->instructions[i].address, decoded->instructions[i].position, placements[i]};
        if (i == 0 || code.stretches.back().position != own.position
            || code.stretches.back().placement != own.placement)
            code.stretches.push_back(own);
    }
    if (!decoded->instructions.empty())
        code.stretches.push_back({decoded->instructions.back().address + decoded->instructions.back().size});
    return code;
}

const DecodedPositions::Stretch* DecodedPositions::stretchAt(CompilationId compilation, std::uint64_t address)
{
    auto known = m_code.find(compilation);
    if (known == m_code.end())
        known = m_code.emplace(compilation, read(compilation)).first;
    const auto& stretches = known->second.stretches;
    const auto next = std::ranges::upper_bound(stretches, address, {}, &Stretch::start);
    return next == stretches.begin() ? nullptr : &*std::prev(next);
}

DecodedPositions::Placement DecodedPositions::placementAt(CompilationId compilation, std::uint64_t address)
{
    const Stretch* stretch = stretchAt(compilation, address);
    return stretch ? stretch->placement : Placement::AsNoted;
}

void DecodedPositions::addFramesAt(CompilationId compilation, std::uint64_t address, std::vector<StackFrame>& frames)
{
    const Stretch* stretch = stretchAt(compilation, address);
    if (!stretch)
        return;
    const Code& code = m_code.at(compilation);
    for (auto id = static_cast<StackId>(stretch->position); id != StackId::None; id = frames.back().caller)
        frames.push_back(code.frames[toIndex(id)]);
    std::ranges::reverse(frames);
}

} // namespace jitlens
