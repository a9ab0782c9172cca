#include "app/recording/rerun.h"

#include "app/recording/recorded_jvms.h"
#include "parsers/recording/recording_folder.h"

#include <QFileInfo>
#include <QRegularExpression>

namespace jitlens {
namespace {

QStringList blankSeparated(const std::string& text)
{
    return QString::fromStdString(text).split(u' ', Qt::SkipEmptyParts);
}

QStringList rebuiltCommand(const VmInfo& vm)
{
    const auto property = [&](std::string_view key) { return QString::fromUtf8(QByteArrayView(vm.property(key))); };
    const QString java = property("java.home") + "/bin/java";
    QStringList command{QFileInfo(java).isExecutable() ? java : "java"};
    // The new recording has its own.
    static const QRegularExpression ofRecording(QStringLiteral(R"(^-XX:LogFile=|\.jitlens[/\\]|libjitlens-agent)"));
    for (const auto& option : blankSeparated(vm.arguments)) {
        if (!option.contains(ofRecording))
            command += option;
    }
    const QStringList program = blankSeparated(vm.command);
    if (vm.isSourceLaunch())
        return command + program.mid(1);
    if (program.value(0).endsWith(".jar"))
        return command << "-jar" << program;
    if (const auto classPath = property("java.class.path"); !classPath.isEmpty())
        command << "-cp" << classPath;
    if (program.value(0).contains(u'/'))
        command << "-m";
    return command + program;
}

} // namespace

Rerun rerunOf(const VmInfo& vm, const QString& logFolder, const QStringList& addedOptions)
{
    const RecordingFolder recording = recordingOf(vm, logFolder).value_or(RecordingFolder{.workingFolder = logFolder});
    Rerun rerun{.request = {.command = recording.command,
                            .workingFolder = recording.workingFolder,
                            .addedOptions = recording.addedOptions + addedOptions},
                .mainClass = mainClassOf(vm, recording.workingFolder),
                .isRebuilt = recording.command.isEmpty()};
    if (rerun.isRebuilt)
        rerun.request.command = rebuiltCommand(vm);
    rerun.request.addedOptions.removeDuplicates();
    return rerun;
}

} // namespace jitlens
