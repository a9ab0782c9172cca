#pragma once

#include <QDialog>

class QListWidget;

namespace jitlens {

// Edits the places that the user adds to those the log names.
class ClassPathDialog : public QDialog
{
    Q_OBJECT

public:
    ClassPathDialog(const QStringList& paths, const QStringList& classLoadLogs, const QString& folder, QWidget* parent);

    void addPath(const QString& path) { add(path, false); }
    QStringList paths() const { return entries(false); }
    QStringList classLoadLogs() const { return entries(true); }

private:
    void add(const QString& path, bool isClassLoadLog);
    QStringList entries(bool classLoadLogs) const;

    QListWidget* m_list;
};

} // namespace jitlens
