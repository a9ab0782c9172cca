#include "views/dialogs/class_path_dialog.h"

#include "views/common/widgets.h"
#include "views/text/display_text.h"

#include <QDialogButtonBox>
#include <QFileDialog>
#include <QGridLayout>
#include <QListWidget>
#include <QPushButton>

namespace jitlens {
namespace {

enum Role { PathRole = Qt::UserRole, KindRole };

} // namespace

ClassPathDialog::ClassPathDialog(const QString& folder, QWidget* parent)
    : QDialog(parent)
    , m_list(new QListWidget)
{
    setWindowTitle(tr("Class and Source Paths"));
    resize(fontMetrics().averageCharWidth() * 100, fontMetrics().height() * 20);
    m_list->setSelectionMode(QAbstractItemView::ExtendedSelection);

    auto* side = new QVBoxLayout;
    const auto addButton = [&](const QString& text, auto onClick) {
        auto* button = new QPushButton(text);
        button->setAutoDefault(false);
        connect(button, &QPushButton::clicked, this, std::move(onClick));
        side->addWidget(button);
    };
    addButton(tr("Add &Folder or JDK…"),
              [this, folder] { add(Classes, {QFileDialog::getExistingDirectory(this, {}, folder)}); });
    addButton(tr("Add &Jars…"), [this, folder] {
        const auto filter = tr("Classes (*.jar *.war *.ear *.zip *.jmod *.class);;All files (*)");
        add(Classes, QFileDialog::getOpenFileNames(this, {}, folder, filter));
    });
    addButton(tr("Add Class-&Load Log…"),
              [this, folder] { add(ClassLoadLog, {QFileDialog::getOpenFileName(this, {}, folder)}); });
    addButton(tr("Add &Source Folder…"),
              [this, folder] { add(Sources, {QFileDialog::getExistingDirectory(this, {}, folder)}); });
    addButton(tr("Add Source &Archives…"), [this, folder] {
        add(Sources, QFileDialog::getOpenFileNames(this, {}, folder, tr("Sources (*.jar *.zip);;All files (*)")));
    });
    addButton(tr("&Remove"), [this] { qDeleteAll(m_list->selectedItems()); });
    side->addStretch();

    auto* help = plainLabel(
        tr("Add the classes and sources that JITLens has not found. It searches them first, and remembers them "
           "for all logs in this log's folder. A class-load log (-Xlog:class+load:file=classes.txt) "
           "also finds the classes of custom class loaders."),
        true);
    help->setWordWrap(true);
    auto* buttons = new QDialogButtonBox(QDialogButtonBox::Ok | QDialogButtonBox::Cancel);
    connect(buttons, &QDialogButtonBox::accepted, this, &QDialog::accept);
    connect(buttons, &QDialogButtonBox::rejected, this, &QDialog::reject);

    auto* layout = new QGridLayout(this);
    layout->addWidget(help, 0, 0, 1, 2);
    layout->addWidget(m_list, 1, 0);
    layout->addLayout(side, 1, 1);
    layout->addWidget(buttons, 2, 0, 1, 2);
}

void ClassPathDialog::add(Kind kind, const QStringList& paths)
{
    const std::array remarks{QString(), tr("  (class-load log)"), tr("  (sources)"),
                             tr("  (your code, or with - not yours)")};
    for (const auto& path : paths) {
        if (path.isEmpty() || entries(kind).contains(path))
            continue;
        auto* item = new QListWidgetItem(displayLines(QDir::toNativeSeparators(path)) + remarks[kind], m_list);
        item->setData(PathRole, path);
        item->setData(KindRole, int{kind});
    }
}

QStringList ClassPathDialog::entries(Kind kind) const
{
    QStringList paths;
    for (int row = 0; row < m_list->count(); ++row) {
        if (m_list->item(row)->data(KindRole).toInt() == kind)
            paths += m_list->item(row)->data(PathRole).toString();
    }
    return paths;
}

} // namespace jitlens
