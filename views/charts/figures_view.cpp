#include "views/charts/figures_view.h"

#include "views/charts/chart_panel.h"
#include "views/common/widgets.h"
#include "views/tables/table_view.h"

#include <QSplitter>

namespace jitlens {

FiguresView::FiguresView(const QString& splitterName)
    : m_chart(new ChartPanel(tr("Scroll to zoom, click a bar to go to its code")))
    , m_table(new TableView)
{
    auto* body = splitter(splitterName, Qt::Vertical, {{m_chart, 1}, {m_table, 1}});
    fill(this, {body}, body);
    m_chart->hide();
    setFocusProxy(m_table);
    connect(m_chart, &ChartPanel::locationChosen, this, &FiguresView::locationChosen);
    connect(m_table, &TableView::locationChosen, this, &FiguresView::locationChosen);
    connect(m_chart, &ChartPanel::problemFound, this, &FiguresView::problemFound);
    connect(m_table, &TableView::problemFound, this, &FiguresView::problemFound);
}

void FiguresView::setFigures(Figures figures)
{
    m_chart->setVisible(figures.chart && !figures.chart->tracks.empty());
    m_chart->setChart(std::move(figures.chart).value_or(Chart()));
    m_table->setTable(std::move(figures.table));
}

} // namespace jitlens
