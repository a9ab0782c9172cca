#include "views/export/log_output.h"

#include "model/analysis/compilation_text.h"
#include "model/analysis/log_summary.h"
#include "model/log/guest_names.h"
#include "model/log/method_history.h"
#include "model/log/synthetic_names.h"
#include "model/text/wording.h"
#include "views/export/csv_output.h"

#include <fmt/ostream.h>

namespace jitlens {
namespace {

using namespace std::string_view_literals;

// A JFR file's counts are not the run's, so they have none of its names, but for the traps that it was told to record.
Json excerptToJson(const JitLog& log)
{
    Json json{{"jvm", toJson(log.vm())}};
    if (!log.compilations().empty())
        json["recorded_compilations"] = log.compilations().size();
    if (log.format().tellsDeopts)
        json["deopts"] = log.deopts().size();
    return json;
}

void clearWhatTextCannotTell(Json& summary, const LogFormat& format)
{
    const auto clearUnless = [](bool isTold, Json& object, std::initializer_list<const char*> keys) {
        for (const char* key : isTold ? std::initializer_list<const char*>() : keys)
            object[key] = nullptr;
    };
    clearUnless(false, summary, {"tasks", "unfinished_tasks", "forced_deopts"});
    clearUnless(!format.textLacksCompilations, summary, {"nmethods", "failed_tasks", "compiled_methods"});
    clearUnless(!format.textLacksFailures, summary, {"failed_tasks"});
    clearUnless(format.tellsDeopts, summary, {"deopts"});
    clearUnless(format.tellsLosses(), summary, {"deoptimisations"});
    for (auto& [kind, count] : summary["events"].items()) {
        const bool isOfInlining = kind.starts_with("inline_") || (kind == "intrinsic" && format.isHotSpotText());
        if (count == 0 && !(isOfInlining && format.textHasInlining) && !(kind == "deopt" && format.tellsDeopts))
            count = nullptr;
    }
}

// The profile's, which need not be the agent's.
std::optional<std::int64_t> samplesInSummary(const AgentSummary& agent, const Profile* profile)
{
    if (!profile || profile->samples().empty())
        return agent.samples;
    std::int64_t samples = 0;
    for (const Sample& sample : profile->samples())
        samples += sample.count;
    return samples;
}

std::optional<std::int64_t> allocationsInSummary(const AgentSummary& agent, const Profile* profile)
{
    if (!profile || profile->allocations().empty())
        return agent.allocationSamples;
    return std::ssize(profile->allocations());
}

Json toJson(const JitLog& log, const LogSummary& summary, const AgentSummary& agent, const Profile* profile)
{
    Json events = Json::object();
    for (std::size_t kind = 0; kind < summary.events.size(); ++kind)
        events[std::string(EventKindNames[kind])] = summary.events[kind];
    Json json{{"jvm", toJson(log.vm())},
              {"nmethods", summary.nmethods},
              {"tasks", summary.tasks},
              {"failed_tasks", summary.failedTasks},
              {"unfinished_tasks", summary.unfinishedTasks},
              {"compiled_methods", summary.compiledMethods},
              {"deopts", log.deopts().size()},
              {"forced_deopts", log.forcedDeopts().size()},
              {"deoptimisations", summary.deoptimisations},
              {"events", events},
              {"overruled", summary.overruled},
              {"unplaced", summary.unplaced}};
    if (log.format().isOnlyCode) {
        for (const char* unknown : {"tasks", "failed_tasks", "unfinished_tasks", "deopts", "forced_deopts",
                                    "deoptimisations", "overruled", "unplaced"})
            json.erase(unknown);
        json["events"] = {{"inline_success", summary.events[toIndex(EventKind::InlineSuccess)]}};
    }
    if (log.format().isText())
        clearWhatTextCannotTell(json, log.format());
    if (log.format().isExcerpt)
        json = excerptToJson(log);
    if (!agent.path.empty())
        json["agent_file"] = agent.path;
    if (const auto samples = samplesInSummary(agent, profile))
        json["samples"] = *samples;
    if (const auto allocations = allocationsInSummary(agent, profile))
        json["allocation_samples"] = *allocations;
    json["warnings"] = log.warnings();
    for (const auto& warning : agent.warnings)
        json["warnings"].push_back(warning);
    if (profile) {
        const ProfileInfo& info = profile->info();
        json["profile"] = {{"file", info.path}, {"format", info.format}, {"notes", info.notes}};
        if (!info.event.empty())
            json["profile"]["event"] = info.event;
        for (const auto& warning : info.warnings)
            json["warnings"].push_back(warning);
    }
    return json;
}

void writeTextSummary(std::ostream& out, const JitLog& log, const LogSummary& summary, const AgentSummary& agent,
                      const Profile* profile)
{
    const bool tellsTasks = !log.format().isOnlyCode && !log.format().isText();
    const auto field = [&](std::string_view label, const std::string& value) {
        if (value.find_first_not_of(' ') != std::string::npos)
            fmt::print(out, "{:<11}{}\n", label, printable(value));
    };
    const auto count = [&](std::string_view label, std::int64_t number, bool evenIfZero = false) {
        if (number > 0 || evenIfZero)
            fmt::print(out, "{:>11}  {}\n", grouped(number), label);
    };
    field("JVM", log.vm().name + ' ' + log.vm().javaVersion);
    field("Arguments", log.vm().arguments);
    field("Command", log.vm().command);
    field("Agent", agent.path);
    const ProfileInfo info = profile ? profile->info() : ProfileInfo();
    field("Profile", info.format == "agent" ? "" : info.path);
    field("Last event", log.endTime() == 0 ? "" : seconds(log.endTime()));

    if (log.format().isExcerpt) {
        if (!log.compilations().empty())
            out << "\nIn the file\n";
        count("compilations", std::ssize(log.compilations()));
        count("calls inlined", summary.events[toIndex(EventKind::InlineSuccess)]);
        count("calls refused", summary.events[toIndex(EventKind::InlineFail)]);
        count("traps fired", std::ssize(log.deopts()));
    } else {
        if (!log.format().textLacksCompilations) {
            out << "\nCompilations\n";
            count("methods compiled", summary.compiledMethods, true);
            count("nmethods installed", summary.nmethods, true);
            for (std::size_t i = toIndex(Compiler::None) + 1; i < Compilers.size(); ++i)
                count(fmt::format("  by {}", Compilers[i].label),
                      summary.nmethodsByCompiler[i] - (i == toIndex(Compiler::Jvmci) ? summary.guestNmethods : 0));
            count("  by Truffle", summary.guestNmethods);
            count("  as native wrappers", summary.nmethodsByCompiler[toIndex(Compiler::None)]);
            count("tasks finished", summary.tasks, tellsTasks);
            count(tellsTasks ? "  failed or dropped" : "failed or dropped", summary.failedTasks);
            count("tasks unfinished, cut off or damaged", summary.unfinishedTasks);
        }
        if (log.format().tellsLosses())
            count(log.format().isText() ? "deoptimisations, as far as it shows" : "deoptimisations",
                  summary.deoptimisations, log.format().tellsDeopts);

        if (tellsTasks || summary.unplaced > 0
            || std::ranges::any_of(summary.events, [](std::int64_t each) { return each > 0; }))
            out << "\nEvents\n";
        for (std::size_t kind = 0; kind < summary.events.size(); ++kind)
            count(EventKindNames[kind], summary.events[kind], tellsTasks && kind <= toIndex(EventKind::InlineFail));
        count("more were overruled", summary.overruled);
        count("more have no certain site, and are left out", summary.unplaced);
    }

    const auto samples = samplesInSummary(agent, profile);
    const auto allocations = allocationsInSummary(agent, profile);
    if (samples || allocations)
        out << "\nSamples\n";
    count("samples of " + (info.event.empty() ? "CPU time" : printable(info.event)), samples.value_or(0),
          samples.has_value());
    count("more found no room, and were lost", !profile || info.format == "agent" ? agent.lostSamples : 0);
    count("samples of allocations", allocations.value_or(0));
    // Those of a profile from elsewhere go to standard error with every command.
    for (const std::string& note : info.format == "agent" ? info.notes : std::vector<std::string>())
        out << printable(note) << '\n';
}

Json toJson(const Run& run, MethodId method)
{
    const JitLog& log = run.log();
    const auto history = historyOf(log, method);
    Json json{{"method", log.name(method).exact()}, {"bytes", log.method(method).bytes}};
    if (history.best) {
        const Compilation& best = log.compilation(*history.best);
        addCompilation(json, best);
    }
    json["compilations"] = history.compilations;
    json["inlined"] = history.inlinedCopies;
    if (log.format().isExcerpt) {
        for (const char* unknown : {"bytes", "compilations", "inlined"})
            json.erase(unknown);
        json["seen_inlined"] = history.wasSampledInlined || history.inlinedCopies > 0;
    }
    if (log.format().tellsDeopts || log.format().isText()) {
        json["deopts"] = log.format().tellsDeopts ? Json(history.deopts) : Json();
        json["deoptimisations"] = log.format().tellsLosses() ? Json(history.deoptimisations) : Json();
    }
    if (log.format().isText() && !log.format().textHasInlining)
        json["inlined"] = nullptr;
    if (run.heat()) {
        const SampleCount samples = run.heat()->of(log.name(method));
        json["self_samples"] = samples.self;
        json["total_samples"] = samples.total;
    }
    return json;
}

std::string listedName(const MethodName& name, bool isAskedFor)
{
    const auto jvmName = name.holder + '.' + name.javaMember();
    if (!isAskedFor || isGuestFile(name.holder) || name.qualified() == jvmName)
        return name.qualified();
    return fmt::format("{}  [{}]", name.qualified(), jvmName);
}

void writeTextMethods(std::ostream& out, const Run& run, std::vector<MethodId> methods, bool areAskedFor)
{
    const JitLog& log = run.log();
    const auto leftOut =
        std::erase_if(methods, [&](MethodId each) { return !areAskedFor && isPlumbingOnly(log.name(each)); });
    const auto& heat = run.heat();
    constexpr auto heatLayout = "{:>9} {:>9}  ";
    if (heat)
        fmt::print(out, heatLayout, "self", "total");
    constexpr auto layout = "{:<18} {:>6} {:>8} {:>7} {:>6}  {}\n";
    fmt::print(out, layout, "best", "bytes", "compiled", "inlined", "deopts", "method");
    for (const MethodId method : methods) {
        const auto history = historyOf(log, method);
        const auto name = log.name(method);
        std::string best = history.inlinedCopies > 0 ? "only inlined" : "not compiled";
        if (log.format().isExcerpt)
            best = history.wasSampledInlined || history.inlinedCopies > 0 ? "seen inlined" : "sampled";
        const auto ifTold = [&](int number) { return log.format().isExcerpt ? "?" : std::to_string(number); };
        if (history.isOutdoneByCopy)
            best = fmt::format("inlined by {}", compilerLabel(log.compilation(bestFrame(log, method)->compilation)));
        else if (history.best)
            best = compilationLabel(log.compilation(*history.best));
        if (heat) {
            fmt::print(out, heatLayout, shareText(heat->of(name).self, heat->javaSamples()),
                       shareText(heat->of(name).total, heat->javaSamples()));
        }
        fmt::print(out, layout, best.substr(0, best.find(" at bci")),
                   isGuestFile(name.holder) ? "" : ifTold(log.method(method).bytes), ifTold(history.compilations),
                   log.format().isText() && !log.format().textHasInlining ? "?" : ifTold(history.inlinedCopies),
                   log.format().tellsLosses() ? std::to_string(history.deoptimisations) : "?",
                   printable(listedName(name, areAskedFor)));
    }
    if (leftOut > 0)
        fmt::print(out,
                   "Left out: {} of the JDK's plumbing for lambdas and method handles. The pattern '*' lists all.\n",
                   counted(static_cast<std::int64_t>(leftOut), "method"));
}

} // namespace

void writeSummary(std::ostream& out, DataFormat format, const JitLog& log, const AgentSummary& agent,
                  const Profile* profile)
{
    if (format == DataFormat::Json)
        out << dump(toJson(log, summarise(log), agent, profile), 2) << '\n';
    else
        writeTextSummary(out, log, summarise(log), agent, profile);
}

void writeMethods(std::ostream& out, DataFormat format, const Run& run, const std::vector<MethodId>& methods,
                  bool areAskedFor)
{
    std::vector columns{"method"sv, "bytes"sv,        "compile_id"sv, "compiler"sv,
                        "tier"sv,   "compilations"sv, "inlined"sv,    "deopts"sv};
    if (format == DataFormat::Csv && run.heat())
        columns.insert(columns.end(), {"self_samples"sv, "total_samples"sv});
    if (format == DataFormat::Text) {
        writeTextMethods(out, run, methods, areAskedFor);
    } else if (format == DataFormat::Csv) {
        writeCsvHeader(out, columns);
        for (const MethodId method : methods)
            writeCsvRow(out, columns, toJson(run, method));
    } else {
        out << "{\"methods\":[";
        for (const MethodId& method : methods)
            out << (&method == methods.data() ? "\n" : ",\n") << dump(toJson(run, method));
        out << "\n],\"warnings\":" << dump(run.log().warnings()) << "}\n";
    }
}

std::vector<std::string> writeEvents(std::ostream& out, DataFormat format, const Run& run, const EventsRequest& request)
{
    constexpr std::array columns{"kind"sv,      "compile_id"sv,   "compiler"sv,  "tier"sv,         "method"sv,
                                 "bci"sv,       "path"sv,         "callee"sv,    "reason"sv,       "action"sv,
                                 "intrinsic"sv, "callee_bytes"sv, "count"sv,     "receiver"sv,     "receivers"sv,
                                 "target"sv,    "taken"sv,        "not_taken"sv, "class"sv,        "preallocated"sv,
                                 "arguments"sv, "time"sv,         "overruled"sv, "overruled_by"sv, "jvm"sv,
                                 "site_count"sv};
    if (format == DataFormat::Csv)
        writeCsvHeader(out, columns);
    return queryEvents(run, request, [&](const EventView& event) {
        if (format == DataFormat::Csv)
            writeCsvRow(out, columns, toJson(run.log(), event));
        else
            out << dump(toJson(run.log(), event)) << '\n';
        return out.good();
    });
}

} // namespace jitlens
