#include "views/sandbox/sandbox_page.h"

#include "views/common/code_editor.h"
#include "views/common/widgets.h"
#include "views/recording/output_pane.h"
#include "views/sandbox/switch_panel.h"
#include "views/text/display_text.h"

#include <QAction>
#include <QComboBox>
#include <QFileDialog>
#include <QInputDialog>
#include <QMessageBox>
#include <QPushButton>
#include <QRegularExpression>
#include <QSplitter>

#include <utility>

namespace jitlens {

SandboxPage::SandboxPage()
    : m_files(new QComboBox)
    , m_jdks(new QComboBox)
    , m_run(new QPushButton(tr("Run")))
    , m_stop(new QPushButton(tr("Stop")))
    , m_discard(new QPushButton)
    , m_status(new ElidedLabel)
    , m_addJdk(new QAction(tr("Choose a JDK…"), this))
    , m_banners(new Banners)
    , m_editor(new CodeEditor({}))
    , m_switches(new SwitchPanel)
    , m_output(new OutputPane)
{
    m_files->setObjectName("sandboxFile");
    m_files->setAccessibleName(tr("File"));
    m_jdks->setAccessibleName(tr("JDK"));
    for (QComboBox* box : {m_files, m_jdks})
        box->setSizeAdjustPolicy(QComboBox::AdjustToContents);
    m_run->setObjectName("runSandbox");
    m_run->setShortcut(tr("Ctrl+R"));
    m_run->setToolTip(tr("Compile, record, and open the result (Ctrl+R)"));
    m_stop->setObjectName("stopSandbox");
    m_stop->setToolTip(tr("End the program, and open what it has logged"));
    m_discard->setObjectName("discardSandboxFile");
    m_status->setObjectName("sandboxStatus");
    m_status->setProperty("dim", true);
    m_editor->setObjectName("sandboxEditor");
    m_editor->setAccessibleName(tr("Program"));
    m_output->setObjectName("sandboxOutput");
    m_output->setPlaceholderText(
        tr("The compiler's and the program's output show here. Click an error to go to its line."));
    auto* create = new QPushButton(tr("New…"));

    auto* text = splitter("sandboxOutputSplitter", Qt::Vertical, {{m_editor, 4}, {m_output, 1}});
    auto* body = splitter("sandboxSplitter", Qt::Horizontal, {{text, 4}, {m_switches, 1}});
    fill(this, {toolRow({m_files, m_jdks, m_run, m_stop, m_status, create, m_discard}, m_status), m_banners, body},
         body);
    setFocusProxy(m_editor);
    setRunning(false, {});

    connect(m_files, &QComboBox::currentIndexChanged, this, &SandboxPage::fileChosen);
    connect(m_jdks, &QComboBox::activated, this,
            [this] { jdkHome().isEmpty() ? m_addJdk->trigger() : emit jdkChosen(); });
    connect(m_addJdk, &QAction::triggered, this,
            [this] { emit jdkAdded(QFileDialog::getExistingDirectory(this, tr("The Folder of a JDK"))); });
    connect(m_run, &QPushButton::clicked, this, &SandboxPage::runRequested);
    connect(m_stop, &QPushButton::clicked, this, &SandboxPage::stopRequested);
    connect(create, &QPushButton::clicked, this, &SandboxPage::askForName);
    connect(m_discard, &QPushButton::clicked, this, &SandboxPage::discard);
    connect(m_output, &OutputPane::lineChosen, this, &SandboxPage::goToLineIn);
}

void SandboxPage::setFiles(const QStringList& names, const QString& chosen)
{
    const QSignalBlocker quiet(m_files);
    m_files->clear();
    m_files->addItems(names);
    m_files->setCurrentText(chosen);
}

QString SandboxPage::file() const
{
    return m_files->currentText();
}

void SandboxPage::showFile(const QString& text, bool isExample)
{
    m_isExample = isExample;
    m_discard->setText(isExample ? tr("Revert") : tr("Delete…"));
    m_discard->setToolTip(isExample ? tr("Go back to the example as it came. Ctrl+Z undoes that.") : "");
    m_editor->setFileName(file());
    m_editor->setPlainText(text);
}

void SandboxPage::setJdks(const QList<JdkChoice>& jdks, const QString& chosenHome)
{
    m_jdks->clear();
    for (const JdkChoice& jdk : jdks) {
        m_jdks->addItem(tr("JDK %1").arg(jdk.version), jdk.home);
        m_jdks->setItemData(m_jdks->count() - 1, tooltipText(jdk.home.toStdString()), Qt::ToolTipRole);
    }
    m_jdks->addItem(jdks.isEmpty() ? tr("No JDK…") : tr("Other…"));
    m_jdks->setCurrentIndex(chosenHome.isEmpty() ? 0 : std::max(m_jdks->findData(chosenHome), 0));
    m_banners->clear();
    if (jdks.isEmpty()) {
        m_banners->add({tr("No JDK was found, and the sandbox needs one to compile and run. Install one (on Debian: "
                           "default-jdk-headless), or choose its folder."),
                        true, m_addJdk});
    }
    setRunning(m_stop->isEnabled(), m_status->text());
}

QString SandboxPage::jdkHome() const
{
    return m_jdks->currentData().toString();
}

void SandboxPage::setRunning(bool isRunning, const QString& status)
{
    m_run->setEnabled(!isRunning && !jdkHome().isEmpty());
    m_stop->setEnabled(isRunning);
    m_status->setText(status);
}

void SandboxPage::goToLineIn(const QString& text)
{
    // Each compiler has its own way: "A.java:3: error", "A.kt:3:5: error", "A.groovy: 3: unexpected".
    const auto place = QRegularExpression::escape(file()) + R"(: ?(\d+))";
    auto match = QRegularExpression(place + R"((:\d+)?: error)").match(text);
    if (!match.hasMatch())
        match = QRegularExpression(place).match(text);
    if (match.hasMatch())
        m_editor->goToLine(match.captured(1).toInt());
}

void SandboxPage::askForName()
{
    const auto name =
        QInputDialog::getText(this, tr("New Sandbox File"), tr("Its name, ending in .java, .kt, .scala or .groovy:"),
                              QLineEdit::Normal, "Experiment.java");
    if (!name.isEmpty())
        emit newFileRequested(name.trimmed());
}

void SandboxPage::discard()
{
    if (m_isExample
        || QMessageBox::question(this, tr("Delete"), tr("Delete %1 for good?").arg(file().toHtmlEscaped()),
                                 QMessageBox::Yes | QMessageBox::No, QMessageBox::No)
               == QMessageBox::Yes)
        emit discardRequested();
}

void SandboxPage::showEvent(QShowEvent* event)
{
    QWidget::showEvent(event);
    if (!std::exchange(m_wasShown, true))
        emit firstShown();
}

} // namespace jitlens
