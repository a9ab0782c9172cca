#pragma once

#include <cstdint>

// Bounds on what an input may ask of memory and time. docs/logs.md lists them for users.
namespace jitlens::Limits {

constexpr std::uint64_t MiB = std::uint64_t{1} << 20;

constexpr std::uint64_t RecordBytes = 64 * MiB;
// One of them can hold all the stacks of a chunk.
constexpr std::uint64_t JfrRecordBytes = 1024 * MiB;
constexpr int TagDepth = 1000;
constexpr std::uint64_t ClassBytes = 64 * MiB;
constexpr std::uint64_t SourceBytes = 16 * MiB;
constexpr std::uint64_t NestedJarBytes = 1024 * MiB;
constexpr int JarDepth = 4;
constexpr std::uint64_t UnpackedBytes = 32768 * MiB;
// Past this size, a packed file may grow only by the ratio. Real logs shrink to a tenth, or a fiftieth at best.
constexpr std::uint64_t FreelyUnpackedBytes = 256 * MiB;
constexpr std::uint64_t PackingRatio = 200;

} // namespace jitlens::Limits
