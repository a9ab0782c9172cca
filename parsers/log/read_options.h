#pragma once

#include <cstdint>
#include <exception>
#include <functional>

namespace jitlens {

struct ReadOptions
{
    unsigned threads = 0; // 0: one for each core
    std::size_t blockBytes = 1 << 20;
    // Called from any reading thread. Returning false cancels.
    std::function<bool(std::uint64_t done, std::uint64_t total)> progress;
};

// Thrown when ReadOptions::progress asks for it.
struct Cancelled : std::exception
{
};

} // namespace jitlens
