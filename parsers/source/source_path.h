#pragma once

#include "model/source/source_file.h"
#include "parsers/classpath/zip_archive.h"

#include <QStringList>

#include <map>
#include <mutex>
#include <optional>
#include <unordered_map>

namespace jitlens {

// With slashes; the default package is empty. Scala's clauses add up, so there can be several.
QStringList declaredPackages(const QString& text);

// Finds source files in the user's places, beside their classes, and near the log.
class SourcePath : public SourceFinder
{
public:
    SourcePath(QStringList userPlaces, QString logFolder);

    FoundSource find(const std::string& className, const std::string& fileName,
                     const std::string& classOrigin) override;

private:
    struct Archive
    {
        std::optional<ZipArchive> zip;
        std::string problem;
        std::unordered_multimap<std::string, std::string> entriesByFileName;
    };
    struct Wanted
    {
        QString package; // with slashes
        QString fileName;
        std::string problem; // the first file that was there and could not be read
    };

    FoundSource search(const std::string& className, const std::string& fileName, const std::string& classOrigin);
    std::shared_ptr<const SourceFile> findInFolder(const QString& folder, Wanted& wanted) const;
    std::shared_ptr<const SourceFile> findInArchive(const QString& path, Wanted& wanted);
    const Archive& archiveAt(const QString& path);

    QStringList m_userPlaces;
    QString m_logFolder;
    std::mutex m_mutex;
    std::map<QString, Archive> m_archives;
    std::map<std::string, FoundSource> m_found; // by the class's folder and the file's name
};

} // namespace jitlens
