// Times a replay with native instruments against the load, and scripts against the events that they hear.

#include "app/scripts/script_run.h"
#include "parsers/run/run_reader.h"

#include <fmt/format.h>

#include <QCoreApplication>
#include <QElapsedTimer>

#include <algorithm>
#include <map>

using namespace jitlens;

namespace {

double medianMilliseconds(const std::function<void()>& step)
{
    std::array<double, 9> runs{};
    for (double& run : runs) {
        QElapsedTimer timer;
        timer.start();
        step();
        run = static_cast<double>(timer.nsecsElapsed()) / 1e6;
    }
    std::ranges::sort(runs);
    return runs[runs.size() / 2];
}

// Gives the number of callbacks.
std::int64_t replayTenInstruments(const Run& run, const char* lastFilter)
{
    // A class path of its own, so that each replay reads what it needs anew.
    Probes probes(run.sharedLog(), withClassPath(run, {})->inputs().classes);
    Replay replay(probes);
    std::int64_t heard = 0;
    const auto count = [&](const auto&...) { ++heard; };
    std::map<StringId, int> byReason;
    const auto countReason = [&](const EventView& event) {
        ++heard;
        ++byReason[event.event->reason];
    };
    const auto perProbe = [&](Site) { return std::make_shared<const Listener>(Listener{.event = count}); };

    replay.attach({}, {.event = count});
    replay.attach({}, {.enter = count, .leave = count, .fail = count});
    replay.attach({}, {.newClass = count, .newMethod = count, .installed = count, .retired = count, .thread = count});
    replay.attach(parseFilter("kind:inline_fail"), {.event = countReason});
    replay.attach(parseFilter("kind:deopt,hot_throw"), {.event = countReason});
    replay.attach(parseFilter("kind:intrinsic method:java.lang.*"), {.event = countReason});
    replay.attach(parseFilter("reason:*big* tier:4"), {.event = count});

    replay.attachFactory(parseFilter("kind:branch"), perProbe);
    replay.attachFactory(parseFilter("kind:inline_fail,virtual_call compiler:c2"), perProbe);
    replay.attach(parseFilter(lastFilter), {.event = count});
    replay.finish();
    return heard;
}

void timeScript(const SharedRun& run, const QString& filter)
{
    const auto text = "let n = 0; jit.attach(" + filter + ", { event() { n++; } }); jit.onEnd(() => print(n));";
    std::string heard;
    const double time = medianMilliseconds([&] {
        ScriptRun script(run, {},
                         {.print = [&](const std::string& line) { heard = line; }, .warn = [](const std::string&) {}});
        script.start({"bench.js", text});
        script.finish();
    });
    fmt::print("script with {:<38} {:8.1f} ms for {:>7} events\n", filter.toStdString(), time, heard);
}

} // namespace

int main(int argc, char** argv)
try {
    const QCoreApplication application(argc, argv);
    const auto path = QCoreApplication::arguments().value(1);
    const double load = medianMilliseconds([&] { loadLog(path); });
    const SharedRun run = openRun(path);

    std::int64_t heard = 0;
    const double replay = medianMilliseconds([&] { heard = replayTenInstruments(*run, "tag:loop kind:branch"); });
    fmt::print("load {:.0f} ms; ten native instruments {:.0f} ms for {} callbacks\n", load, replay, heard);
    fmt::print("{:<42} {:6.2f}  (at most 0.25){}\n", "replay time / load time", replay / load,
               replay > load / 4 ? "  MISSED" : "");
    // The log does not name the instructions at loop heads, where C2 plants traps.
    const double withClasses = medianMilliseconds([&] { replayTenInstruments(*run, "tag:allocation"); });
    fmt::print("{:<42} {:6.2f}\n", "the same if one must read class files", withClasses / load);
    for (const char* filter : {"{ reason: 'none such' }", "{ kinds: 'deopt' }", "{ kinds: 'intrinsic' }", "{}"})
        timeScript(run, filter);
} catch (const std::exception& error) {
    std::fputs(error.what(), stderr);
    return 2;
}
