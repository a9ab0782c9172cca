#include "parsers/jits/printed_columns.h"

#include "model/base/npos.h"
#include "parsers/log/line_reader.h"
#include "parsers/log/printed_line.h"

#include <map>
#include <ranges>

namespace jitlens {
namespace {

bool isVerdictStep(const PrintedStep& step)
{
    return step.kind == PrintedStep::Kind::Verdict;
}

template <typename Key>
Key commonestKey(const std::map<Key, int>& counts)
{
    return std::ranges::max_element(counts, {}, [](const auto& each) { return each.second; })->first;
}

// The columns depend on the flags, and an excerpt can be indented anyhow.
int columnOfRootCalls(std::span<const PrintedStep> steps)
{
    std::map<int, int> all;
    std::map<int, int> afterStarts;
    for (std::size_t i = 0; i < steps.size(); ++i) {
        if (!isVerdictStep(steps[i]))
            continue;
        ++all[steps[i].depth];
        if (i > 0 && steps[i - 1].kind == PrintedStep::Kind::Start)
            ++afterStarts[steps[i].depth];
    }
    if (!afterStarts.empty())
        return commonestKey(afterStarts);
    // In a long text, a broken line has the least column.
    constexpr int columnWithoutTiers = 28;
    constexpr std::int64_t longText = 100;
    for (const int column : {columnWithoutTiers, columnWithoutTiers + 2}) {
        if (std::ssize(steps) > longText && all.contains(column) && all[column] > std::ssize(steps) / 20)
            return column;
    }
    return all.empty() ? 0 : all.begin()->first;
}

// A selection with the mouse often starts at the first @.
void restoreFirstColumn(std::span<PrintedStep> steps)
{
    const auto next = std::ranges::find_if(steps.subspan(1), isVerdictStep);
    if (next == steps.end() || next->depth <= 2)
        return;
    const int root = columnOfRootCalls(steps.subspan(1));
    const bool isParentOfNext = steps.front().verdict == EventKind::InlineSuccess && next->depth == root + 2;
    steps.front().depth = isParentOfNext ? root : INT32_MAX;
}

// Only those before a compilation's first inlined call are surely its own.
void doubtFlatDepths(std::span<PrintedStep> steps)
{
    bool mayBeNested = true;
    for (PrintedStep& step : steps) {
        if (step.kind == PrintedStep::Kind::Start) {
            mayBeNested = false;
        } else if (isVerdictStep(step)) {
            step.depth = mayBeNested ? Unknown : 0;
            mayBeNested = mayBeNested || step.verdict != EventKind::InlineFail;
        }
    }
}

} // namespace

std::size_t widthOfCommonPrefix(const LogInput& input)
{
    constexpr int enoughLines = 50;
    std::map<std::size_t, int> widths;
    LineReader lines(input, [](std::uint64_t) {});
    for (int seen = 0; seen < enoughLines;) {
        const auto line = lines.next();
        if (!line)
            break;
        if (const auto width = widthBeforeVerdict(line->substr(endOfDecorations(*line))); width != npos) {
            ++widths[width];
            ++seen;
        }
    }
    return widths.empty() ? 0 : commonestKey(widths);
}

std::string withTabsExpanded(std::string_view line)
{
    constexpr std::size_t tabWidth = 8;
    std::string expanded;
    for (const char each : line)
        expanded.append(each == '\t' ? tabWidth - expanded.size() % tabWidth : 1, each == '\t' ? ' ' : each);
    return expanded;
}

bool turnColumnsIntoDepths(std::span<PrintedStep> steps)
{
    auto verdicts = steps | std::views::filter(isVerdictStep);
    const auto canHaveCalls = [](const PrintedStep& each) { return each.verdict != EventKind::InlineFail; };
    const auto isAtMargin = [](const PrintedStep& each) { return each.isAtMargin; };
    if (std::ranges::distance(verdicts) > 1 && std::ranges::all_of(verdicts, isAtMargin)
        && std::ranges::any_of(verdicts, canHaveCalls)) {
        doubtFlatDepths(steps);
        return false;
    }
    if (!steps.empty() && isVerdictStep(steps.front()) && steps.front().isAtMargin)
        restoreFirstColumn(steps);
    const int root = columnOfRootCalls(steps);
    for (PrintedStep& step : verdicts) {
        const bool fits = step.depth >= root && step.depth != INT32_MAX && (step.depth - root) % 2 == 0;
        step.depth = fits ? (step.depth - root) / 2 : Unknown;
    }
    return true;
}

} // namespace jitlens
