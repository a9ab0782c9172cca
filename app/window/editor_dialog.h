#pragma once

#include "app/window/editor_command.h"

#include <QDialog>

#include <optional>

class QButtonGroup;
class QLabel;
class QLineEdit;
class QPushButton;

namespace jitlens {

// Asks which editor opens the user's source files.
class EditorDialog : public QDialog
{
    Q_OBJECT

public:
    // With no choice yet, it proposes an editor that is installed.
    EditorDialog(const std::optional<EditorChoice>& chosen, QWidget* parent);

    EditorChoice choice() const;

private:
    void checkChoice();

    QButtonGroup* m_kinds;
    QLineEdit* m_command;
    QLabel* m_mistake;
    QPushButton* m_accept = nullptr;
};

} // namespace jitlens
