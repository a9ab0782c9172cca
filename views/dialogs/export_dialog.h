#pragma once

#include "views/export/listing_export.h"

#include <QDialog>

class QButtonGroup;
class QCheckBox;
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
    PaneChoice panes;
};

// Asks what to export, as what, and where.
class ExportDialog : public QDialog
{
    Q_OBJECT

public:
    ExportDialog(std::shared_ptr<const JitLog> log, const Listing& listing, const PaneChoice& panes, QString logPath,
                 const QString& folder, QWidget* parent);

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
    QCheckBox* m_source;
    QCheckBox* m_assembly;
    Syntax m_syntax;
    QComboBox* m_format;
    QLineEdit* m_path;
    QDialogButtonBox* m_buttons;
};

} // namespace jitlens
