#include "parsers/profile/decoded_positions.h"

namespace jitlens {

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
    for (const MachineInstruction& instruction : decoded->instructions) {
        if (code.stretches.empty() || code.stretches.back().position != instruction.position)
            code.stretches.push_back({instruction.address, instruction.position});
    }
    if (!decoded->instructions.empty())
        code.stretches.push_back({decoded->instructions.back().address + decoded->instructions.back().size});
    return code;
}

void DecodedPositions::addFramesAt(CompilationId compilation, std::uint64_t address, std::vector<StackFrame>& frames)
{
    auto known = m_code.find(compilation);
    if (known == m_code.end())
        known = m_code.emplace(compilation, read(compilation)).first;
    const Code& code = known->second;
    const auto next = std::ranges::upper_bound(code.stretches, address, {}, &Stretch::start);
    if (next == code.stretches.begin())
        return;
    for (auto id = static_cast<StackId>(std::prev(next)->position); id != StackId::None; id = frames.back().caller)
        frames.push_back(code.frames[toIndex(id)]);
    std::ranges::reverse(frames);
}

} // namespace jitlens
