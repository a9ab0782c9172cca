#include "model/reports/story.h"

#include "model/analysis/annotation.h"
#include "model/analysis/compilation_text.h"
#include "model/instrument/site_groups.h"
#include "model/text/wording.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <map>

namespace jitlens {
namespace {

struct Step
{
    enum class Kind : std::uint8_t { Queued, Failed, Installed, Trap, Retired, Forced, GivenUp };

    Millis time = NoTime;
    Kind kind{};
    const Compilation* compilation = nullptr;
    SiteGroup traps;
    const GivenUp* givenUp = nullptr;

    MethodId method() const { return compilation ? compilation->method : givenUp->method; }
};

constexpr std::array<std::string_view, 7> StepNames{"queued",  "failed",     "compiled", "deoptimised",
                                                    "retired", "forced out", "given up"};

std::set<MethodId> inlinedInto(const Compilation& code)
{
    std::set<MethodId> methods;
    for (const Frame& frame : code.decisions.frames) {
        if (frame.inlined)
            methods.insert(frame.method);
    }
    return methods;
}

std::string namesOnlyIn(const JitLog& log, const std::set<MethodId>& these, const std::set<MethodId>& others)
{
    constexpr std::size_t mostNamed = 3;
    std::vector<std::string> names;
    for (const MethodId method : these) {
        if (!others.contains(method))
            names.push_back(log.name(method).brief());
    }
    return someOf(names, mostNamed);
}

std::string siteText(const JitLog& log, const EventView& event)
{
    auto sites = event.path();
    sites.push_back(event.site());
    return pathText(log, sites);
}

bool plantsTrapAt(const Compilation& code, const EventView& fired)
{
    return std::ranges::any_of(code.decisions.events, [&](const Event& event) {
        return event.kind == EventKind::Trap && event.isFinal() && event.reason == fired.event->reason
               && EventView{&code, &event}.site() == fired.site();
    });
}

std::string changesText(const JitLog& log, const Compilation& before, const Compilation& after)
{
    std::vector<std::string> changes;
    if (const auto deopts = log.deoptsOf(log.idOf(before)); !deopts.empty()) {
        if (const EventView fired{&before, &deopts.back()->event, deopts.back()}; plantsTrapAt(before, fired))
            changes.push_back(fmt::format("the trap at {} is {}", pathText(log, {fired.site()}),
                                          plantsTrapAt(after, fired) ? "planted again" : "gone"));
    }
    const auto was = inlinedInto(before);
    const auto is = inlinedInto(after);
    if (const auto gained = namesOnlyIn(log, is, was); !gained.empty())
        changes.push_back("now inlines " + gained);
    if (const auto lost = namesOnlyIn(log, was, is); !lost.empty())
        changes.push_back("no longer inlines " + lost);
    return changes.empty() ? fmt::format("inlines the same as #{}", before.compileId)
                           : fmt::format("since #{}: {}", before.compileId, fmt::join(changes, "; "));
}

std::string installedText(const JitLog& log, const Compilation& code)
{
    std::vector<std::string> parts;
    if (code.nativeBytes > 0)
        parts.push_back(counted(code.nativeBytes, "byte")
                        + (code.duration() > 0 ? fmt::format(" in {} ms", grouped(code.duration())) : ""));
    const auto previous = log.ranking().previous(log.idOf(code));
    const Compilation* before = previous ? &log.compilation(*previous) : nullptr;
    if (code.isOfAnotherClass) {
        parts.emplace_back("a different class of this name, from another class loader");
    } else if (log.hasNamesakes(log.method(code.method).holder)) {
        if (before)
            parts.emplace_back("one of several classes of this name");
    } else if (before && before->tellsAllInlining() && code.tellsAllInlining()) {
        parts.push_back(changesText(log, *before, code));
    }
    return fmt::format("{}", fmt::join(parts, " · "));
}

std::string trapsText(const JitLog& log, const SiteGroup& traps)
{
    const EventView& last = traps.hottest;
    const auto text = fmt::format("{} met {}", siteText(log, last), annotate(log, last).detail);
    if (last.deopt->followsLoss)
        return fmt::format("{} · in {} that still ran the lost code", text, counted(traps.copies, "more frame"));
    return traps.copies > 1 ? fmt::format("{} · {} times until {}", text, grouped(traps.copies), seconds(traps.last))
                            : text;
}

std::string detailOf(const JitLog& log, const Step& step)
{
    switch (step.kind) {
    case Step::Kind::Queued:
        if (step.compilation->isGuest())
            return {};
        return "after " + counted(step.compilation->invocations, "call")
               + (step.compilation->backedges > 0 ? " and " + counted(step.compilation->backedges, "loop iteration")
                                                  : "");
    case Step::Kind::Failed:
        return std::string(log.text(step.compilation->failure));
    case Step::Kind::Installed:
        return installedText(log, *step.compilation);
    case Step::Kind::Trap:
        return trapsText(log, step.traps);
    case Step::Kind::Forced:
        return fmt::format("{}: {}", counted(step.traps.copies, "frame"), annotate(log, step.traps.hottest).detail);
    case Step::Kind::Retired:
        return whyRetired(log, *step.compilation);
    default:
        return std::string(log.text(step.givenUp->reason));
    }
}

void addSteps(std::vector<Step>& steps, const JitLog& log, const Compilation& code)
{
    if (code.queued != NoTime)
        steps.push_back({code.queued, Step::Kind::Queued, &code});
    if (code.outcome == Outcome::Succeeded || code.outcome == Outcome::Failed)
        steps.push_back(
            {code.time(), code.outcome == Outcome::Failed ? Step::Kind::Failed : Step::Kind::Installed, &code});
    SiteGroups traps;
    for (const Deopt* deopt : log.deoptsOf(log.idOf(code)))
        traps.add(log.view(*deopt), variantOf(deopt->event.reason, deopt->followsLoss));
    for (const SiteGroup& group : traps.groups())
        steps.push_back({group.first, Step::Kind::Trap, &code, group});
    if (code.isRetired)
        steps.push_back({code.retired, Step::Kind::Retired, &code});
    std::map<Cause, SiteGroup> forced;
    for (const Deopt* deopt : log.forcedDeoptsOf(log.idOf(code)))
        forced[deopt->event.cause].add(log.view(*deopt));
    for (const auto& [cause, group] : forced)
        steps.push_back({group.first, Step::Kind::Forced, &code, group});
}

} // namespace

Table storyOf(const JitLog& log, const std::vector<MethodId>& methods)
{
    std::vector<Step> steps;
    for (const MethodId method : methods) {
        const auto start = std::ssize(steps);
        for (const CompilationId id : log.compilationsOf(method))
            addSteps(steps, log, log.compilation(id));
        for (const GivenUp* each : log.givenUpOn(method))
            steps.push_back({.time = each->time, .kind = Step::Kind::GivenUp, .givenUp = each});
        std::stable_sort(steps.begin() + start, steps.end(),
                         [](const Step& left, const Step& right) { return left.time < right.time; });
    }
    TableOf table(std::move(steps));
    if (methods.size() != 1)
        table.column("method", "Method", [&log](const Step& step) { return log.name(step.method()); });
    return table.column(
                    "time", "Time", [](const Step& step) { return known(step.time); }, Unit::Time)
        .column("compilation", "Compilation",
                [](const Step& step) { return step.compilation ? compilationLabel(*step.compilation) : ""; })
        .column("step", "Step", [](const Step& step) { return StepNames[toIndex(step.kind)]; })
        .column("detail", "Detail", [&log](const Step& step) { return detailOf(log, step); })
        .locate([&log](const Step& step) {
            if (step.traps.copies > 0)
                return locationOf(log, step.traps.hottest);
            return step.compilation ? locationOf(log, *step.compilation) : Location{log.name(step.method())};
        })
        .table();
}

} // namespace jitlens
