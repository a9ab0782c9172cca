#include "parsers/source/original_source.h"

#include "model/log/method_name.h"
#include "parsers/classpath/class_load_log.h"
#include "parsers/classpath/logged_paths.h"
#include "parsers/recording/recording_folder.h"
#include "parsers/source/source_path.h"

#include <QDateTime>
#include <QDir>
#include <QFileInfo>
#include <QRegularExpression>

namespace jitlens {
namespace {

// The folders and jars that the class may have come from, the most likely first.
QStringList homesOfClass(const std::string& className, const VmInfo& vm, const RecordingFolder& recording)
{
    QStringList homes;
    const ClassLocations loaded = loadedClasses(recording, vm.process);
    for (auto [each, end] = loaded.equal_range(className); each != end; ++each)
        homes += pathOfLocation(each->second);
    const LoggedPaths logged = loggedPaths(vm, {recording.workingFolder});
    homes += logged.classPath + logged.modulePath;
    homes.removeAll(QString());
    for (QString& home : homes)
        home = QDir::cleanPath(QDir(recording.workingFolder).absoluteFilePath(home));
    return homes;
}

// The file of "java Main.java", whose folder holds the program's other files.
QStringList launchedSources(const VmInfo& vm, const RecordingFolder& recording)
{
    QStringList files;
    for (const QString& word : vm.isSourceLaunch() ? recording.command : QStringList()) {
        if (word.endsWith(".java"))
            files += QDir(recording.workingFolder).absoluteFilePath(word);
    }
    return files;
}

} // namespace

bool isInArchive(const SourceFile& file)
{
    const auto origin = QDir::fromNativeSeparators(QString::fromStdString(file.origin));
    // A folder's name can end in the same sign.
    return origin.contains("!/") && !QFileInfo::exists(origin);
}

bool isRecordedCopy(const SourceFile& file)
{
    static const QRegularExpression sources(QRegularExpression::escape(RecordingFolder::Ending) + R"(/\d+/src/)");
    return QDir::fromNativeSeparators(QString::fromStdString(file.origin)).contains(sources);
}

bool wasSavedAfterRun(const SourceFile& file, const std::string& logPath)
{
    // Copying a project writes its files one after the other.
    constexpr int toleranceSeconds = 2;
    const auto timeOf = [](const std::string& path) { return QFileInfo(QString::fromStdString(path)).lastModified(); };
    return !isRecordedCopy(file) && timeOf(logPath).secsTo(timeOf(file.origin)) > toleranceSeconds;
}

std::shared_ptr<const SourceFile> originalOf(const SourceFile& copy, const std::string& className, const VmInfo& vm,
                                             const QString& logFolder)
{
    const RecordingFolder recording = recordingOf(vm, logFolder).value_or(RecordingFolder{.workingFolder = logFolder});
    const auto fileName = QFileInfo(QString::fromStdString(copy.origin)).fileName().toStdString();
    const auto entry = QString::fromStdString(className).replace(u'.', u'/') + ".class";
    // The log's folder comes last, for a project that has moved with its recording.
    for (const QString& home : homesOfClass(className, vm, recording) + QStringList{logFolder}) {
        SourcePath sources(launchedSources(vm, recording), recording.workingFolder);
        const QString classOrigin = home + (QFileInfo(home).isFile() ? "!/" : "/") + entry;
        auto found = sources.find(className, fileName, classOrigin.toStdString()).file;
        if (found && !isInArchive(*found) && !isRecordedCopy(*found))
            return found;
    }
    return nullptr;
}

} // namespace jitlens
