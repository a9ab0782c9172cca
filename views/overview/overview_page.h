#pragma once

#include "model/queries/findings_query.h"
#include "views/pages/page.h"

class QFormLayout;
class QHBoxLayout;
class QLabel;
class QPushButton;

namespace jitlens {

class ChartView;
class FindingList;
class HiddenFindings;
class TimeCard;

// Where a log opens: where its time goes, its key figures, its top findings, a small timeline and its JVM.
class OverviewPage : public Page
{
    Q_OBJECT

public:
    explicit OverviewPage(HiddenFindings& hidden);

signals:
    void allFindingsRequested();

protected:
    Work work() override;
    void clear() override;

private:
    void showFigures(const std::vector<KeyFigure>& figures);
    void showFindings();
    void clearFacts();
    void showFacts(const JitLog& log);

    const HiddenFindings& m_hidden;
    FindingsResult m_result;
    TimeCard* m_timeSpent;
    QHBoxLayout* m_figures;
    QLabel* m_verdict;
    FindingList* m_findings;
    QLabel* m_whyNoFinding;
    QPushButton* m_allFindings;
    ChartView* m_timeline;
    QFormLayout* m_facts;
};

} // namespace jitlens
