#include "parsers/recording/recording_folder.h"

#include "model/base/input_error.h"
#include "model/log/method_name.h"

#include <QDir>
#include <QJsonArray>
#include <QJsonDocument>
#include <QJsonObject>
#include <QRegularExpression>

namespace jitlens {
namespace {

constexpr int FormatVersion = 1;
constexpr auto Manifest = "/recording.json";

} // namespace

void RecordingFolder::create() const
{
    const QJsonObject fields{{"version", FormatVersion},
                             {"id", id},
                             {"working_directory", workingFolder},
                             {"command", QJsonArray::fromStringList(command)},
                             {"added_options", QJsonArray::fromStringList(addedOptions)}};
    QFile file(path + Manifest);
    QDir().mkpath(lambdas());
    // A log holds its program's arguments, and the temporary folder is everyone's.
    QFile::setPermissions(path, QFile::ReadOwner | QFile::WriteOwner | QFile::ExeOwner);
    if (!file.open(QIODevice::WriteOnly) || file.write(QJsonDocument(fields).toJson()) < 0 || !file.flush()) {
        const auto cause = qt_error_string(errno);
        throw InputError(QStringLiteral("Cannot write into %1: %2. Make room there, or set TMPDIR.")
                             .arg(QFileInfo(path).path(), cause)
                             .toStdString());
    }
}

QString recordingIdIn(const QString& jvmFlags)
{
    static const QRegularExpression logFile(QStringLiteral(R"([/\\]jvm-([0-9a-f]+)-%p\.log)"));
    // As for the JVM, the last one counts.
    return logFile.match(jvmFlags.section("-XX:LogFile=", -1)).captured(1);
}

std::optional<RecordingFolder> recordingIn(const QString& parentFolder, const QString& id)
{
    if (id.isEmpty())
        return std::nullopt;
    const QStringList names{QStringLiteral("*") + RecordingFolder::Ending};
    for (const auto& folder : QDir(parentFolder).entryInfoList(names, QDir::Dirs | QDir::Hidden)) {
        QFile file(folder.filePath() + Manifest);
        const auto fields = QJsonDocument::fromJson(file.open(QIODevice::ReadOnly) ? file.readAll() : QByteArray());
        if (fields["id"] == id) {
            return RecordingFolder{folder.absoluteFilePath(), id, fields["working_directory"].toString(),
                                   fields["command"].toVariant().toStringList(),
                                   fields["added_options"].toVariant().toStringList()};
        }
    }
    return std::nullopt;
}

std::optional<RecordingFolder> recordingOf(const VmInfo& vm, const QString& logFolder)
{
    const auto flags = QString::fromStdString(vm.arguments);
    const auto id = recordingIdIn(flags);
    if (auto beside = recordingIn(logFolder, id))
        return beside;
    const auto logged = flags.section("jvm-" + id, 0, 0).section("-XX:LogFile=", -1);
    return recordingIn(QDir::cleanPath(logged + ".."), id);
}

QString lambdaFileOf(const std::string& className)
{
    if (!isLambdaClass(className))
        return {};
    // Up to JDK 20 a number tells a class's lambdas apart, and from 21 on only the address does.
    const auto name = QString::fromStdString(className);
    const auto path = name.section(u'/', 0, 0).replace(u'.', u'/');
    return (path.endsWith("$$Lambda") ? path + u'.' + name.section(u'/', 1, 1) : path) + ".class";
}

} // namespace jitlens
