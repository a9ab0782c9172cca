#include "views/timeline/timeline_page.h"

#include "model/queries/report_query.h"
#include "model/reports/timeline.h"
#include "views/charts/chart_panel.h"
#include "views/common/widgets.h"

namespace jitlens {

TimelinePage::TimelinePage()
    : m_panel(adopt(new ChartPanel(tr("Drag to filter by time (Esc undoes it), Shift+drag to pan, scroll to zoom")),
                    "timelineChart"))
{
    fill(this, {m_panel}, m_panel);
    setFocusProxy(m_panel);
    connect(&m_panel->view(), &ChartView::timeChosen, this, &Page::timeChosen);
}

Page::Work TimelinePage::work()
{
    m_panel->view().setRanges(scope().filter.times);
    return [this, scope = scope()]() -> Show {
        return [this, chart = queryTimeline(*scope.run, scope.filter)] {
            m_chart = chart;
            showMethod();
        };
    };
}

void TimelinePage::clear()
{
    m_chart = {};
    m_panel->setChart({});
}

void TimelinePage::showMethod()
{
    Chart chart = m_chart;
    if (const auto method = scope().methodId(); method && !chart.tracks.empty()) {
        chart.tracks.push_back(methodLane(scope().run->log(), *method));
        chart.legend.emplace_back("inlined into another", Hue::Retired);
        // The log can have grown since the other tracks were made.
        chart.storage = std::make_shared<std::pair<std::shared_ptr<const void>, std::shared_ptr<const void>>>(
            chart.storage, scope().run->sharedLog());
    }
    m_panel->setChart(std::move(chart));
}

} // namespace jitlens
