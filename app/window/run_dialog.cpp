#include "app/window/run_dialog.h"

#include "views/common/theme.h"
#include "views/recording/output_pane.h"
#include "views/text/display_text.h"

#include <QBoxLayout>
#include <QCheckBox>
#include <QDialogButtonBox>
#include <QFileDialog>
#include <QFormLayout>
#include <QLineEdit>
#include <QListWidget>
#include <QMessageBox>
#include <QProcess>
#include <QPushButton>

namespace jitlens {
namespace {

QLineEdit* field(const char* name, const QString& hint)
{
    auto* edit = new QLineEdit;
    edit->setObjectName(name);
    edit->setPlaceholderText(hint);
    return edit;
}

// What QProcess::splitCommand takes apart again.
QString joinedCommand(QStringList words)
{
    for (auto& word : words) {
        word.replace(u'"', R"(""")");
        if (word.contains(u' '))
            word = u'"' + word + u'"';
    }
    return words.join(u' ');
}

} // namespace

RunDialog::RunDialog(QWidget* parent)
    : QDialog(parent)
    , m_command(field("runCommand", tr("java -jar app.jar    (no shell; \"double quotes\" keep words together)")))
    , m_folder(field("runFolder", {}))
    , m_log(field("runLog", tr("Optional. By default jit-1.log, jit-2.log and so on, in that folder")))
    , m_options(field("runOptions", tr("Optional. Each JVM gets them, and they win over the command's own")))
    , m_assembly(field("runAssembly", tr("Optional. Adds the JVM's comments to these methods: Parser::parse acme.*")))
    , m_agent(new QCheckBox(tr("Load JITLens's a&gent, which records CPU samples, machine code and classes")))
    , m_count(new QCheckBox(tr("Co&unt how often each instruction runs. Such a run has no C2, and is much slower")))
    , m_run(new QPushButton(tr("&Run")))
    , m_stop(new QPushButton(tr("&Stop")))
    , m_output(new OutputPane)
    , m_jvms(new QListWidget)
{
    setWindowTitle(tr("Run and Record"));
    m_command->setFont(codeFont(font()));
    m_agent->setObjectName("runAgent");
    m_count->setObjectName("runCount");
    m_run->setObjectName("startRun");
    m_stop->setObjectName("stopRun");
    m_output->setObjectName("runOutput");
    m_output->setPlaceholderText(tr("The program's output shows here. Its log opens when it ends or you stop it."));
    m_jvms->setObjectName("recordedJvms");
    m_jvms->setAccessibleName(tr("Recorded JVMs"));
    m_jvms->setMaximumHeight(6 * fontMetrics().height());
    m_jvms->hide();
    auto* browse = m_folder->addAction(glyphIcon(Glyph::Folder), QLineEdit::TrailingPosition);
    browse->setToolTip(tr("Choose the folder"));

    auto* form = new QFormLayout;
    form->addRow(tr("&Command"), m_command);
    form->addRow(tr("In &folder"), m_folder);
    form->addRow(tr("&Log"), m_log);
    form->addRow(tr("Add JVM &options"), m_options);
    form->addRow(tr("Print &machine code of"), m_assembly);
    form->addRow(QString(), m_agent);
    form->addRow(QString(), m_count);
    auto* buttons = new QDialogButtonBox(QDialogButtonBox::Close);
    buttons->addButton(m_run, QDialogButtonBox::ActionRole);
    buttons->addButton(m_stop, QDialogButtonBox::ActionRole);
    m_run->setDefault(true);
    auto* layout = new QVBoxLayout(this);
    layout->addLayout(form);
    layout->addWidget(m_output, 1);
    layout->addWidget(m_jvms);
    layout->addWidget(buttons);
    resize(110 * fontMetrics().averageCharWidth(), 30 * fontMetrics().height());
    setRunning(false);

    connect(browse, &QAction::triggered, this, [this] {
        if (const auto path = QFileDialog::getExistingDirectory(this, tr("Run In"), m_folder->text()); !path.isEmpty())
            m_folder->setText(path);
    });
    connect(m_run, &QPushButton::clicked, this, &RunDialog::run);
    connect(m_stop, &QPushButton::clicked, this, &RunDialog::stopRequested);
    connect(buttons, &QDialogButtonBox::rejected, this, &QDialog::reject);
    connect(m_jvms, &QListWidget::currentItemChanged, this, [this](const QListWidgetItem* item) {
        if (item)
            emit logChosen(item->data(Qt::UserRole).toString());
    });
}

void RunDialog::setRequest(const RecordRequest& request)
{
    m_command->setText(joinedCommand(request.command));
    m_folder->setText(request.workingFolder);
    m_log->setText(request.log);
    m_assembly->setText(joinedCommand(request.assemblyPatterns));
    m_agent->setChecked(request.loadsAgent);
    m_count->setChecked(request.counts);
    m_options->setText(joinedCommand(request.addedOptions));
}

void RunDialog::propose(const RecordRequest& request, const QString& caution)
{
    setRequest(request);
    m_command->setCursorPosition(0);
    showJvms({});
    m_output->clear();
    m_output->addRemark(caution, true);
    m_output->addRemark(displayText(m_command->text().toStdString()), false);
    m_output->addRemark(tr("With the JVM options %1").arg(displayText(m_options->text().toStdString())), false);
}

RecordRequest RunDialog::request() const
{
    return {.command = QProcess::splitCommand(m_command->text()),
            .workingFolder = m_folder->text(),
            .log = m_log->text(),
            .assemblyPatterns = QProcess::splitCommand(m_assembly->text()),
            .loadsAgent = m_agent->isChecked(),
            .addedOptions = QProcess::splitCommand(m_options->text()),
            .counts = m_count->isChecked()};
}

void RunDialog::run()
{
    RecordRequest wanted = request();
    if (wanted.command.isEmpty()) {
        m_output->addRemark(tr("Type a command to run."), true);
        return m_command->setFocus();
    }
    if (!wanted.log.isEmpty() && QDir(wanted.workingFolder).exists(wanted.log)) {
        QMessageBox question(QMessageBox::Question, windowTitle(),
                             tr("%1 exists already. Replace that recording?").arg(wanted.log),
                             QMessageBox::Yes | QMessageBox::No, this);
        question.setTextFormat(Qt::PlainText);
        question.setDefaultButton(QMessageBox::No);
        wanted.overwrites = question.exec() == QMessageBox::Yes;
        if (!wanted.overwrites)
            return;
    }
    m_output->clear();
    showJvms({});
    emit runRequested(wanted);
}

void RunDialog::setRunning(bool isRunning)
{
    m_run->setEnabled(!isRunning);
    m_stop->setEnabled(isRunning);
}

void RunDialog::showJvms(const QList<RecordedJvm>& jvms)
{
    const QSignalBlocker quiet(m_jvms);
    m_jvms->clear();
    for (const RecordedJvm& jvm : jvms)
        (new QListWidgetItem(displayLines(QFileInfo(jvm.log).fileName() + "   " + jvm.description()), m_jvms))
            ->setData(Qt::UserRole, jvm.log);
    m_jvms->setCurrentRow(0);
    m_jvms->setVisible(jvms.size() > 1);
}

} // namespace jitlens
