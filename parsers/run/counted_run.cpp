#include "parsers/run/counted_run.h"

#include "model/base/input_error.h"
#include "model/log/counting.h"
#include "model/text/wording.h"
#include "parsers/agent/agent_link.h"
#include "parsers/counts/counter_reader.h"

#include <fmt/format.h>

namespace jitlens {
namespace {

constexpr auto WhyNoCounters =
    "The JVM prints its counters as it exits, and this one still runs, was killed or crashed, "
    "or its log is cut off. End it with SIGTERM or Ctrl+C, not SIGKILL.";

std::optional<std::map<MethodName, ExitsByBci>> exitsSeenBy(const AgentSource* source)
{
    const auto* link = dynamic_cast<const AgentLink*>(source);
    const AgentFile* agent = link ? link->file() : nullptr;
    if (!agent || !agent->exits)
        return std::nullopt;
    // No run throws that often, and sums of such numbers cannot overflow.
    const auto bounded = [](std::uint64_t count) {
        return static_cast<std::int64_t>(std::min<std::uint64_t>(count, 1ULL << 40));
    };
    std::map<MethodName, ExitsByBci> byMethod;
    for (const AgentExits& each : *agent->exits) {
        const auto method = agent->nameOf(each.method);
        if (!method)
            return std::nullopt;
        Exits& exits = byMethod[*method][each.bci];
        exits.left += bounded(each.left);
        exits.mayHaveLeft += bounded(each.mayHaveLeft);
        exits.caught += bounded(each.caught);
        exits.overflows += bounded(each.overflows);
    }
    return byMethod;
}

std::vector<Notice> doubtsAbout(const RunCounts& counts, const VmInfo& vm)
{
    std::vector<Notice> doubts;
    if (!counts.watchedExceptions()) {
        doubts.push_back({Notice::Kind::Doubt,
                          "The counted run has no record of its exceptions, which the agent keeps in the "
                          "recording's .jitlens folder. So many counts are only bounds."});
    }
    if (vm.feature() < FirstJdkThatCountsInC1 && skipsTrivialMethods(vm)) {
        doubts.push_back(
            {Notice::Kind::Doubt,
             fmt::format(
                 "With these flags, JDK {} leaves each method's first call uncounted, so most counts are only bounds. "
                 "Set JAVA_HOME to that JDK, and record again.",
                 vm.feature())});
    }
    return doubts;
}

} // namespace

Run::Inputs withCountsRead(Run::Inputs inputs, std::shared_ptr<const InputFile> log, const ReadOptions& options)
{
    const VmInfo& vm = inputs.log->vm();
    auto methods =
        inputs.isLive ? std::nullopt : readCounters({.file = std::move(log), .name = inputs.path}, vm, options);
    if (!methods) {
        inputs.countNotices = {{Notice::Kind::Doubt, fmt::format("This counted run has no counts. {}", WhyNoCounters)}};
        return inputs;
    }
    inputs.counts = std::make_shared<const RunCounts>(RunCounters{std::move(*methods), exitsSeenBy(inputs.agent.get())},
                                                      inputs.log, inputs.classes);
    inputs.countNotices = doubtsAbout(*inputs.counts, vm);
    inputs.countNotices.push_back({Notice::Kind::Info, std::string(CountedRunHasNoC2)});
    return inputs;
}

Run::Inputs withCountsFrom(Run::Inputs inputs, const Run& counted)
{
    const VmInfo& vm = counted.log().vm();
    if (!isCountedRun(vm)) {
        throw InputError(fmt::format(
            "{} is not a counted run. Make one with \"jitlens record --count\", on JDK 11 or later.", counted.path()));
    }
    if (!counted.counts())
        throw InputError(fmt::format("{} has no counts. {}", counted.path(), WhyNoCounters));
    inputs.counts = counted.inputs().counts;
    inputs.countsPath = counted.path();
    inputs.countNotices = doubtsAbout(*inputs.counts, vm);
    if (const auto& own = inputs.log->vm().command; !own.empty() && own != vm.command) {
        constexpr std::size_t longestCommand = 120;
        inputs.countNotices.push_back(
            {Notice::Kind::Doubt,
             fmt::format(
                 "The counts are of \"{}\", and this log is of \"{}\". They hold here only if both did the same work.",
                 shortened(vm.command, longestCommand), shortened(own, longestCommand))});
    }
    return inputs;
}

} // namespace jitlens
