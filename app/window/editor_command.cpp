#include "app/window/editor_command.h"

#include "model/base/input_error.h"

#include <QDir>
#include <QFileInfo>
#include <QProcess>
#include <QStandardPaths>

#include <algorithm>

namespace jitlens {
namespace {

constexpr auto FilePlaceholder = "{file}";
constexpr auto LinePlaceholder = "{line}";

struct EditorLauncher
{
    // The names that its program has in different packages.
    QStringList programs;
    QStringList arguments;
    QString ifMissing;
};

EditorLauncher launcherOf(const EditorChoice& editor)
{
    switch (editor.kind) {
    case EditorChoice::Kind::IntelliJ:
        return {{"idea", "idea.sh", "idea64", "intellij-idea", "intellij-idea-ultimate", "intellij-idea-community"},
                {"--line", LinePlaceholder, FilePlaceholder},
                QObject::tr("IntelliJ IDEA was not found: there is no program \"idea\" on the PATH. Add its bin folder "
                            "to the PATH, or choose a command of your own: /path/to/idea --line {line} {file}")};
    case EditorChoice::Kind::VsCode:
        return {{"code", "code-insiders", "codium"},
                {"--goto", QString(FilePlaceholder) + u':' + LinePlaceholder},
                QObject::tr("VS Code was not found: there is no program \"code\" on the PATH. Add its bin folder to "
                            "the PATH, or choose a command of your own: /path/to/code --goto {file}:{line}")};
    case EditorChoice::Kind::Custom:
        break;
    }
    const QStringList words = QProcess::splitCommand(editor.command);
    return {words.mid(0, 1), words.mid(1),
            QObject::tr("Your editor was not found: there is no program \"%1\", or it is not executable. Give its full "
                        "path, or choose another editor.")
                .arg(words.value(0))};
}

// The line goes in first, so that a path which holds a placeholder stays as it is.
QString withPlace(QString argument, const QString& file, int line)
{
    return argument.replace(LinePlaceholder, QString::number(line)).replace(FilePlaceholder, file);
}

} // namespace

QString mistakeInEditorCommand(const QString& command)
{
    const QStringList words = QProcess::splitCommand(command);
    if (words.isEmpty() || words.front().contains(FilePlaceholder) || words.front().contains(LinePlaceholder))
        return QObject::tr("Start the command with the editor's program, as in: gedit +{line} {file}");
    const QStringList withFile = words.filter(FilePlaceholder);
    if (withFile.isEmpty())
        return QObject::tr("Put {file} where the editor expects the file's path.");
    // Such an argument is a script, as for "sh -c", and a file's name would become part of that script.
    const auto isScript = [](const QString& word) {
        return std::ranges::any_of(word, [](QChar c) { return c.isSpace(); });
    };
    if (std::ranges::any_of(withFile, isScript))
        return QObject::tr(
            "Take {file} out of the quoted text, and make it an argument of its own. It needs no quotes.");
    return {};
}

QString editorProgram(const EditorChoice& editor)
{
    // A desktop's launcher often starts JITLens without these on the PATH.
    const QStringList usualFolders{QDir::home().filePath(".local/share/JetBrains/Toolbox/scripts"), "/snap/bin"};
    for (QString name : launcherOf(editor).programs) {
        if (name.startsWith("~/"))
            name = QDir::home().filePath(name.mid(2));
        for (const QStringList& folders : {QStringList(), usualFolders}) {
            if (auto program = QStandardPaths::findExecutable(name, folders); !program.isEmpty())
                return program;
        }
    }
    return {};
}

void startEditor(const EditorChoice& editor, const QString& file, int line)
{
    if (editor.kind == EditorChoice::Kind::Custom) {
        if (const auto mistake = mistakeInEditorCommand(editor.command); !mistake.isEmpty())
            throw InputError(QObject::tr("Your editor's command cannot be used. %1").arg(mistake).toStdString());
    }
    const EditorLauncher launcher = launcherOf(editor);
    QProcess process;
    process.setProgram(editorProgram(editor));
    if (process.program().isEmpty())
        throw InputError(launcher.ifMissing.toStdString());

    // An absolute path never starts with the "-" or "+" of an option.
    const QString path = QDir::toNativeSeparators(QFileInfo(file).absoluteFilePath());
    QStringList arguments;
    for (const QString& argument : launcher.arguments)
        arguments += withPlace(argument, path, std::max(line, 1));
    process.setArguments(arguments);
    process.setStandardInputFile(QProcess::nullDevice());
    if (!process.startDetached()) {
        throw InputError(QObject::tr("%1 does not start: %2. Choose another editor.")
                             .arg(process.program(), process.errorString())
                             .toStdString());
    }
}

} // namespace jitlens
