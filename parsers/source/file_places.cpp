#include "parsers/source/file_places.h"

#include "model/compare/unchanged_lines.h"
#include "model/queries/place_query.h"
#include "parsers/source/original_source.h"

#include <QFileInfo>

namespace jitlens {

FilePlaces::FilePlaces(const Run& run)
    : m_run(run)
{
}

const FilePlaces::Original& FilePlaces::originalFor(const SourceFile& file, const std::string& className)
{
    const auto [entry, isNew] = m_originals.try_emplace(file.origin);
    if (!isNew || isInArchive(file))
        return entry->second;
    const auto logFolder = QFileInfo(QString::fromStdString(m_run.path())).absolutePath();
    const auto copied = isRecordedCopy(file) ? originalOf(file, className, m_run.log().vm(), logFolder) : nullptr;
    if (const SourceFile* original = isRecordedCopy(file) ? copied.get() : &file) {
        const QFileInfo info(QString::fromStdString(original->origin));
        entry->second = {info.absoluteFilePath().toStdString(), unchangedLines(file.lines, original->lines),
                         info.lastModified()};
    }
    return entry->second;
}

std::string FilePlaces::pathOf(const SourceFile& file, const std::string& className)
{
    return originalFor(file, className).path;
}

bool FilePlaces::forgetIfSaved()
{
    const bool wasSaved = std::ranges::any_of(m_originals, [](const auto& each) {
        return QFileInfo(QString::fromStdString(each.second.path)).lastModified() != each.second.saved;
    });
    if (wasSaved)
        m_originals.clear();
    return wasSaved;
}

FilePlace FilePlaces::of(const Location& location)
{
    const PlaceInSource source = queryPlaceInSource(m_run, location);
    FilePlace place{
        .method = source.method.exact(), .fileName = source.fileName, .line = source.line, .lineInRun = source.line};
    if (!source.file)
        return place;
    const auto& [path, lines, saved] = originalFor(*source.file, source.method.holder);
    place.path = path;
    if (!path.empty()) {
        const bool isKnown = !source.isOutdated && source.line >= 1 && source.line < std::ssize(lines);
        place.line = isKnown ? lines[source.line] : Unknown;
        place.mayHaveMoved = isKnown && wasSavedAfterRun(*source.file, m_run.path());
    }
    return place;
}

} // namespace jitlens
