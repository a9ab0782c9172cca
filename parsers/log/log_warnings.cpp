#include "parsers/log/log_warnings.h"

#include "model/log/counting.h"
#include "model/text/wording.h"

#include <fmt/ranges.h>

#include <algorithm>

namespace jitlens {
namespace {

std::string aboutMissingStart(const LogCondition& condition)
{
    if (condition.isDone)
        return "The log's beginning is missing, with the JVM's flags, its class path and early events. Copy the whole "
               "file again, or add the classes yourself.";
    return "This is only a part of a log, such as one compiler thread's hs_c file. The JVM's flags, its class path and "
           "other events are in the main log, hotspot_pid<N>.log. Open that, with the hs_c files beside it.";
}

std::string aboutMissingEnd(const LogCondition& condition, const ThreadFiles& threadFiles)
{
    if (condition.runtimeEventsDone)
        return "The log is cut off, so the decisions of some compilations are missing. The copy is incomplete, the "
               "disk was full, or the JVM was killed as it exited. Copy or record it again.";
    const auto opened = static_cast<std::int64_t>(threadFiles.openedCount());
    const auto missing = threadFiles.missing(condition);
    if (opened > 0 && missing.empty()) {
        return fmt::format("The JVM is still running or was killed. Its decisions were read from {}, and its last "
                           "events may be missing. A normal exit or SIGTERM completes the log.",
                           counted(opened, "compiler thread file"));
    }
    constexpr std::size_t mostNamed = 3;
    return fmt::format(
        "The log is cut off before the JVM's exit, so {} decisions are missing. If the JVM was killed or "
        "is still running, they are in its compiler threads' files ({}): put those beside the log. "
        "Otherwise the copy is incomplete: copy it again.",
        opened > 0 ? "some" : "the compilers'", missing.empty() ? "hs_c*.log" : someOf(missing, mostNamed));
}

std::int64_t lostTasks(const LogContents& contents, const LogCondition& condition)
{
    return std::ranges::count_if(contents.compilations, [&](const Compilation& each) {
        // Wrappers have no task, nor does what Truffle installs through JVMCI.
        return each.hasNmethod && each.taskState == TaskState::Absent && each.installed < condition.exitTime
               && each.compilerTraits().logsInlining;
    });
}

} // namespace

std::vector<std::string> warningsAbout(const LogContents& contents, const LogCondition& condition,
                                       const ThreadFiles& threadFiles)
{
    std::vector<std::string> warnings;
    if (contents.format.isText()) {
        warnings.push_back(limitsOfText(contents.format));
    } else if (!condition.hasStart && !contents.compilations.empty()) {
        warnings.push_back(aboutMissingStart(condition));
    } else if (!condition.isDone) {
        warnings.push_back(aboutMissingEnd(condition, threadFiles));
    } else if (contents.compilations.empty() && !isCountedRun(contents.vm)) {
        warnings.push_back(
            contents.vm.flag("LogCompilation") == "true"
                ? "The JVM compiled nothing: the program was too short, or ran with -Xint. Let it run longer."
                : fmt::format("This JVM logged no compilations. Run it with {}.", LoggingFlags));
    } else if (const auto lost = lostTasks(contents, condition);
               lost > 0 && !condition.hasSecondJvm && condition.damagedRecords == 0) {
        warnings.push_back(
            fmt::format("The decisions of {} are not in the log. Until it exits, the JVM keeps them in hs_c files in "
                        "/tmp: see that nothing deletes those and that the disk has room, and record again.",
                        counted(lost, "compilation")));
    }
    if (condition.hasSecondJvm && contents.format.isText()) {
        warnings.emplace_back(
            "Two JVMs or more printed into this file, and the text does not say which wrote a line. Compile ids "
            "repeat, and a retirement can be taken for the wrong JVM's. Give each JVM's output a file of its own.");
    } else if (condition.hasSecondJvm) {
        warnings.emplace_back(
            "Two JVMs or more wrote to this file, as a launcher and its fork do under JMH, Maven or "
            "Gradle, and parts of each may be lost. Their compilations are kept apart, so compile ids "
            "can repeat. Give each its own file with -XX:LogFile=jit-%p.log.");
    }
    if (condition.damagedRecords > 0) {
        warnings.push_back(fmt::format("Damage was found in {}, the first at byte {}, as when a crashing JVM's threads "
                                       "or two JVMs write over each other. Each is read up to the damage, and the rest "
                                       "of it is left out. Record the log again to get it whole.",
                                       counted(static_cast<std::int64_t>(condition.damagedRecords), "record"),
                                       grouped(static_cast<std::int64_t>(condition.firstDamage))));
    }
    return warnings;
}

} // namespace jitlens
