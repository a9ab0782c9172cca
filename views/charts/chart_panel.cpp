#include "views/charts/chart_panel.h"

#include "views/common/export_button.h"
#include "views/common/widgets.h"
#include "views/export/chart_output.h"
#include "views/text/display_text.h"

#include <QBoxLayout>
#include <QScrollArea>
#include <QToolButton>

namespace jitlens {

ChartPanel::ChartPanel(const QString& hint)
    : m_title(plainLabel())
    , m_note(plainLabel({}, true))
    , m_view(new ChartView)
{
    m_title->setProperty("strong", true);
    m_note->setWordWrap(true);
    auto* help = new ElidedLabel;
    help->setProperty("dim", true);
    help->setText(hint);
    auto* whole = new QToolButton;
    whole->setText(tr("Show All"));
    whole->setToolTip(tr("Undo the zoom (Home)"));
    auto* save = exportButton(tr("PNG (*.png);;SVG (*.svg)"), [this](const QString& path) { exportTo(path); });
    auto* head = toolRow({m_title, help, whole, save}, help);
    head->layout()->addWidget(m_note);
    auto* scroller = new QScrollArea;
    scroller->setFrameShape(QFrame::NoFrame);
    scroller->setWidgetResizable(true);
    scroller->setWidget(m_view);
    scroller->setFocusPolicy(Qt::NoFocus);
    fill(this, {head, scroller}, scroller);
    setFocusProxy(m_view);

    connect(whole, &QToolButton::clicked, m_view, &ChartView::zoomOut);
    connect(m_view, &ChartView::locationChosen, this, &ChartPanel::locationChosen);
}

void ChartPanel::setChart(Chart chart)
{
    m_title->setText(displayText(chart.title));
    m_note->setText(displayText(chart.note));
    m_note->setVisible(!chart.note.empty() && !chart.tracks.empty());
    m_view->setChart(std::move(chart));
}

void ChartPanel::exportTo(const QString& path)
{
    const auto format = path.endsWith(".svg") ? ChartFormat::Svg : ChartFormat::Png;
    writeInBackground(this, path, [format, chart = m_view->chart(), view = m_view->viewport()](std::ostream& out) {
        writeChart(out, format, *chart, view);
    });
}

} // namespace jitlens
