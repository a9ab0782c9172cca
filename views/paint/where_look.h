#pragma once

#include "model/profile/where.h"
#include "views/text/look.h"

namespace jitlens {

struct WhereLook
{
    Ink ink;
    // For a legend with little room.
    std::string_view word;
};

// In the order of Where. The compilers have the colours of their tiers in the other charts.
constexpr std::array<WhereLook, WhereNames.size()> WhereLooks{{
    {Ink::Coral, "interpreter"},
    {Ink::Gold, "C1"},
    {Ink::Accent, "C2"},
    {Ink::Accent, "Graal"},
    {Ink::Blue, "compiled"},
    {Ink::Faint, "Java"},
    {Ink::Pink, "dispatch"},
    {Ink::Teal, "stubs"},
    {Ink::Brown, "runtime"},
    {Ink::Lime, "native"},
    {Ink::Green, "compilers"},
    {Ink::Dim, "GC"},
    {Ink::Faint, "other"},
}};

constexpr const WhereLook& lookOf(Where where)
{
    return WhereLooks[toIndex(where)];
}

} // namespace jitlens
