#include "views/dialogs/export_dialog.h"

#include "model/log/method_history.h"
#include "model/text/wording.h"
#include "views/common/widgets.h"
#include "views/text/display_text.h"

#include <QButtonGroup>
#include <QCheckBox>
#include <QComboBox>
#include <QDialogButtonBox>
#include <QFileDialog>
#include <QFormLayout>
#include <QLineEdit>
#include <QMessageBox>
#include <QPushButton>
#include <QRadioButton>
#include <QRegularExpression>

#include <algorithm>

namespace jitlens {
namespace {

enum ExportScope { ThisListing, ThisClass, Pattern };

struct FormatChoice
{
    const char* label;
    const char* suffix;
    ListingFormat format;
};

constexpr std::array<FormatChoice, 3> Formats{{{"HTML, in one file", "html", ListingFormat::Html},
                                               {"Text", "txt", ListingFormat::Text},
                                               {"JSON", "json", ListingFormat::Json}}};

} // namespace

ExportDialog::ExportDialog(std::shared_ptr<const JitLog> log, const Listing& listing, const PaneChoice& panes,
                           QString logPath, const QString& folder, QWidget* parent)
    : QDialog(parent)
    , m_log(std::move(log))
    , m_current{listing.method, std::nullopt, listing.frame}
    , m_logPath(std::move(logPath))
    , m_scope(new QButtonGroup(this))
    , m_pattern(new QLineEdit(QString::fromStdString(listing.method.holder) + "::*"))
    , m_count(plainLabel({}, true))
    , m_source(new QCheckBox(tr("&Source")))
    , m_assembly(new QCheckBox(tr("&Assembly")))
    , m_syntax(panes.syntax)
    , m_format(new QComboBox)
    , m_path(new QLineEdit)
    , m_buttons(new QDialogButtonBox(QDialogButtonBox::Ok | QDialogButtonBox::Cancel))
{
    setWindowTitle(tr("Export Listings"));
    setMinimumWidth(fontMetrics().averageCharWidth() * 80);
    auto* form = new QFormLayout(this);
    const auto addScope = [&](ExportScope scope, const char* name, const QString& text) {
        auto* button = new QRadioButton(text);
        button->setObjectName(name);
        m_scope->addButton(button, scope);
        form->addRow(scope == ThisListing ? tr("Export:") : QString(), button);
    };
    addScope(ThisListing, "thisListing", tr("This &listing"));
    addScope(ThisClass, "thisClass", tr("Every compiled or inlined method of this &class"));
    addScope(Pattern, "byPattern", tr("Methods that match a &pattern:"));
    m_scope->button(ThisListing)->setChecked(true);
    form->addRow(QString(), m_pattern);
    form->addRow(QString(), m_count);

    m_source->setChecked(panes.source);
    m_assembly->setChecked(panes.assembly);
    auto* paneRow = new QHBoxLayout;
    paneRow->addWidget(m_source);
    paneRow->addWidget(m_assembly, 1);
    form->addRow(tr("With:"), paneRow);
    m_format->setObjectName("format");
    for (const FormatChoice& choice : Formats)
        m_format->addItem(choice.label);
    form->addRow(tr("&Format:"), m_format);
    static const QRegularExpression unsafe(QStringLiteral(R"([^\w.$-])"));
    m_path->setObjectName("path");
    m_path->setText(QDir(folder).filePath(displayText(listing.method.brief()).remove(unsafe) + ".html"));
    auto* browseButton = new QPushButton(tr("&Browse…"));
    auto* pathRow = new QHBoxLayout;
    pathRow->addWidget(m_path, 1);
    pathRow->addWidget(browseButton);
    form->addRow(tr("File:"), pathRow);
    m_buttons->button(QDialogButtonBox::Ok)->setText(tr("Export"));
    form->addRow(m_buttons);

    connect(m_scope, &QButtonGroup::idClicked, this, &ExportDialog::updateCount);
    connect(m_pattern, &QLineEdit::textChanged, this, &ExportDialog::updateCount);
    connect(m_format, &QComboBox::currentIndexChanged, this, &ExportDialog::updateSuffix);
    connect(m_path, &QLineEdit::textChanged, this, [this](const QString& path) {
        for (int i = 0; i < std::ssize(Formats); ++i) {
            if (QFileInfo(path).suffix() == Formats[i].suffix)
                m_format->setCurrentIndex(i);
        }
    });
    connect(browseButton, &QPushButton::clicked, this, &ExportDialog::browse);
    connect(m_buttons, &QDialogButtonBox::accepted, this, &ExportDialog::accept);
    connect(m_buttons, &QDialogButtonBox::rejected, this, &QDialog::reject);
    updateCount();
}

ExportRequest ExportDialog::request() const
{
    return {choices(),
            Formats[m_format->currentIndex()].format,
            m_path->text(),
            {m_source->isChecked(), m_assembly->isChecked(), m_syntax}};
}

void ExportDialog::accept()
{
    const QFileInfo file(m_path->text());
    if (file.exists() && file.canonicalFilePath() == QFileInfo(m_logPath).canonicalFilePath()) {
        m_count->setText(tr("That file is the log itself. Choose another."));
        return;
    }
    if (file.isFile()) {
        QMessageBox question(QMessageBox::Question, windowTitle(),
                             tr("%1 exists. Replace it?").arg(displayLines(file.fileName())),
                             QMessageBox::Yes | QMessageBox::No, this);
        question.setTextFormat(Qt::PlainText);
        if (question.exec() != QMessageBox::Yes)
            return;
    }
    QDialog::accept();
}

std::vector<ListingChoice> ExportDialog::choices() const
{
    if (m_scope->checkedId() == Pattern)
        return chooseListings(*m_log, m_pattern->text().toStdString());
    if (m_scope->checkedId() == ThisListing)
        return {m_current};
    // A pattern's package is optional, so it can also match a namesake.
    auto inClass = chooseListings(*m_log, m_current.method.holder + "::*");
    std::erase_if(inClass,
                  [&](const ListingChoice& choice) { return choice.method.holder != m_current.method.holder; });
    return inClass;
}

void ExportDialog::updateCount()
{
    const auto count = std::ssize(choices());
    m_pattern->setEnabled(m_scope->checkedId() == Pattern);
    m_count->setText(count == 0 ? tr("No method matches.")
                                : displayText(counted(count, "listing") + ", with inlined calls expanded"));
    m_buttons->button(QDialogButtonBox::Ok)->setEnabled(count > 0);
}

void ExportDialog::updateSuffix()
{
    const auto suffix = QFileInfo(m_path->text()).suffix();
    const char* wanted = Formats[m_format->currentIndex()].suffix;
    if (suffix != wanted && std::ranges::any_of(Formats, [&](const auto& known) { return suffix == known.suffix; }))
        m_path->setText(m_path->text().chopped(suffix.size()) + wanted);
}

void ExportDialog::browse()
{
    const auto path = QFileDialog::getSaveFileName(this, windowTitle(), m_path->text(), {}, nullptr,
                                                   QFileDialog::DontConfirmOverwrite);
    if (!path.isEmpty())
        m_path->setText(path);
}

} // namespace jitlens
