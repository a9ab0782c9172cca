#include "app/window/editor_controller.h"

#include "app/window/editor_dialog.h"
#include "app/window/settings.h"
#include "model/base/input_error.h"
#include "parsers/source/original_source.h"
#include "views/export/output_file.h"
#include "views/text/display_text.h"

#include <QCryptographicHash>
#include <QDir>
#include <QFileInfo>
#include <QStandardPaths>

#include <ostream>

namespace jitlens {
namespace {

struct FileToEdit
{
    QString path;
    int line = Unknown;
    // What the user should know about it.
    QString remark;
};

// Read-only, since edits to it would reach no program. Throws InputError.
QString readOnlyCopyOf(const SourceFile& file)
{
    std::string text;
    for (const std::string& line : file.lines)
        text += line + '\n';
    // A folder for each text, so that the file keeps its name and never changes under the editor.
    const auto digest = QCryptographicHash::hash(QByteArray::fromStdString(text), QCryptographicHash::Sha256);
    const QDir folder(QStandardPaths::writableLocation(QStandardPaths::GenericCacheLocation) + "/jitlens/sources/"
                      + QString::fromLatin1(digest.toHex().left(16)));
    QString path = folder.filePath(QFileInfo(QString::fromStdString(file.origin)).fileName());
    if (QFileInfo::exists(path))
        return path;
    folder.mkpath(".");
    if (const auto failure = writeWholeFile(path, [&](std::ostream& out) { out << text; }); !failure.isEmpty())
        throw InputError(failure.toStdString());
    QFile::setPermissions(path, QFile::ReadOwner);
    return path;
}

FileToEdit fileToEdit(const PlaceInSource& place, const SharedRun& run)
{
    const SourceFile& shown = *place.file;
    const auto origin = QString::fromStdString(shown.origin);
    if (isInArchive(shown)) {
        const auto archive = QFileInfo(QDir::fromNativeSeparators(origin).section("!/", 0, 0)).fileName();
        return {readOnlyCopyOf(shown), place.line,
                EditorController::tr("It is a read-only copy, since the source is inside %1.").arg(archive)};
    }
    if (!isRecordedCopy(shown) || !run) {
        const auto outdated = EditorController::tr("It has changed since it was compiled, so the line may be off.");
        return {origin, place.line, place.isOutdated ? outdated : QString()};
    }

    const auto logFolder = QFileInfo(QString::fromStdString(run->path())).absolutePath();
    const auto original = originalOf(shown, place.method.holder, run->log().vm(), logFolder);
    if (!original) {
        return {readOnlyCopyOf(shown), place.line,
                EditorController::tr("It is a read-only copy from the recording. To edit your own file, add its folder "
                                     "in File › Class and Source Paths.")};
    }
    const auto edited = EditorController::tr("It has changed since the recording, so the line may be off.");
    return {QString::fromStdString(original->origin), lineAfterEdits(shown, place.line, *original),
            original->lines == shown.lines ? QString() : edited};
}

} // namespace

EditorController::EditorController(Settings& settings, const WindowPlaces& places, QWidget& window)
    : m_settings(settings)
    , m_places(places)
    , m_window(window)
{
    connect(&places, &WindowPlaces::openRequested, this, &EditorController::open);
}

void EditorController::open(const PlaceInSource& place)
{
    if (!place.file) {
        return emit sourceMissing(
            tr("%1 cannot be opened in your editor. %2").arg(displayText(place.text()), displayText(place.problem)));
    }
    const auto editor = m_settings.editor();
    if (!editor)
        return askForEditor([this, place] { open(place); });
    try {
        const FileToEdit file = fileToEdit(place, m_places.run());
        if (!QFileInfo::exists(file.path)) {
            return emit sourceMissing(
                tr("%1 is no longer there. If it has moved, add its new folder to the source path.").arg(file.path));
        }
        startEditor(*editor, file.path, file.line);
        emit opened(tr("Opened %1 in your editor. %2").arg(QFileInfo(file.path).fileName(), file.remark).trimmed());
    } catch (const InputError& error) {
        emit editorFailed(QString::fromStdString(error.what()));
    }
}

void EditorController::chooseEditor()
{
    askForEditor({});
}

void EditorController::askForEditor(const std::function<void()>& whenChosen)
{
    auto* dialog = new EditorDialog(m_settings.editor(), &m_window);
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    connect(dialog, &QDialog::accepted, this, [this, dialog, whenChosen] {
        m_settings.setEditor(dialog->choice());
        if (whenChosen)
            whenChosen();
    });
    dialog->open();
}

} // namespace jitlens
