#include "views/code_cache/code_cache_page.h"

#include "model/queries/report_query.h"
#include "views/charts/chart_panel.h"
#include "views/common/widgets.h"

#include <QSlider>
#include <QSplitter>

namespace jitlens {

CodeCachePage::CodeCachePage()
    : m_use(
          adopt(new ChartPanel(tr("Click a moment to see it in the map below, or drag to filter by time")), "cacheUse"))
    , m_slider(new QSlider(Qt::Horizontal))
    , m_map(adopt(new ChartPanel(tr("Scroll to zoom, drag to pan, click a block to go to its code")), "cacheMap"))
{
    m_slider->setObjectName("mapTime");
    m_slider->setAccessibleName(tr("The map's time"));
    auto* lower = column({toolRow({plainLabel(tr("Time")), m_slider}, m_slider), m_map}, m_map);
    auto* body = splitter("cacheSplitter", Qt::Vertical, {{m_use, 3}, {lower, 2}});
    fill(this, {body}, body);
    setFocusProxy(m_slider);
    connect(&m_use->view(), &ChartView::timeChosen, this, &Page::timeChosen);
    connect(&m_use->view(), &ChartView::pointChosen, this,
            [this](qint64 time) { m_slider->setValue(static_cast<int>(time)); });
    connect(m_slider, &QSlider::valueChanged, this, [this](int time) {
        m_time = time < m_slider->maximum() ? std::optional<Millis>(time) : std::nullopt;
        m_use->view().setCursorLine(time);
        refresh();
    });
}

Page::Work CodeCachePage::work()
{
    const Millis end = scope().run->log().endTime();
    const Millis time = m_time.value_or(end);
    const QSignalBlocker quiet(m_slider);
    m_slider->setMaximum(static_cast<int>(std::min<Millis>(end, INT32_MAX)));
    m_slider->setSingleStep(std::max(m_slider->maximum() / 100, 1));
    m_slider->setPageStep(10 * m_slider->singleStep());
    m_slider->setValue(static_cast<int>(std::min<Millis>(time, INT32_MAX)));
    m_use->view().setCursorLine(time);
    m_use->view().setRanges(scope().filter.times);
    return [this, time, scope = scope()]() -> Show {
        return [this, charts = queryCodeCache(*scope.run, scope.filter, time)] {
            m_use->setChart(charts.use);
            m_map->setChart(charts.map);
        };
    };
}

void CodeCachePage::clear()
{
    m_time.reset();
    m_use->setChart({});
    m_map->setChart({});
}

} // namespace jitlens
