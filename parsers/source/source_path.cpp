#include "parsers/source/source_path.h"

#include "model/bytecode/format_error.h"
#include "model/log/method_name.h"
#include "parsers/input_limits.h"
#include "parsers/source/source_places.h"

#include <fmt/format.h>

#include <QDir>
#include <QRegularExpression>
#include <QTextStream>

#include <algorithm>

namespace jitlens {
namespace {

std::shared_ptr<const SourceFile> toSource(const QByteArray& bytes, const QString& origin, const QString& package)
{
    QString text = QTextStream(bytes).readAll();
    text.replace(QStringLiteral("\r\n"), QStringLiteral("\n")).replace(u'\r', u'\n');
    // A file outside its package's folders can be a namesake.
    if ((package.isEmpty() || !QFileInfo(origin).path().endsWith(u'/' + package))
        && !declaredPackages(text).contains(package))
        return nullptr;
    SourceFile source{.origin = QDir::toNativeSeparators(origin).toStdString()};
    for (const auto line : QStringView(text).chopped(text.endsWith(u'\n') ? 1 : 0).split(u'\n'))
        source.lines.push_back(line.toUtf8().toStdString());
    source.tokens = highlight(source.lines, source.origin);
    return std::make_shared<const SourceFile>(std::move(source));
}

} // namespace

QStringList declaredPackages(const QString& text)
{
    static const QRegularExpression clause(QStringLiteral(R"((?:^|\*/)[ \t]*package[ \t]+(?:object[ \t]+)?([\w.`]+))"),
                                           QRegularExpression::MultilineOption
                                               | QRegularExpression::UseUnicodePropertiesOption);
    constexpr int mostClauses = 32;
    QStringList parts;
    QStringList packages;
    for (auto matches = clause.globalMatch(text); matches.hasNext() && packages.size() < mostClauses;) {
        parts += matches.next().captured(1).remove(u'`').split(u'.');
        packages += parts.join(u'/');
    }
    return packages.isEmpty() ? QStringList{QString()} : packages;
}

SourcePath::SourcePath(QStringList userPlaces, QString logFolder)
    : m_userPlaces(std::move(userPlaces))
    , m_logFolder(std::move(logFolder))
{
}

FoundSource SourcePath::find(const std::string& className, const std::string& fileName, const std::string& classOrigin)
{
    const std::lock_guard lock(m_mutex);
    const auto [slot, isNew] =
        m_found.try_emplace(classOrigin.substr(0, classOrigin.find_last_of("/\\") + 1) + fileName);
    if (isNew)
        slot->second = search(className, fileName, classOrigin);
    return slot->second;
}

FoundSource SourcePath::search(const std::string& className, const std::string& fileName,
                               const std::string& classOrigin)
{
    // The name comes from a class file, and must not lead out of a folder.
    Wanted wanted{QString::fromStdString(std::string(packageOf(className))).replace(u'.', u'/'),
                  QString::fromStdString(fileName.substr(fileName.find_last_of("/\\") + 1))};
    QStringList places;
    std::string cure = "Add its folder or -sources.jar to the source path.";
    std::string missingEntry;
    for (const auto& place : m_userPlaces) {
        const QFileInfo info(place);
        const bool isSourceFile =
            info.isFile()
            && QStringList{"java", "kt", "scala", "groovy", "clj", "py", "js", "mjs", "rb"}.contains(info.suffix());
        places += isSourceFile ? QStringList{info.path()} : sourcePlacesIn(place) + sourcePlacesBelow(place);
        if (!info.exists())
            cure = missingEntry =
                fmt::format("The source path entry {} does not exist: correct it.", place.toStdString());
    }
    const auto beside = sourcePlacesBeside(QString::fromStdString(classOrigin), QString::fromStdString(className));
    places += beside;
    if (beside.value(0).endsWith("/src.zip"))
        cure = "Install this JDK's src.zip (on Debian, its openjdk-N-source package), or add it to the source path.";
    else
        places += sourcePlacesIn(m_logFolder) + sourcePlacesIn(QDir::currentPath());
    places.removeDuplicates();

    for (const auto& place : places) {
        const QFileInfo info(place);
        if (!info.isDir() && !info.isFile())
            continue;
        if (auto file = info.isDir() ? findInFolder(place, wanted) : findInArchive(place, wanted))
            return {file, wanted.problem.empty() ? missingEntry : wanted.problem + ". Another copy is shown."};
    }
    return {nullptr,
            !wanted.problem.empty()
                ? wanted.problem + ". Replace it with a sound copy."
                : fmt::format("{} was not found near {}. {}", wanted.fileName.toStdString(),
                              classOrigin.empty() ? "the log" : classOrigin.substr(0, classOrigin.find("!/")), cure)};
}

std::shared_ptr<const SourceFile> SourcePath::findInFolder(const QString& folder, Wanted& wanted) const
{
    // Kotlin and Scala projects leave out the folders that all their packages share.
    for (auto skipped = 0; skipped <= wanted.package.count(u'/') + 1; ++skipped) {
        const QFileInfo info(
            QDir::cleanPath(folder + u'/' + wanted.package.section(u'/', skipped) + u'/' + wanted.fileName));
        if (!info.isFile())
            continue;
        QFile file(info.filePath());
        const bool isTooLarge = static_cast<std::uint64_t>(info.size()) > Limits::SourceBytes;
        if (isTooLarge || !file.open(QIODevice::ReadOnly)) {
            wanted.problem =
                fmt::format("{} cannot be read: {}", info.filePath().toStdString(),
                            isTooLarge ? fmt::format("it is larger than {} MiB", Limits::SourceBytes / Limits::MiB)
                                       : file.errorString().toStdString());
        } else if (auto source = toSource(file.readAll(), info.filePath(), wanted.package)) {
            return source;
        }
    }
    return nullptr;
}

std::shared_ptr<const SourceFile> SourcePath::findInArchive(const QString& path, Wanted& wanted)
try {
    const Archive& archive = archiveAt(path);
    if (!archive.zip)
        throw FormatError(archive.problem);
    std::vector<std::string> entries;
    for (auto [each, end] = archive.entriesByFileName.equal_range(wanted.fileName.toStdString()); each != end; ++each)
        entries.push_back(each->second);
    // A multi-release jar's other versions have longer paths.
    std::ranges::sort(entries, [](const auto& left, const auto& right) { return left.size() < right.size(); });
    for (const auto& entry : entries) {
        const auto bytes = QByteArray::fromStdString(archive.zip->read(entry, Limits::SourceBytes));
        if (auto source = toSource(bytes, path + "!/" + QString::fromStdString(entry), wanted.package))
            return source;
    }
    return nullptr;
} catch (const FormatError& error) {
    wanted.problem = fmt::format("{} cannot be read: {}", path.toStdString(), error.what());
    return nullptr;
}

const SourcePath::Archive& SourcePath::archiveAt(const QString& path)
{
    const auto [slot, isNew] = m_archives.try_emplace(path);
    Archive& archive = slot->second;
    try {
        if (isNew) {
            archive.zip = ZipArchive::fromFile(path);
            for (auto& entry : archive.zip->entries()) {
                if (!entry.ends_with(".class"))
                    archive.entriesByFileName.emplace(entry.substr(entry.rfind('/') + 1), entry);
            }
        }
    } catch (const FormatError& error) {
        archive.problem = error.what();
    }
    return archive;
}

} // namespace jitlens
