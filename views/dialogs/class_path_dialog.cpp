#include "views/dialogs/class_path_dialog.h"

#include "views/common/widgets.h"

#include <QDialogButtonBox>
#include <QFileDialog>
#include <QGridLayout>
#include <QListWidget>
#include <QPushButton>

namespace jitlens {
namespace {

enum Role { PathRole = Qt::UserRole, IsClassLoadLogRole };

} // namespace

ClassPathDialog::ClassPathDialog(const QStringList& paths, const QStringList& classLoadLogs, const QString& folder,
                                 QWidget* parent)
    : QDialog(parent)
    , m_list(new QListWidget)
{
    setWindowTitle(tr("Class Path"));
    resize(fontMetrics().averageCharWidth() * 100, fontMetrics().height() * 20);
    m_list->setSelectionMode(QAbstractItemView::ExtendedSelection);
    for (const auto& path : paths)
        add(path, false);
    for (const auto& path : classLoadLogs)
        add(path, true);

    auto* side = new QVBoxLayout;
    const auto addButton = [&](const QString& text, auto onClick) {
        auto* button = new QPushButton(text);
        button->setAutoDefault(false);
        connect(button, &QPushButton::clicked, this, onClick);
        side->addWidget(button);
    };
    addButton(tr("Add &Folder or JDK…"),
              [this, folder] { addPath(QFileDialog::getExistingDirectory(this, {}, folder)); });
    addButton(tr("Add &Jars…"), [this, folder] {
        const auto filter = tr("Classes (*.jar *.war *.ear *.zip *.jmod *.class);;All files (*)");
        for (const auto& path : QFileDialog::getOpenFileNames(this, {}, folder, filter))
            addPath(path);
    });
    addButton(tr("Add Class-&Load Log…"),
              [this, folder] { add(QFileDialog::getOpenFileName(this, {}, folder), true); });
    addButton(tr("&Remove"), [this] { qDeleteAll(m_list->selectedItems()); });
    side->addStretch();

    auto* help =
        plainLabel(tr("These are searched before the class path and the JDK that the log names, and are remembered "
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

void ClassPathDialog::add(const QString& path, bool isClassLoadLog)
{
    if (path.isEmpty() || entries(isClassLoadLog).contains(path))
        return;
    auto* item =
        new QListWidgetItem(QDir::toNativeSeparators(path) + (isClassLoadLog ? tr("  (class-load log)") : ""), m_list);
    item->setData(PathRole, path);
    item->setData(IsClassLoadLogRole, isClassLoadLog);
}

QStringList ClassPathDialog::entries(bool classLoadLogs) const
{
    QStringList paths;
    for (int row = 0; row < m_list->count(); ++row) {
        if (m_list->item(row)->data(IsClassLoadLogRole).toBool() == classLoadLogs)
            paths += m_list->item(row)->data(PathRole).toString();
    }
    return paths;
}

} // namespace jitlens
