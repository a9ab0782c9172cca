#include "parsers/profile/perf_text.h"

#include "model/base/npos.h"

#include <charconv>

namespace jitlens {
namespace {

template <typename Number>
bool readPerfNumber(std::string_view digits, Number& number, int base = 10)
{
    const auto [end, error] = std::from_chars(digits.data(), digits.data() + digits.size(), number, base);
    return error == std::errc() && end == digits.data() + digits.size();
}

std::string_view withoutLeadingBlanks(std::string_view text)
{
    std::size_t start = 0;
    while (start < text.size() && (text[start] == ' ' || text[start] == '\t'))
        ++start;
    return text.substr(start);
}

std::string_view withoutTrailingBlanks(std::string_view text)
{
    return text.substr(0, text.find_last_not_of(' ') + 1);
}

std::string_view takeFirstWord(std::string_view& text)
{
    text = withoutLeadingBlanks(text);
    const auto word = text.substr(0, text.find(' '));
    text.remove_prefix(word.size());
    return word;
}

std::string_view takeLastWord(std::string_view& text)
{
    text = withoutTrailingBlanks(text);
    const auto word = text.substr(text.rfind(' ') + 1);
    text.remove_suffix(word.size());
    return word;
}

// "12476.504246", with six or nine decimals.
std::optional<std::int64_t> microsecondsOfPerfTime(std::string_view text)
{
    constexpr std::size_t decimals = 6;
    const auto dot = text.find('.');
    std::uint32_t seconds = 0;
    std::uint32_t fraction = 0;
    if (dot == npos || text.size() - dot <= decimals || !readPerfNumber(text.substr(0, dot), seconds)
        || !readPerfNumber(text.substr(dot + 1, decimals), fraction))
        return std::nullopt;
    return std::int64_t{seconds} * 1'000'000 + fraction;
}

// "cpu_core/cycles/u:" and "cycles:ppp:" give "cycles". A tracepoint, "sched:sched_switch:", keeps both its parts.
std::string_view plainPerfEvent(std::string_view event)
{
    event.remove_suffix(1);
    if (const auto slash = event.find('/'); slash != npos) {
        const auto inner = event.substr(slash + 1, event.find('/', slash + 1) - slash - 1);
        const bool isUnit = event.starts_with("cpu/") || event.starts_with("cpu_") || event.starts_with("armv");
        return isUnit ? inner.substr(0, inner.find_first_of(",:")) : event.substr(0, slash);
    }
    const auto colon = event.rfind(':');
    const bool endsInModifiers = colon != npos && event.find_first_not_of("ukhpPGHIS", colon + 1) == npos;
    return endsInModifiers ? event.substr(0, colon) : event;
}

// What stands before the time.
bool readPerfThread(std::string_view text, PerfHeading& heading)
{
    auto ids = takeLastWord(text);
    if (ids.starts_with('['))
        ids = takeLastWord(text);
    const auto slash = ids.find('/');
    heading.threadName = withoutLeadingBlanks(withoutTrailingBlanks(text));
    return readPerfNumber(ids.substr(slash + 1), heading.thread)
           && (slash == npos || readPerfNumber(ids.substr(0, slash), heading.process));
}

// What stands after it.
void readPerfEvent(std::string_view text, PerfHeading& heading)
{
    auto rest = text;
    auto word = takeFirstWord(rest);
    if (std::uint64_t period = 0; readPerfNumber(word, period)) {
        const auto afterPeriod = rest;
        word = takeFirstWord(rest);
        // Otherwise the number is an address.
        if (std::uint64_t address = 0; word.empty() || word.ends_with(':') || readPerfNumber(word, address, 16)) {
            heading.period = period;
            text = afterPeriod;
        }
    }
    if (word.ends_with(':'))
        heading.event = plainPerfEvent(word);
    heading.frame = withoutLeadingBlanks(word.ends_with(':') ? rest : text);
}

// "# reference time: 2026-12-27 13:14:54.066272 = 1798377294.066272 (TOD) = 12476.432229083 (monotonic)"
std::optional<std::int64_t> clockOffsetInPerfHeader(std::string_view line)
{
    constexpr std::string_view middle = " (TOD) = ";
    const auto at = line.find(middle);
    if (!line.starts_with("# reference time:") || at == npos)
        return std::nullopt;
    auto before = line.substr(0, at);
    auto after = line.substr(at + middle.size());
    const auto wallClock = microsecondsOfPerfTime(takeLastWord(before));
    const auto perfClock = microsecondsOfPerfTime(takeFirstWord(after));
    return wallClock && perfClock ? std::optional(*wallClock - *perfClock) : std::nullopt;
}

} // namespace

std::int64_t PerfFrame::generatingProcess() const
{
    // "perf inject --jit" makes a library of each method.
    const auto name = file.ends_with(".map") || file.ends_with(".so") ? file.substr(file.rfind('/') + 1) : "";
    std::int64_t process = 0;
    if (name.starts_with("perf-") || name.starts_with("jitted-"))
        std::from_chars(name.data() + name.find('-') + 1, name.data() + name.size(), process);
    return process;
}

std::optional<PerfHeading> readPerfHeading(std::string_view line)
{
    // A thread's name can hold anything, but is short.
    constexpr std::size_t latestTime = 100;
    for (auto colon = line.find(':'); colon < latestTime; colon = line.find(':', colon + 1)) {
        auto before = line.substr(0, colon);
        const auto time = microsecondsOfPerfTime(takeLastWord(before));
        PerfHeading heading;
        if (time && readPerfThread(before, heading)) {
            heading.microseconds = *time;
            readPerfEvent(line.substr(colon + 1), heading);
            return heading;
        }
    }
    return std::nullopt;
}

std::optional<PerfFrame> readPerfFrame(std::string_view line)
{
    PerfFrame frame;
    if (!readPerfNumber(takeFirstWord(line), frame.address, 16))
        return std::nullopt;
    if (constexpr std::string_view deleted = " (deleted))"; line.ends_with(deleted))
        line.remove_suffix(deleted.size() - 1);
    if (const auto open = line.rfind(" ("); open != npos && (line.ends_with(')') || line.ends_with(' '))) {
        frame.file = line.substr(open + 2, line.size() - open - 3);
        line = line.substr(0, open);
    }
    line = withoutLeadingBlanks(line.substr(0, line.rfind("+0x")));
    if (line != "[unknown]")
        frame.symbol = line;
    return frame;
}

PerfTextFacts readPerfText(LineReader lines, const PerfListener& listener)
{
    PerfTextFacts facts;
    bool isInSample = false;
    bool isInChain = false;
    const auto endSample = [&] {
        if (isInSample)
            listener.sampleEnds();
        isInSample = isInChain = false;
    };
    while (const auto line = lines.next()) {
        if (lines.isCutOff()) {
            facts.isCutOff = true;
            break;
        }
        if (line->empty()) {
            endSample();
        } else if (line->starts_with('\t')) {
            const auto frame = isInSample ? readPerfFrame(*line) : std::nullopt;
            if (frame)
                listener.frame(*frame);
            facts.badLines += frame ? 0 : 1;
            isInChain = isInSample;
        } else if (line->starts_with('#')) {
            if (const auto offset = clockOffsetInPerfHeader(*line))
                facts.clockOffset = offset;
        } else if (const auto heading = readPerfHeading(*line)) {
            endSample();
            // Such as a thread's start, or a mapping.
            if (heading->event.starts_with("PERF_RECORD_") || heading->frame.starts_with("PERF_RECORD_"))
                continue;
            isInSample = true;
            listener.sampleStarts(*heading);
            if (const auto frame = readPerfFrame(heading->frame))
                listener.frame(*frame);
            else
                isInChain = heading->frame.empty();
        } else {
            endSample();
            ++facts.badLines;
        }
    }
    // An empty line ends each call chain.
    facts.isCutOff |= isInChain;
    if (!isInChain)
        endSample();
    return facts;
}

} // namespace jitlens
