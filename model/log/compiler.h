#pragma once

#include "model/base/ids.h"

#include <array>
#include <string_view>

namespace jitlens {

enum class Compiler : std::uint8_t { None, C1, C2, Jvmci, OpenJ9 };

constexpr int TopTier = 4;

// How hard a compiler worked that has steps of its own. To HotSpot, all of Truffle's code is of tier 4.
enum class Level : std::uint8_t {
    None,
    Guest,
    GuestTier1,
    GuestTier2,
    NoOpt,
    AotLoad,
    Cold,
    Warm,
    Hot,
    VeryHot,
    Scorching
};
constexpr std::array<std::string_view, 11> LevelNames{"",     "",     "tier 1", "tier 2",   "no-opt",   "AOT load",
                                                      "cold", "warm", "hot",    "very-hot", "scorching"};

// What a compiler does, and what of that its log tells. Analyses ask this, and not which compiler it is.
struct CompilerTraits
{
    std::string_view name;  // in machine-readable output
    std::string_view label; // for people
    // Its code is a method's last.
    bool isOptimising = false;
    // It compiles at tiers 1 to 3, which profile more or less.
    bool hasSeveralTiers = false;
    // What it inlined, what it refused, and its intrinsics.
    bool logsInlining = false;
    // The counts of calls and branches, and what it made of them: traps, type checks and eliminations.
    bool logsProfiles = false;
    // HotSpot's log has none of its decisions, and its machine code is not HotSpot's own.
    bool isExternal = false;
};

// In the order of Compiler. The first stands for the wrappers of native methods.
constexpr std::array<CompilerTraits, 5> Compilers{{
    {.name = "", .label = "native"},
    {.name = "c1", .label = "C1", .hasSeveralTiers = true, .logsInlining = true},
    {.name = "c2", .label = "C2", .isOptimising = true, .logsInlining = true, .logsProfiles = true},
    {.name = "jvmci", .label = "Graal", .isOptimising = true, .isExternal = true},
    {.name = "openj9", .label = "OpenJ9", .isOptimising = true, .isExternal = true},
}};

constexpr const CompilerTraits& traitsOf(Compiler compiler)
{
    return Compilers[toIndex(compiler)];
}

constexpr auto CompilerNames = [] {
    std::array<std::string_view, Compilers.size()> names;
    for (std::size_t i = 0; i < names.size(); ++i)
        names[i] = Compilers[i].name;
    return names;
}();

} // namespace jitlens
