#include "model/reports/time_spent.h"

#include "model/reports/hot_code.h"
#include "model/source/source_listing.h"
#include "model/text/wording.h"

#include <fmt/format.h>

namespace jitlens {
namespace {

std::string sourceTextAt(const Run& run, const Location& location)
{
    constexpr std::size_t longest = 200;
    if (!location.rowBci || !run.inputs().sources)
        return {};
    const auto listing = std::make_shared<const Listing>(run.listings().build(location.method));
    const SourceListing source = sourceListing(run.log(), listing, run.sources());
    const int line = source.lineToShow(*location.rowBci);
    return line == Unknown ? "" : shortened(trimmed(source.file->lines[line - 1]), longest);
}

class OwnLines
{
public:
    explicit OwnLines(RunPart& part)
        : m_run(part.run())
        , m_code(part)
        , m_lines(part.probes(), m_code)
    {
        for (const SampledMethod& method : m_code.profile().methods())
            m_owners.push_back(m_run.ownerOfLines(method));
        const std::vector<StackId> nearest = nearestFrames();
        m_code.heat().forEachSpot([&](const Spot& spot, std::int64_t samples) {
            if (!isOnJavaThread(spot.where))
                return;
            m_javaSamples += samples;
            if (spot.stack != StackId::None && nearest[toIndex(spot.stack)] != StackId::None) {
                const int number = m_lines.numberOf(nearest[toIndex(spot.stack)]);
                m_lines.lines[number].count.total += samples;
            }
        });
    }

    void addTo(TimeSpent& result) &&
    {
        constexpr std::size_t mostLines = 5;
        auto& lines = m_lines.lines;
        const auto isOfJdk = [&](const SampledLine& line) { return m_owners[toIndex(line.method)] == Owner::Jdk; };
        if (lines.empty()) {
            result.basis += " None here has a Java stack.";
        } else if (std::ranges::all_of(lines, isOfJdk)) {
            result.basis += " None has a frame outside the JDK, so these are the JDK's lines.";
        } else {
            std::erase_if(lines, isOfJdk);
            result.basis += " Shares are of the Java threads, and a line of yours has the time of the library and JDK "
                            "code that it calls.";
            std::int64_t elsewhere = m_javaSamples;
            for (const SampledLine& line : lines)
                elsewhere -= line.count.total;
            if (elsewhere > 0)
                result.basis += fmt::format(" The JDK's code alone, with no caller of yours, has {}.",
                                            shareText(elsewhere, base()));
        }
        std::ranges::stable_sort(lines, std::greater(), [](const SampledLine& line) { return line.count.total; });
        lines.resize(std::min(lines.size(), mostLines));
        for (const SampledLine& line : lines)
            result.lines.push_back(inWords(line));
    }

private:
    std::int64_t base() const { return m_code.heat().javaSamples(); }
    std::optional<Owner> ownerAt(StackId frame) const
    {
        return m_owners[toIndex(m_code.profile().frame(frame).method)];
    }

    // For each stack, the innermost of the frames whose owner is nearest to the user.
    std::vector<StackId> nearestFrames() const
    {
        std::vector<StackId> nearest;
        nearest.reserve(m_code.profile().frames().size());
        for (const StackFrame& frame : m_code.profile().frames()) {
            const auto own = toId<StackId>(nearest.size());
            const StackId outer = frame.caller == StackId::None ? StackId::None : nearest[toIndex(frame.caller)];
            const bool isAsNear = ownerAt(own) && (outer == StackId::None || ownerAt(own) <= ownerAt(outer));
            nearest.push_back(isAsNear ? own : outer);
        }
        return nearest;
    }

    CostlyPlace inWords(const SampledLine& line) const
    {
        CostlyPlace result{.share = shareText(line.count.total, base()),
                           .place = m_code.nameOf(line.method).brief(),
                           .location = m_code.locate(line.hottest)};
        const auto place =
            fmt::format("{}{}", line.place.file.empty() ? "line " : line.place.file + ':', line.place.line);
        if (line.place.line != Unknown && !result.place.ends_with(place))
            result.place = place + " in " + result.place;
        if (m_owners[toIndex(line.method)] == Owner::Library)
            result.place += " (library)";
        result.detail = sourceTextAt(m_run, *result.location);
        return result;
    }

    const Run& m_run;
    SampledCode m_code;
    SampledLines m_lines;
    std::vector<std::optional<Owner>> m_owners; // by method
    std::int64_t m_javaSamples = 0;
};

} // namespace

std::optional<TimeSpent> timeSpentIn(RunPart& part)
{
    if (!part.heat())
        return std::nullopt;
    TimeSpent result{.basis = samplesInWords(*part.heat()),
                     .notices = noticesOf(part.heat()->profile().info()),
                     .split = timeSplitOf(part),
                     .warmUp = warmUpOf(part)};
    OwnLines(part).addTo(result);
    return result;
}

} // namespace jitlens
