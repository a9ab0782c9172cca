#include "parsers/agent/agent_link.h"

#include "model/base/input_error.h"
#include "parsers/recording/recording_folder.h"

#include <fmt/format.h>

#include <QDir>

namespace jitlens {
namespace {

// The agent starts as the JVM does. Process ids repeat, in containers with every run, so the time has to tell.
bool isOfSameRun(const AgentStart& start, const VmInfo& vm)
{
    constexpr std::int64_t mostMillisecondsApart = 2000;
    const auto startTime = static_cast<std::int64_t>(start.time / 1000);
    return start.process == vm.process && vm.startTime > 0
           && std::abs(startTime - vm.startTime) <= mostMillisecondsApart;
}

// "file=" comes last, and takes the rest.
QString fileOptionIn(const std::string& options, std::int64_t process)
{
    const auto text = QString::fromStdString(options);
    const auto pattern = text.contains("file=") ? text.section("file=", 1) : QStringLiteral("jitlens-%p.agent");
    auto pieces = pattern.split("%%");
    return pieces.replaceInStrings("%p", QString::number(process)).join(u'%');
}

} // namespace

AgentLink::AgentLink(VmInfo vm, QString logFolder)
    : m_vm(std::move(vm))
    , m_logFolder(std::move(logFolder))
{
}

AgentLink::AgentLink(std::shared_ptr<const InputFile> input, std::string path)
    : m_input(std::move(input))
    , m_path(std::move(path))
{
}

QStringList AgentLink::places() const
{
    QStringList paths;
    if (const auto recording = recordingOf(m_vm, m_logFolder))
        paths += recording->path + u'/' + QString::number(m_vm.process) + ".agent";
    if (const auto options = m_vm.agentOptions()) {
        const auto named = fileOptionIn(*options, m_vm.process);
        const QDir folder(m_logFolder);
        paths += {QFileInfo(named).absoluteFilePath(), folder.absoluteFilePath(named),
                  folder.absoluteFilePath(QFileInfo(named).fileName())};
    }
    paths.removeDuplicates();
    return paths;
}

void AgentLink::search() const
{
    const auto paths = places();
    for (const auto& place : paths) {
        if (!QFileInfo(place).isFile())
            continue;
        const auto path = QDir::toNativeSeparators(QDir::cleanPath(place)).toStdString();
        try {
            auto input = std::make_shared<const InputFile>(place);
            const auto start = readAgentStart(*input, path);
            if (start && isOfSameRun(*start, m_vm)) {
                m_file = readAgentFile(std::move(input), path);
                m_problem.clear();
                return;
            }
            m_problem = fmt::format("{} is {}, so it is not used. Put this run's file beside the log, or run again.",
                                    path, start ? "of another run than the log" : "empty, or not the agent's");
        } catch (const InputError& error) {
            m_problem = error.what();
        }
    }
    if (m_problem.empty() && m_vm.agentOptions()) {
        const bool isRecording = !recordingIdIn(QString::fromStdString(m_vm.arguments)).isEmpty();
        m_problem =
            fmt::format("The agent's file {}, with this run's machine code, classes and samples, was not found. "
                        "Copy {} beside the log.",
                        QFileInfo(paths.back()).fileName().toStdString(),
                        isRecording ? "the recording's whole .jitlens folder" : "it");
    }
}

void AgentLink::open() const
{
    std::call_once(m_opening, [this] {
        try {
            if (m_input)
                m_file = readAgentFile(m_input, m_path);
            else
                search();
        } catch (const InputError& error) {
            m_problem = error.what();
        }
        m_isOpen = true;
    });
}

const AgentFile* AgentLink::file() const
{
    open();
    return m_file ? &*m_file : nullptr;
}

std::string AgentLink::whyMissing() const
{
    open();
    return m_problem;
}

std::vector<std::string> AgentLink::warnings() const
{
    if (!m_isOpen || m_input)
        return {};
    if (m_file)
        return m_file->warnings;
    return m_problem.empty() ? std::vector<std::string>() : std::vector{m_problem};
}

AgentSummary AgentLink::summary() const
{
    const AgentFile* agent = file();
    AgentSummary summary{.warnings = warnings()};
    if (!agent)
        return summary;
    summary.path = agent->path;
    if (agent->samples > 0 || (agent->start && agent->start->sampleInterval > 0))
        summary.samples = agent->samples;
    // The file does not say whether the agent listened for allocations.
    if (agent->allocations > 0)
        summary.allocationSamples = agent->allocations;
    summary.lostSamples = agent->lostSamples;
    return summary;
}

} // namespace jitlens
