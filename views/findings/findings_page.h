#pragma once

#include "model/queries/finding_arrangement.h"
#include "model/queries/findings_query.h"
#include "views/pages/page.h"

class QCheckBox;
class QComboBox;
class QLabel;
class QMenu;
class QPushButton;

namespace jitlens {

class FindingList;
class HiddenFindings;
class TextPane;

class FindingsPage : public Page
{
    Q_OBJECT

public:
    explicit FindingsPage(HiddenFindings& hidden);

    // As HTML, JSON or text by the path's ending.
    void exportTo(const QString& path);

signals:
    // To run the program again with these JVM options, and compare.
    void trialRequested(const QStringList& flags);

protected:
    Work work() override;
    void clear() override;

private:
    FindingArrangement arrangement() const;
    void showFindings();
    void showCounts();
    void addListActions(QMenu* menu);
    void showDetails();
    void requestTrial();

    HiddenFindings& m_hidden;
    FindingsResult m_result;
    QLabel* m_summary;
    QCheckBox* m_showsFolded;
    QCheckBox* m_showsHidden;
    QComboBox* m_grouping;
    QPushButton* m_try;
    FindingList* m_list;
    TextPane* m_details;
    QWidget* m_body;
    QLabel* m_whyEmpty;
};

} // namespace jitlens
