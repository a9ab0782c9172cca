#include "app/window/attach_dialog.h"

#include "app/attach/attach.h"
#include "app/attach/running_jvm.h"
#include "views/common/progress_strip.h"
#include "views/common/theme.h"
#include "views/text/display_text.h"

#include <QBoxLayout>
#include <QDialogButtonBox>
#include <QFileDialog>
#include <QFormLayout>
#include <QLineEdit>
#include <QMessageBox>
#include <QPushButton>
#include <QSpinBox>
#include <QTreeWidget>

namespace jitlens {
namespace {

QString freeAgentFile(qint64 process)
{
    // A window that the desktop starts can have any folder as its current one.
    const QDir folder = QFileInfo(QDir::currentPath()).isWritable() ? QDir::current() : QDir::home();
    auto name = QStringLiteral("jvm-%1.agent").arg(process);
    for (int number = 2; folder.exists(name); ++number)
        name = QStringLiteral("jvm-%1.%2.agent").arg(process).arg(number);
    return folder.filePath(name);
}

} // namespace

AttachDialog::AttachDialog(QWidget* parent)
    : QDialog(parent)
    , m_job(tr("This machine's memory is full. Close other programs, and attach again."))
    , m_jvms(new QTreeWidget)
    , m_seconds(new QSpinBox)
    , m_file(new QLineEdit)
    , m_message(wrappedLabel({}))
    , m_progress(new ProgressStrip(m_job))
    , m_refresh(new QPushButton(tr("&Refresh")))
    , m_attach(new QPushButton(tr("&Attach")))
{
    setWindowTitle(tr("Attach to a JVM"));
    m_jvms->setObjectName("runningJvms");
    m_jvms->setAccessibleName(tr("Running JVMs"));
    m_jvms->setHeaderLabels({tr("PID"), tr("JDK"), tr("Program")});
    m_jvms->setRootIsDecorated(false);
    m_jvms->setAllColumnsShowFocus(true);
    m_seconds->setObjectName("attachSeconds");
    m_seconds->setRange(0, AttachRequest::MostSeconds);
    m_seconds->setValue(AttachRequest::DefaultSeconds);
    m_seconds->setSuffix(tr(" s"));
    m_seconds->setSizePolicy(QSizePolicy::Fixed, QSizePolicy::Fixed);
    m_file->setObjectName("attachFile");
    m_message->setObjectName("attachMessage");
    m_attach->setObjectName("startAttach");
    auto* browse = m_file->addAction(glyphIcon(Glyph::Folder), QLineEdit::TrailingPosition);
    browse->setToolTip(tr("Choose the file"));
    layOut();

    connect(browse, &QAction::triggered, this, [this] {
        const auto path =
            QFileDialog::getSaveFileName(this, tr("Write To"), file(), {}, nullptr, QFileDialog::DontConfirmOverwrite);
        if (!path.isEmpty())
            m_file->setText(path);
    });
    connect(m_jvms, &QTreeWidget::itemSelectionChanged, this, &AttachDialog::updateControls);
    connect(m_jvms, &QTreeWidget::itemDoubleClicked, m_attach, &QPushButton::click);
    connect(m_refresh, &QPushButton::clicked, this, &AttachDialog::listJvms);
    connect(m_attach, &QPushButton::clicked, this, &AttachDialog::attach);
    connect(&m_job, &BackgroundJob::started, this, &AttachDialog::updateControls);
    connect(&m_job, &BackgroundJob::ended, this, &AttachDialog::updateControls);
    connect(&m_job, &BackgroundJob::failed, this, &AttachDialog::showMessage);
}

void AttachDialog::layOut()
{
    auto* form = new QFormLayout;
    form->addRow(tr("&Sample for"), m_seconds);
    form->addRow(tr("&Write to"), m_file);
    auto* buttons = new QDialogButtonBox(QDialogButtonBox::Close);
    buttons->addButton(m_attach, QDialogButtonBox::ActionRole);
    buttons->addButton(m_refresh, QDialogButtonBox::ResetRole);
    connect(buttons, &QDialogButtonBox::rejected, this, &AttachDialog::reject);
    auto* layout = new QVBoxLayout(this);
    layout->addWidget(wrappedLabel(
        tr("Copies the compiled code of a running JVM, and takes CPU samples. Your program keeps running."), true));
    layout->addWidget(m_jvms, 1);
    layout->addLayout(form);
    layout->addWidget(m_message);
    layout->addWidget(m_progress);
    layout->addWidget(buttons);
    m_attach->setDefault(true);
    resize(110 * fontMetrics().averageCharWidth(), 26 * fontMetrics().height());
}

void AttachDialog::listJvms()
{
    if (m_job.isRunning())
        return;
    const qint64 chosen = chosenProcess();
    m_jvms->clear();
    for (const RunningJvm& jvm : runningJvms()) {
        auto* row = new QTreeWidgetItem(m_jvms, {QString::number(jvm.process.id), displayLines(jvm.version),
                                                 displayLines(jvm.command.simplified())});
        if (jvm.process.id == chosen)
            m_jvms->setCurrentItem(row);
    }
    m_jvms->resizeColumnToContents(0);
    m_jvms->resizeColumnToContents(1);
    const bool isEmpty = m_jvms->topLevelItemCount() == 0;
    showMessage(isEmpty ? tr("None of your processes is a HotSpot JVM. Start one, then press Refresh.") : QString());
    updateControls();
}

void AttachDialog::reject()
{
    m_job.cancel();
    QDialog::reject();
}

qint64 AttachDialog::chosenProcess() const
{
    const QTreeWidgetItem* row = m_jvms->selectedItems().value(0);
    return row ? row->text(0).toLongLong() : 0;
}

QString AttachDialog::file() const
{
    return m_file->text().isEmpty() ? freeAgentFile(chosenProcess()) : QFileInfo(m_file->text()).absoluteFilePath();
}

bool AttachDialog::mayWrite(const QString& path)
{
    if (!QFileInfo(path).isFile())
        return true;
    QMessageBox question(QMessageBox::Question, windowTitle(), tr("%1 exists already. Replace it?").arg(path),
                         QMessageBox::Yes | QMessageBox::No, this);
    question.setTextFormat(Qt::PlainText);
    question.setDefaultButton(QMessageBox::No);
    return question.exec() == QMessageBox::Yes;
}

void AttachDialog::attach()
{
    const AttachRequest request{chosenProcess(), file(), m_seconds->value()};
    if (!mayWrite(request.file))
        return;
    showMessage({});
    m_progress->setText(tr("Sampling JVM %1").arg(request.process));
    m_job.start([this, request](BackgroundJob::Progress& progress) -> BackgroundJob::Finish {
        const auto result =
            attachTo(request, [&](double seconds) { return progress.report(seconds, request.seconds); });
        if (!result)
            return {};
        return [this, request, warnings = result->warnings] {
            showMessage(warnings.join(u'\n'));
            if (warnings.isEmpty())
                accept();
            emit attached(request.file);
        };
    });
}

void AttachDialog::showMessage(const QString& text)
{
    m_message->setText(displayLines(text));
    m_message->setVisible(!text.isEmpty());
}

void AttachDialog::updateControls()
{
    const bool isChosen = chosenProcess() != 0;
    for (QWidget* control : QList<QWidget*>{m_jvms, m_seconds, m_file, m_refresh})
        control->setEnabled(!m_job.isRunning());
    m_attach->setEnabled(isChosen && !m_job.isRunning());
    m_file->setPlaceholderText(isChosen ? freeAgentFile(chosenProcess()) : tr("jvm-PID.agent"));
}

} // namespace jitlens
