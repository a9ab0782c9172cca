#pragma once

#include "parsers/input_file.h"
#include "parsers/jfr/jfr_value.h"

// JFR's container: chunks that each describe their own types, and hold their own constants and events.
namespace jitlens {

constexpr std::string_view JfrMagic{"FLR\0", 4};

struct JfrClock
{
    std::int64_t startNanos = 0; // since 1970
    std::int64_t startTicks = 0;
    std::int64_t ticksPerSecond = 1;

    // Since 1970.
    std::int64_t milliseconds(double ticks) const;
};

// It lasts for one call of the listener.
struct JfrEvent
{
    std::string_view type; // "jdk.ExecutionSample"
    JfrValue fields;
    const JfrClock& clock;

    JfrValue operator[](std::string_view fieldName) const { return fields[fieldName]; }
    // In milliseconds since 1970.
    std::int64_t start() const;
    std::int64_t end() const;
};

struct JfrListener
{
    // The keys of the chunk before mean nothing from here on.
    std::function<void()> chunkStarts;
    // A FormatError leaves that event out, and counts as damage.
    std::function<void(const JfrEvent&)> event;
    std::function<void(std::uint64_t bytesDone)> progress;
};

// Plays the events in the file's order, and gives warnings about damage. Throws InputError if no chunk can be read.
std::vector<std::string> readJfrEvents(const InputFile& file, const std::string& name, const JfrListener& listener);

} // namespace jitlens
