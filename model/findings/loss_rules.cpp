#include "model/findings/loss_rules.h"

#include "model/analysis/compilation_text.h"
#include "model/text/wording.h"

#include <fmt/format.h>

#include <map>

namespace jitlens {
namespace {

using LostCode = std::vector<const Compilation*>;

std::string whenLost(const LostCode& lost)
{
    if (lost.front()->retired == NoTime || lost.back()->retired == NoTime)
        return {};
    return fmt::format(", from {} to {}", seconds(lost.front()->retired), seconds(lost.back()->retired));
}

struct CauseOfLoss
{
    std::string words;
    int losses = 0;
};

// With no losses unless the trace names one.
CauseOfLoss commonestCauseOfLoss(const JitLog& log, const LostCode& lost)
{
    std::map<std::string, int> causes;
    for (const Compilation* code : lost) {
        const auto deopts = log.deoptsOf(log.idOf(*code));
        const StringId place =
            deopts.empty() ? StringId::Empty : std::get<TrapDetail>(deopts.back()->event.detail).place;
        if (code->retireCause == RetireCause::Invalidated && code->retireReason != StringId::Empty)
            ++causes[fmt::format("the assumption \"{}\" broke", log.text(code->retireReason))];
        else if (place != StringId::Empty)
            ++causes[fmt::format("it went to the interpreter at {}", log.text(place))];
    }
    const auto commonest = std::ranges::max_element(causes, {}, [](const auto& each) { return each.second; });
    return causes.empty() ? CauseOfLoss() : CauseOfLoss{commonest->first, commonest->second};
}

Wording wordingOfGuestLosses(const JitLog& log, const LostCode& lost)
{
    // Fewer are common while a function meets its cases one by one.
    constexpr std::size_t lossesOfALoop = 15;
    const CauseOfLoss cause = commonestCauseOfLoss(log, lost);
    const auto often = cause.losses == std::ssize(lost) ? "Each time"
                       : cause.losses == 1              ? "Once"
                                                        : counted(cause.losses, "time");
    return {
        .title = log.name(lost.front()->method).brief()
                 + (lost.size() >= lossesOfALoop ? " is in a deoptimisation loop" : " keeps losing its compiled code"),
        .evidence = fmt::format("Its compiled code was lost {} in a row{}. {}{}", counted(std::ssize(lost), "time"),
                                whenLost(lost), cause.losses == 0 ? "" : fmt::format("{}, {}. ", often, cause.words),
                                codeThatRanText(log, lost.front()->method)),
        .advice = fmt::format("Either it keeps meeting new cases, which ends with the warm-up, or something that "
                              "it takes for a constant keeps changing, such as a type or a global. Keep that "
                              "stable.{}",
                              cause.losses > 0 ? "" : " To see where, run with --engine.TraceTransferToInterpreter.")};
}

Wording wordingOfPrintedLosses(const JitLog& log, const LostCode& lost)
{
    return {.title = log.name(lost.front()->method).brief() + " keeps losing its compiled code",
            .evidence =
                fmt::format("Its tier 4 code was retired {} in a row{}. No code replaces that, so it was most likely "
                            "deoptimised each time.",
                            counted(std::ssize(lost), "time"), whenLost(lost)),
            .advice = "The text does not say where or why. Run the program with \"jitlens record\", whose log does."};
}

} // namespace

Diagnoses repeatedLosses(RunPart& part)
{
    const JitLog& log = part.log();
    std::map<Site, LostCode> byEntry;
    for (const Compilation* code : part.compilations()) {
        const RetireCause cause = code->retireCause;
        if (cause != RetireCause::Deoptimised && cause != RetireCause::Invalidated
            && (!code->isGuest() || cause != RetireCause::Trap))
            continue;
        // Splits of one function lose their code side by side, which is no loop.
        LostCode& lost = byEntry[{code->method, code->osrBci}];
        if (lost.empty() || code->time() == NoTime || code->time() >= lost.back()->retired)
            lost.push_back(code);
    }
    Diagnoses found;
    for (const auto& [entry, lost] : byEntry) {
        const bool isReported = !found.empty() && found.back().method == entry.method;
        if (isReported
            || std::ssize(lost) < (isJdkClass(log.name(entry.method).holder) ? ManyLossesInTheJdk : ManyLosses))
            continue;
        found.push_back(
            {.method = entry.method,
             .evidence = {lost.back(), std::ssize(lost)},
             .wording = lost.front()->isGuest() ? wordingOfGuestLosses(log, lost) : wordingOfPrintedLosses(log, lost),
             .footprint = slowCodeOf(log.name(entry.method), lost.front()->retired)});
    }
    return found;
}

} // namespace jitlens
