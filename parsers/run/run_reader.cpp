#include "parsers/run/run_reader.h"

#include "parsers/assembly/agent_code_reader.h"
#include "parsers/assembly/machine_code_reader.h"
#include "parsers/profile/agent_profile.h"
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

Run::Inputs inputsOf(const QString& path, const LoadedLog& loaded)
{
    const auto agent = agentOf(path, loaded);
    const auto code =
        std::make_shared<const AgentCodeReader>(loaded.log, agent, std::make_shared<MachineCodeReader>(loaded.file));
    return {.path = QDir::fromNativeSeparators(path).toStdString(),
            .log = loaded.log,
            .journals = loaded.journals,
            .machineCode = code,
            .openText = loaded.openText,
            .isLive = seemsLive(*loaded.log, QFileInfo(path)),
            .readBytes = [file = loaded.file](std::uint64_t offset,
                                              std::size_t length) { return file->read(offset, length); },
            .agent = agent,
            .profile = std::make_shared<AgentProfile>(loaded.log, code)};
}

SharedRun runWithClasses(Run::Inputs inputs, const RunAdditions& additions)
{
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

} // namespace

SharedRun openRun(const QString& path, const RunAdditions& additions, const ReadOptions& options)
{
    return runWithClasses(inputsOf(path, loadLog(path, options)), additions);
}

SharedRun withClassPath(const Run& run, const RunAdditions& additions)
{
    return runWithClasses(run.inputs(), additions);
}

RunReader::RunReader(const QString& path, const ReadOptions& options)
    : m_path(path)
    , m_reader(path, options)
{
}

SharedRun RunReader::read(const RunAdditions& additions, const ReadOptions& options)
{
    return runWithClasses(inputsOf(m_path, m_reader.read(options)), additions);
}

SharedRun RunReader::readOn(const Run& earlier, const RunAdditions& additions)
{
    Run::Inputs inputs = inputsOf(m_path, m_reader.read());
    inputs.classes = earlier.inputs().classes;
    if (mayHaveNewPlaces(earlier.log(), *inputs.log, additions))
        inputs.classes = classPathOf(inputs, additions);
    inputs.sources = earlier.inputs().sources;
    return std::make_shared<const Run>(std::move(inputs));
}

} // namespace jitlens
