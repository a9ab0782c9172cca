#pragma once

#include <QDialog>

class QListWidget;

namespace jitlens {

// Edits the places that the user adds to those the log names.
class ClassPathDialog : public QDialog
{
    Q_OBJECT

public:
    enum Kind : std::uint8_t { Classes, ClassLoadLog, Sources, AppPattern };

    ClassPathDialog(const QString& folder, QWidget* parent);

    void add(Kind kind, const QStringList& paths);
    QStringList entries(Kind kind) const;

private:
    QListWidget* m_list;
};

} // namespace jitlens
