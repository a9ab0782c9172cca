#include "views/overview/overview_page.h"

#include "model/text/wording.h"
#include "views/charts/chart_view.h"
#include "views/common/widgets.h"
#include "views/findings/finding_list.h"
#include "views/findings/hidden_findings.h"
#include "views/overview/time_card.h"
#include "views/text/display_text.h"

#include <QBoxLayout>
#include <QFormLayout>
#include <QPushButton>
#include <QScrollArea>

namespace jitlens {

OverviewPage::OverviewPage(HiddenFindings& hidden)
    : m_hidden(hidden)
    , m_timeSpent(new TimeCard)
    , m_figures(new QHBoxLayout)
    , m_verdict(wrappedLabel({}))
    , m_findings(new FindingList(hidden))
    , m_whyNoFinding(plainLabel({}, true))
    , m_allFindings(linkButton({}))
    , m_timeline(new ChartView)
    , m_facts(new QFormLayout)
{
    m_verdict->setObjectName("verdict");
    m_findings->setObjectName("topFindings");
    m_findings->setVerticalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    m_whyNoFinding->setWordWrap(true);
    m_allFindings->setObjectName("allFindings");

    m_timeline->setZoomsWithCtrlOnly();
    auto* findings = new QVBoxLayout;
    findings->setSpacing(2);
    findings->addWidget(m_verdict);
    findings->addWidget(m_findings);
    findings->addWidget(m_whyNoFinding);
    findings->addWidget(m_allFindings, 0, Qt::AlignLeft);
    auto* chart = new QVBoxLayout;
    chart->addWidget(m_timeline);

    auto* content = new QWidget;
    auto* cards = new QVBoxLayout(content);
    cards->setContentsMargins(12, 12, 12, 12);
    cards->setSpacing(10);
    cards->addWidget(m_timeSpent);
    cards->addLayout(m_figures);
    cards->addWidget(card(tr("Top findings"), {}, findings));
    cards->addWidget(card(tr("Timeline"), {}, chart), 1);
    cards->addWidget(card(tr("The run"), {}, m_facts));
    auto* scroller = new QScrollArea;
    scroller->setFrameShape(QFrame::NoFrame);
    scroller->setWidgetResizable(true);
    scroller->setWidget(content);
    scroller->setFocusPolicy(Qt::NoFocus);
    fill(this, {scroller}, scroller);
    setFocusProxy(m_findings);
    showFindings();

    connect(&hidden, &HiddenFindings::changed, this, &OverviewPage::showFindings);
    connect(m_timeSpent, &TimeCard::locationChosen, this, &Page::locationChosen);
    connect(m_findings, &FindingList::locationChosen, this, &Page::locationChosen);
    // There are no details to select a row for.
    connect(m_findings, &QListView::clicked, m_findings, &QListView::activated);
    connect(m_allFindings, &QPushButton::clicked, this, &OverviewPage::allFindingsRequested);
    connect(m_timeline, &ChartView::locationChosen, this, &Page::locationChosen);
    connect(m_timeline, &ChartView::timeChosen, this, &Page::timeChosen);
}

Page::Work OverviewPage::work()
{
    return [this, scope = scope()]() -> Show {
        return [this, scope, result = queryFindings(*scope.run, {scope.filter, FindingsRequest::Context::Brief})] {
            m_timeSpent->setTimeSpent(result.timeSpent);
            showFigures(result.figures);
            m_result = result;
            showFindings();
            m_timeline->setChart(result.charts.front());
            m_timeline->setRanges(scope.filter.times);
            showFacts(scope.run->log());
        };
    };
}

void OverviewPage::clear()
{
    m_timeSpent->setTimeSpent({});
    showFigures({});
    m_result = {};
    showFindings();
    m_timeline->setChart({});
    clearFacts();
}

void OverviewPage::showFigures(const std::vector<KeyFigure>& figures)
{
    while (const std::unique_ptr<QLayoutItem> item{m_figures->takeAt(0)})
        delete item->widget();
    for (const KeyFigure& figure : figures) {
        auto* tile = new QFrame;
        tile->setObjectName("card");
        auto* lines = new QVBoxLayout(tile);
        lines->setContentsMargins(16, 8, 8, 10);
        lines->setSpacing(0);
        lines->addWidget(heading(displayText(figure.value), 1.7));
        for (const auto* text : {&figure.label, &figure.aside}) {
            auto* label = new ElidedLabel;
            label->setText(displayText(*text));
            label->setProperty("dim", text == &figure.aside);
            lines->addWidget(label);
        }
        m_figures->addWidget(tile, 1);
    }
}

void OverviewPage::showFindings()
{
    constexpr std::size_t mostShown = 5;
    const std::vector<Finding>& all = m_result.findings;
    const FindingArrangement arrangement{.hiddenKeys = m_hidden.keys()};
    m_verdict->setText(displayText(arrangement.qualified(m_result.verdict, all)));
    m_verdict->setVisible(!m_result.verdict.empty());
    QString link = all.size() > mostShown
                       ? tr("All %1 findings, with what to try").arg(displayText(grouped(std::ssize(all))))
                       : tr("Details, and what to try");
    if (const auto hidden = std::ranges::count_if(all, [&](const Finding& each) { return arrangement.hides(each); }))
        link += tr(" (%1 hidden)").arg(displayText(grouped(hidden)));
    m_allFindings->setText(link);
    m_allFindings->setVisible(!all.empty());
    m_whyNoFinding->setText(displayText(m_result.whyEmpty));
    m_whyNoFinding->setVisible(all.empty());

    auto top = arrangeFindings(all, arrangement);
    // One callee can be too big at many calls, and would crowd the rest out.
    std::set<std::string> titles;
    std::erase_if(top, [&](const ListedFinding& each) { return !titles.insert(each.finding.wording.title).second; });
    top.resize(std::min(top.size(), mostShown));
    m_findings->setVisible(!top.empty());
    m_findings->setFixedHeight(static_cast<int>(top.size()) * m_findings->rowHeight());
    m_findings->setFindings(std::move(top));
}

void OverviewPage::clearFacts()
{
    while (m_facts->rowCount() > 0)
        m_facts->removeRow(0);
}

void OverviewPage::showFacts(const JitLog& log)
{
    // A class path in the flags can fill screens.
    constexpr std::size_t longest = 1500;
    clearFacts();
    auto facts = runFacts(log);
    if (facts.empty())
        facts.emplace_back("JVM", "This log has no header that names it.");
    for (const auto& warning : log.warnings())
        facts.emplace_back("Warning", warning);
    for (const auto& [name, fact] : facts)
        m_facts->addRow(plainLabel(displayText(name), true), wrappedLabel(displayText(shortened(fact, longest))));
}

} // namespace jitlens
