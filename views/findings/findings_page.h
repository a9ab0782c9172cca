#pragma once

#include "model/queries/findings_query.h"
#include "views/pages/page.h"

class QCheckBox;
class QLabel;
class QPushButton;

namespace jitlens {

class ElidedLabel;
class FindingList;
class TextPane;

class FindingsPage : public Page
{
    Q_OBJECT

public:
    FindingsPage();

    // As HTML, JSON or text by the path's ending.
    void exportTo(const QString& path);

signals:
    // To run the program again with these JVM options, and compare.
    void trialRequested(const QStringList& flags);

protected:
    Work work() override;
    void clear() override;

private:
    void showFindings();
    void showDetails();
    void requestTrial();

    FindingsResult m_result;
    ElidedLabel* m_count;
    QCheckBox* m_showsFolded;
    QPushButton* m_try;
    FindingList* m_list;
    TextPane* m_details;
    QWidget* m_body;
    QLabel* m_whyEmpty;
};

} // namespace jitlens
