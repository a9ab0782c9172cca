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

inline void reportProgress(const ReadOptions& options, std::uint64_t done, std::uint64_t total)
{
    if (options.progress && !options.progress(done, total))
        throw Cancelled();
}

// For a reader that goes through its file twice. The first pass is 0.
inline std::function<void(std::uint64_t done)> progressOfPass(const ReadOptions& options, int pass, std::uint64_t size)
{
    return [&options, pass, size](std::uint64_t done) { reportProgress(options, pass * size + done, 2 * size); };
}

} // namespace jitlens
