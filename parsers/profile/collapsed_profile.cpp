#include "model/base/input_error.h"
#include "model/base/npos.h"
#include "model/text/wording.h"
#include "parsers/java_text.h"
#include "parsers/log/line_reader.h"
#include "parsers/profile/frame_names.h"
#include "parsers/profile/named_stacks.h"
#include "parsers/profile/profile_readers.h"

#include <fmt/format.h>

#include <charconv>

namespace jitlens {
namespace {

struct CollapsedLine
{
    std::string_view stack;
    std::uint64_t count = 0;
};

template <typename Number>
bool readWholeNumber(std::string_view digits, Number& number)
{
    const auto [end, error] = std::from_chars(digits.data(), digits.data() + digits.size(), number);
    return error == std::errc() && end == digits.data() + digits.size();
}

std::optional<CollapsedLine> splitCollapsedLine(std::string_view line)
{
    line = trimmed(line);
    const auto blank = line.find_last_of(" \t");
    CollapsedLine parts{.stack = trimmed(line.substr(0, blank))};
    if (blank == npos || !readWholeNumber(line.substr(blank + 1), parts.count))
        return std::nullopt;
    return parts;
}

// Takes async-profiler's mark off the end.
FrameMark takeFrameMark(std::string_view& frame)
{
    using enum FrameMark;
    constexpr std::array<std::pair<std::string_view, FrameMark>, 5> marks{
        {{"_[0]", Interpreted}, {"_[1]", C1}, {"_[j]", Compiled}, {"_[i]", Inlined}, {"_[k]", Kernel}}};
    for (const auto& [suffix, mark] : marks) {
        if (frame.ends_with(suffix)) {
            frame.remove_suffix(suffix.size());
            return mark;
        }
    }
    return None;
}

class CollapsedReader
{
public:
    CollapsedReader(const ProfileReading& reading, std::string_view head)
        : m_reading(reading)
        , m_builder(reading.builder)
        // Older tools mark every Java frame as compiled, whatever ran.
        , m_marksTiers(head.find("_[0]") != npos || head.find("_[1]") != npos)
        // In a profile of allocations, each stack ends in a class, and arrays are always among them.
        , m_endsInClasses(head.find("[]_[i] ") != npos || head.find("[]_[k] ") != npos || head.find(";byte[] ") != npos)
        , m_stacks(m_builder, *reading.log, m_marksTiers)
    {
    }

    void read()
    {
        const LogInput& input = m_reading.input;
        ProfileInfo& info = m_builder.info();
        info.format = "collapsed";
        info.event = m_endsInClasses ? "allocations" : "";
        info.isOfSameRun = info.hasTimes = info.hasBcis = info.hasAllThreads = false;
        info.notes.push_back(fmt::format("{} has collapsed stacks, which name no run, time or bci, so its samples join "
                                         "by method only, and a filter's time leaves them all.",
                                         input.name));

        std::int64_t badLines = 0;
        const auto size = input.file->size();
        LineReader lines(input, [&](std::uint64_t done) { reportProgress(m_reading.options, done, size); });
        while (const auto line = lines.next()) {
            if (const auto parts = line->starts_with('#') ? std::nullopt : splitCollapsedLine(*line))
                take(*parts);
            else if (!trimmed(*line).empty() && !line->starts_with('#'))
                ++badLines;
        }
        if (badLines > 0) {
            info.warnings.push_back(fmt::format("{} is damaged or cut off. Left out: {} without a count at the end.",
                                                input.name, counted(badLines, "line")));
        }
        if (m_builder.contents().frames.empty()) {
            throw InputError(fmt::format("{} names no Java method in any stack. Make it with async-profiler's "
                                         "\"-o collapsed\", or give perf's own text.",
                                         input.name));
        }
    }

private:
    struct Thread
    {
        ThreadId id{};
        Where whereWithoutJava = Where::Other;
    };

    NamedFrame frameOf(std::string_view text)
    {
        if (const auto known = m_known.find(text); known != m_known.end())
            return known->second;
        auto symbol = text;
        NamedFrame frame{.mark = takeFrameMark(symbol)};
        if (frame.mark == FrameMark::Compiled && !m_marksTiers)
            frame.mark = FrameMark::None;
        // Converters can add the line.
        if (const auto colon = symbol.rfind(':');
            colon != npos && readWholeNumber(symbol.substr(colon + 1), frame.line))
            symbol = symbol.substr(0, colon);
        else
            frame.line = Unknown;
        frame.line = frame.line > 0 ? frame.line : Unknown;
        frame.method = m_builder.method(frame.mark == FrameMark::Kernel ? MethodName{.name = fromModifiedUtf8(symbol)}
                                                                        : methodOfSymbol(symbol));
        return m_known.emplace(text, frame).first->second;
    }

    // async-profiler starts a stack with "[main tid=42]".
    Thread takeThread(std::string_view& stack)
    {
        const auto first = stack.substr(0, stack.find(';'));
        const auto tid = first.rfind("tid=");
        const bool isThread = first.starts_with('[') && first.ends_with(']') && tid != npos;
        if (isThread)
            stack.remove_prefix(std::min(first.size() + 1, stack.size()));
        if (const auto known = m_threads.find(first); known != m_threads.end())
            return known->second;

        std::string name(first);
        if (isThread)
            name = fromModifiedUtf8(tid > 1 ? trimmed(first.substr(1, tid - 1)) : first);
        else // Stacks that were collapsed from perf's text start with the thread's name, with no blanks.
            std::ranges::replace(name, '_', ' ');
        const Thread thread{m_builder.thread(isThread ? name : "all threads"), whereOfThread(name)};
        return m_threads.emplace(first, thread).first->second;
    }

    void take(CollapsedLine line)
    {
        if (line.count > UINT32_MAX) {
            throw InputError(fmt::format("{} has a count of {}, which is no number of samples. Write it without "
                                         "async-profiler's --total.",
                                         m_reading.input.name, line.count));
        }
        if (line.count == 0)
            return;
        const Thread thread = takeThread(line.stack);
        if (m_endsInClasses)
            line.stack = line.stack.substr(0, line.stack.rfind(';'));
        m_frames.clear();
        for (std::string_view rest = line.stack; !rest.empty();) {
            const auto frame = rest.substr(0, rest.find(';'));
            rest.remove_prefix(std::min(frame.size() + 1, rest.size()));
            if (!frame.empty())
                m_frames.push_back(frameOf(frame));
        }
        Spot spot = m_stacks.spotOf(m_frames);
        if (spot.where == Where::Other)
            spot.where = thread.whereWithoutJava;
        m_builder.info().hasAllThreads |= !isOnJavaThread(spot.where);
        m_builder.add(
            Sample{.thread = thread.id, .spot = m_builder.spot(spot), .count = static_cast<std::uint32_t>(line.count)});
    }

    const ProfileReading& m_reading;
    ProfileBuilder& m_builder;
    const bool m_marksTiers;
    const bool m_endsInClasses;
    NamedStacks m_stacks;
    MapByText<NamedFrame> m_known;
    MapByText<Thread> m_threads; // by a stack's first frame
    std::vector<NamedFrame> m_frames;
};

} // namespace

bool isCollapsedLine(std::string_view line)
{
    return splitCollapsedLine(line).has_value();
}

void readCollapsedProfile(const ProfileReading& reading)
{
    CollapsedReader(reading, reading.input.file->read(0, 16 * HeadBytes)).read();
}

} // namespace jitlens
