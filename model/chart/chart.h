#pragma once

#include "model/instrument/filter.h"
#include "model/profile/where.h"
#include "model/table/table.h"

namespace jitlens {

// A colour by its meaning. The tiers come first, so that a tier's number is its hue.
enum class Hue : std::uint8_t {
    Native,
    Tier1,
    Tier2,
    Tier3,
    Tier4,
    Deopt,
    Trouble,
    Retired,
    Plain,
    FirstGuestTier,
    LastGuestTier,
    Marker
};

class FlameGraph;

Hue hueOf(const Compilation& compilation);
std::string_view nameOfHue(const Compilation& compilation);
std::string_view nameOfTier(Hue tier);

// A value that holds from each point to the next.
struct Series
{
    std::string name;
    Hue hue{};
    std::vector<std::pair<std::int64_t, std::int64_t>> points; // by x

    // From changes in any order.
    static Series sumOf(std::string name, Hue hue, std::vector<std::pair<std::int64_t, std::int64_t>> changes);
    // Nothing before the first point.
    std::optional<std::int64_t> at(std::int64_t x) const;
};

// The samples of one stretch of time, by what their threads were running.
struct Moment
{
    Millis from = 0;
    Millis to = 0; // the next one's start
    std::array<std::int64_t, WhereNames.size()> samples{};

    std::int64_t total() const;
};

// A bar, or with no width a tick.
struct Span
{
    std::int64_t from = 0;
    std::int64_t to = 0;
    Hue hue{};
    std::size_t item = 0;   // what its track's functions take
    std::int64_t value = 0; // its height in a plot
};

struct Track
{
    enum class Kind : std::uint8_t {
        Plot, // has a y axis
        Lane,
        Band, // a tall lane
    };

    std::string title;
    Kind kind = Kind::Lane;
    Unit unit = Unit::Count;
    std::vector<Series> series;
    std::vector<Span> spans; // by from
    std::function<std::vector<std::string>(std::size_t item)> describe;
    std::function<Location(std::size_t item)> locate;
    // A plot stacks them, and has a legend of its own for them.
    std::vector<Moment> moments; // by from

    void sortSpans();
};

// A line across all tracks.
struct Marker
{
    double x = 0;
    std::string label;
};

// Tracks, one above the other, on one x axis.
struct Chart
{
    std::string title;
    std::string note;
    std::string whyEmpty;
    Unit xUnit = Unit::Time;
    Range xRange{0, 1};
    // If there are any, x is an index into these.
    std::vector<std::string> xLabels;
    std::vector<Track> tracks;
    std::vector<Marker> markers;
    std::vector<std::pair<std::string, Hue>> legend;
    // In place of tracks.
    std::shared_ptr<const FlameGraph> flame;
    // What the tracks' functions refer to.
    std::shared_ptr<const void> storage;

    // Names each tier that a span or series has.
    void addTiersToLegend();
};

} // namespace jitlens
