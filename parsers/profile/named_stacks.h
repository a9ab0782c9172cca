#pragma once

#include "parsers/profile/profile_builder.h"

namespace jitlens {

// How a profile without addresses says that a frame ran.
enum class FrameMark : std::uint8_t { None, Interpreted, C1, Compiled, Inlined, Native, Kernel };

struct NamedFrame
{
    SampledMethodId method{};
    int bci = EntryBci;
    int line = Unknown;
    FrameMark mark = FrameMark::None;
};

// Makes spots of stacks that name their methods, as JFR's and collapsed ones do.
class NamedStacks
{
public:
    // Where a profile marks C1's code as such, its other compiled code is of the top tier.
    NamedStacks(ProfileBuilder& builder, const JitLog& log, bool marksC1);

    // Outermost first. Without a Java frame it has no stack, and is of Other unless the functions tell more.
    Spot spotOf(std::span<const NamedFrame> frames);

private:
    struct Symbol
    {
        bool isJava = false;
        Where where = Where::Native;
        std::optional<Where> threadKind;
    };

    Symbol symbolOf(SampledMethodId method);
    Where tierOf(FrameMark mark, Where callersTier) const;
    Where whereWithoutJava(std::span<const NamedFrame> frames);
    Where whereOfCalled(std::span<const NamedFrame> called);

    ProfileBuilder& m_builder;
    Where m_compiled = Where::Compiled;
    std::vector<Symbol> m_symbols; // by method
    std::vector<StackFrame> m_frames;
};

} // namespace jitlens
