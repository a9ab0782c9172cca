#pragma once

#include <QStringList>

namespace jitlens {

struct EditorChoice
{
    enum class Kind : std::uint8_t { IntelliJ, VsCode, Custom };

    Kind kind = Kind::IntelliJ;
    // For Custom: "gedit +{line} {file}".
    QString command;
};

// Why a command of the user's own cannot be used, with the cure. Empty if it can.
QString mistakeInEditorCommand(const QString& command);
// The editor's program; empty if it is not installed where JITLens looks.
QString editorProgram(const EditorChoice& editor);

// Starts the editor with no shell, and leaves it running. Throws InputError.
void startEditor(const EditorChoice& editor, const QString& file, int line);

} // namespace jitlens
