#include "app/window/editor_dialog.h"

#include "views/common/widgets.h"

#include <QBoxLayout>
#include <QButtonGroup>
#include <QDialogButtonBox>
#include <QLineEdit>
#include <QPushButton>
#include <QRadioButton>

namespace jitlens {
namespace {

bool isInstalled(EditorChoice::Kind kind)
{
    return !editorProgram({kind}).isEmpty();
}

EditorChoice proposedEditor()
{
    for (const auto kind : {EditorChoice::Kind::IntelliJ, EditorChoice::Kind::VsCode}) {
        if (isInstalled(kind))
            return {kind};
    }
    return {EditorChoice::Kind::Custom};
}

} // namespace

EditorDialog::EditorDialog(const std::optional<EditorChoice>& chosen, QWidget* parent)
    : QDialog(parent)
    , m_kinds(new QButtonGroup(this))
    , m_command(new QLineEdit)
    , m_mistake(wrappedLabel({}))
{
    using Kind = EditorChoice::Kind;
    setWindowTitle(tr("Choose Your Editor"));
    setMinimumWidth(fontMetrics().averageCharWidth() * 76);
    auto* layout = new QVBoxLayout(this);
    layout->addWidget(plainLabel(tr("Which editor should open your source files?")));
    const auto addKind = [&](Kind kind, const char* name, const QString& text) {
        const bool isMissing = kind != Kind::Custom && !isInstalled(kind);
        auto* button = new QRadioButton(isMissing ? tr("%1 (not found on the PATH)").arg(text) : text);
        button->setObjectName(name);
        m_kinds->addButton(button, static_cast<int>(kind));
        layout->addWidget(button);
    };
    addKind(Kind::IntelliJ, "intelliJ", tr("&IntelliJ IDEA"));
    addKind(Kind::VsCode, "vsCode", tr("&VS Code"));
    addKind(Kind::Custom, "customEditor", tr("A &command of your own:"));

    m_command->setObjectName("editorCommand");
    m_command->setAccessibleName(tr("The editor's command"));
    m_command->setPlaceholderText("gedit +{line} {file}");
    m_mistake->setObjectName("editorMistake");
    m_mistake->setMinimumHeight(2 * fontMetrics().lineSpacing());
    m_mistake->setAlignment(Qt::AlignTop);
    auto* buttons = new QDialogButtonBox(QDialogButtonBox::Ok | QDialogButtonBox::Cancel);
    m_accept = buttons->button(QDialogButtonBox::Ok);
    m_accept->setObjectName("acceptEditor");
    layout->addWidget(m_command);
    layout->addWidget(wrappedLabel(tr("{file} becomes the file's path, and {line} the line's number. The command runs "
                                      "without a shell. Put \"double quotes\" around a program whose path has spaces."),
                                   true));
    layout->addWidget(m_mistake, 1);
    layout->addWidget(buttons);

    const EditorChoice first = chosen ? *chosen : proposedEditor();
    m_kinds->button(static_cast<int>(first.kind))->setChecked(true);
    m_command->setText(first.command);
    checkChoice();
    if (first.kind == Kind::Custom)
        m_command->setFocus();

    connect(m_kinds, &QButtonGroup::idToggled, this, &EditorDialog::checkChoice);
    connect(m_command, &QLineEdit::textChanged, this, &EditorDialog::checkChoice);
    connect(buttons, &QDialogButtonBox::accepted, this, &QDialog::accept);
    connect(buttons, &QDialogButtonBox::rejected, this, &QDialog::reject);
}

EditorChoice EditorDialog::choice() const
{
    return {static_cast<EditorChoice::Kind>(m_kinds->checkedId()), m_command->text().trimmed()};
}

void EditorDialog::checkChoice()
{
    const EditorChoice editor = choice();
    const bool isCustom = editor.kind == EditorChoice::Kind::Custom;
    const QString mistake = isCustom ? mistakeInEditorCommand(editor.command) : QString();
    m_command->setEnabled(isCustom);
    // An empty field is no mistake yet.
    m_mistake->setText(editor.command.isEmpty() ? QString() : mistake);
    m_accept->setEnabled(mistake.isEmpty());
}

} // namespace jitlens
