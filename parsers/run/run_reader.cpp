#include "parsers/run/run_reader.h"

#include "model/base/input_error.h"
#include "model/log/counting.h"
#include "parsers/assembly/agent_code_reader.h"
#include "parsers/assembly/machine_code_reader.h"
#include "parsers/profile/agent_profile.h"
#include "parsers/profile/profile_file.h"
#include "parsers/run/completed_log.h"
#include "parsers/run/counted_run.h"
#include "parsers/source/source_path.h"

#include <QDateTime>
#include <QDir>
#include <QFileInfo>

namespace jitlens {
namespace {

bool seemsLive(const JitLog& log, const QFileInfo& file)
{
    constexpr int longestSilenceSeconds = 60;
    return !log.isClosed() && !log.format().isOnlyCode && file.isFile()
           && file.lastModified().secsTo(QDateTime::currentDateTime()) < longestSilenceSeconds;
}

std::shared_ptr<const AgentLink> agentOf(const QString& path, const LoadedLog& loaded)
{
    if (loaded.log->format().isOnlyCode)
        return std::make_shared<AgentLink>(loaded.file, QFileInfo(path).absoluteFilePath().toStdString());
    return std::make_shared<AgentLink>(loaded.log->vm(), QFileInfo(path).absolutePath());
}

std::shared_ptr<ClassPath> classPathOf(const Run::Inputs& inputs, const RunAdditions& additions)
{
    return std::make_shared<ClassPath>(*inputs.log, QFileInfo(QString::fromStdString(inputs.path)).absolutePath(),
                                       additions, std::dynamic_pointer_cast<const AgentLink>(inputs.agent));
}

Run::Inputs inputsOf(const QString& path, LoadedLog loaded, const RunAdditions& additions, const ReadOptions& options)
{
    const auto agent = agentOf(path, loaded);
    const auto plain = std::make_shared<const LoadedLog>(loaded);
    if (needsCompleting(*loaded.log, additions)) {
        ClassPath classes(*loaded.log, QFileInfo(path).absolutePath(), additions, agent);
        loaded.log = completedLog(path, loaded, additions, classes, options);
    }
    const auto code = std::make_shared<const AgentCodeReader>(
        loaded.log, agent, std::make_shared<MachineCodeReader>(loaded.file, loaded.log->format()));
    return {.path = QDir::fromNativeSeparators(path).toStdString(),
            .log = loaded.log,
            .loaded = plain,
            .journals = loaded.journals,
            .machineCode = code,
            .openText = loaded.openText,
            .isLive = seemsLive(*loaded.log, QFileInfo(path)),
            .readBytes = [file = loaded.file](std::uint64_t offset,
                                              std::size_t length) { return file->read(offset, length); },
            .agent = agent,
            .profile = std::make_shared<AgentProfile>(loaded.log, code)};
}

using ProfileInput = std::optional<FileProfile::Source>;

ProfileInput profileInputOf(const RunAdditions& additions, const ReadOptions& options)
{
    if (additions.profile.isEmpty())
        return std::nullopt;
    return FileProfile::Source{additions.profile, openProfileInput(additions.profile, options)};
}

ProfileInput profileInputOf(const Run& run)
{
    const auto* file = dynamic_cast<const FileProfile*>(run.inputs().profile.get());
    return file ? ProfileInput(file->source()) : std::nullopt;
}

Run::Inputs withProfile(Run::Inputs inputs, const ProfileInput& source, const ReadOptions& options)
{
    if (source) {
        const auto code = std::dynamic_pointer_cast<const AgentCodeReader>(inputs.machineCode);
        inputs.profile = std::make_shared<FileProfile>(*source, inputs.log, code, options);
        inputs.hasProfileFile = true;
    }
    return inputs;
}

Run::Inputs inputsOf(const QString& path, const LoadedLog& loaded, ProfileInput profile, const RunAdditions& additions,
                     const ReadOptions& options)
{
    // A JFR file is its own profile.
    if (!profile && loaded.log->format().isExcerpt)
        profile = FileProfile::Source{.input = {.file = loaded.file, .name = path.toStdString()}};
    return withProfile(inputsOf(path, loaded, additions, options), profile, options);
}

LogReader logReaderOf(const QString& path, const ReadOptions& options)
try {
    return LogReader(path, options);
} catch (const InputError&) {
    const ProfileKind kind = kindOfProfileFile(path);
    if (kind != ProfileKind::PerfText && kind != ProfileKind::PerfData)
        throw;
    throw InputError(path.toStdString()
                     + " has perf's samples, which need the log of their run. Open that, and add them "
                       "with --profile or File > Add Profile.");
}

MeasuredTime measurementOf(const Run::Inputs& inputs)
{
    const AgentFile* agent = std::static_pointer_cast<const AgentLink>(inputs.agent)->file();
    const auto timeOf = [&](const char* key) -> std::optional<Millis> {
        if (!agent || !agent->properties.contains(key))
            return std::nullopt;
        return QByteArray::fromStdString(agent->properties.at(key)).toLongLong() - inputs.log->vm().startTime;
    };
    const auto start = timeOf("jmh.measurement.start");
    if (!start) {
        throw InputError(
            inputs.path
            + " does not tell when a warm-up ended. Only a fork of JMH does, if it was recorded with the agent "
              "and got that far. Pick one with --jvm, or use the filter --time.");
    }
    if (inputs.hasProfileFile
        && !(inputs.profile->profile()->info().hasTimes && inputs.profile->profile()->info().isOfSameRun))
        throw InputError("The warm-up cannot be left out: the profile's samples have no times of this run.");
    return {*start, timeOf("jmh.measurement.end").value_or(std::numeric_limits<Millis>::max())};
}

SharedRun runWithClasses(Run::Inputs inputs, const RunAdditions& additions)
{
    inputs.measurement = additions.skipsWarmUp ? std::optional(measurementOf(inputs)) : std::nullopt;
    const auto folder = QFileInfo(QString::fromStdString(inputs.path)).absolutePath();
    inputs.classes = classPathOf(inputs, additions);
    inputs.sources = std::make_shared<SourcePath>(additions.sourcePaths, folder);
    return std::make_shared<const Run>(std::move(inputs));
}

bool mayHaveNewPlaces(const JitLog& earlier, const JitLog& later, const RunAdditions& additions)
{
    // A class-load log grows with the run, and every recording has one. So does the agent's file.
    const bool isRecording = !recordingIdIn(QString::fromStdString(later.vm().arguments)).isEmpty();
    return isRecording || later.vm().agentOptions() || !additions.classLoadLogs.isEmpty()
           || earlier.vm().properties != later.vm().properties
           || earlier.classOrigins().size() != later.classOrigins().size();
}

// A counted run's own counts need its classes, and the run's names for them.
SharedRun withOwnCounts(SharedRun run, const LoadedLog& loaded, const ReadOptions& options)
{
    if (!isCountedRun(run->log().vm()) || run->counts())
        return run;
    return std::make_shared<const Run>(withCountsRead(run->inputs(), loaded.file, options));
}

Run::Inputs withCountsOf(Run::Inputs inputs, const RunAdditions& additions, const ReadOptions& options)
{
    if (additions.counts.isEmpty() || additions.counts.toStdString() == inputs.countsPath)
        return inputs;
    RunAdditions ofCounted = additions.withoutMeasurements();
    ofCounted.skipsWarmUp = false;
    return withCountsFrom(std::move(inputs), *openRun(additions.counts, ofCounted, options));
}

SharedRun runOf(Run::Inputs inputs, const LoadedLog& loaded, const RunAdditions& additions, const ReadOptions& options)
{
    return withOwnCounts(runWithClasses(withCountsOf(std::move(inputs), additions, options), additions), loaded,
                         options);
}

} // namespace

SharedRun openRun(const QString& path, const RunAdditions& additions, const ReadOptions& options)
{
    // First, so that a wrong file is refused before a long log is read.
    const ProfileInput profile = profileInputOf(additions, options);
    const LoadedLog loaded = logReaderOf(path, options).readLast(options);
    return runOf(inputsOf(path, loaded, profile, additions, options), loaded, additions, options);
}

SharedRun withClassPath(const Run& run, const RunAdditions& additions, const ReadOptions& options)
{
    const ProfileInput current = profileInputOf(run);
    if (const auto loaded = std::static_pointer_cast<const LoadedLog>(run.inputs().loaded);
        loaded && needsCompleting(*loaded->log, additions)) {
        const auto path = QString::fromStdString(run.path());
        const auto profile =
            current && current->path == additions.profile ? current : profileInputOf(additions, options);
        return runOf(inputsOf(path, *loaded, profile, additions, options), *loaded, additions, options);
    }
    Run::Inputs inputs = withCountsOf(run.inputs(), additions, options);
    if (current && current->path == additions.profile)
        return runWithClasses(std::move(inputs), additions);
    return runWithClasses(withProfile(std::move(inputs), profileInputOf(additions, options), options), additions);
}

RunReader::RunReader(const QString& path, const ReadOptions& options)
    : m_path(path)
    , m_reader(logReaderOf(path, options))
{
}

SharedRun RunReader::read(const RunAdditions& additions, const ReadOptions& options)
{
    const ProfileInput profile = profileInputOf(additions, options);
    const LoadedLog loaded = m_reader.read(options);
    return runOf(inputsOf(m_path, loaded, profile, additions, options), loaded, additions, options);
}

SharedRun RunReader::readOn(const Run& earlier, const RunAdditions& additions)
{
    const LoadedLog loaded = m_reader.read();
    Run::Inputs inputs = inputsOf(m_path, loaded, profileInputOf(earlier), additions, {});
    inputs.classes = earlier.inputs().classes;
    if (mayHaveNewPlaces(earlier.log(), *inputs.log, additions))
        inputs.classes = classPathOf(inputs, additions);
    inputs.sources = earlier.inputs().sources;
    if (additions.skipsWarmUp)
        inputs.measurement = measurementOf(inputs);
    inputs.counts = earlier.inputs().counts;
    inputs.countsPath = earlier.inputs().countsPath;
    inputs.countNotices = earlier.inputs().countNotices;
    return withOwnCounts(std::make_shared<const Run>(std::move(inputs)), loaded, {});
}

} // namespace jitlens
