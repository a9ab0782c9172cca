#pragma once

#include "views/export/listing_export.h"

#include <QDialog>

class QButtonGroup;
class QComboBox;
class QDialogButtonBox;
class QLabel;
class QLineEdit;

namespace jitlens {

struct ExportRequest
{
    std::vector<ListingChoice> choices;
    ListingFormat format = ListingFormat::Html;
    QString path;
};

// Asks what to export, as what, and where.
class ExportDialog : public QDialog
{
    Q_OBJECT

public:
    ExportDialog(std::shared_ptr<const JitLog> log, const Listing& listing, QString logPath, const QString& folder,
                 QWidget* parent);

    ExportRequest request() const;
    void accept() override;

private:
    std::vector<ListingChoice> choices() const;
    void updateCount();
    void updateSuffix();
    void browse();

    std::shared_ptr<const JitLog> m_log;
    ListingChoice m_current;
    QString m_logPath;
    QButtonGroup* m_scope;
    QLineEdit* m_pattern;
    QLabel* m_count;
    QComboBox* m_format;
    QLineEdit* m_path;
    QDialogButtonBox* m_buttons;
};

} // namespace jitlens
