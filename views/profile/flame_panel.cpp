#include "views/profile/flame_panel.h"

#include "model/profile/heat.h"
#include "views/common/export_button.h"
#include "views/common/theme.h"
#include "views/common/widgets.h"
#include "views/export/chart_output.h"
#include "views/text/display_text.h"

#include <QKeyEvent>
#include <QLayout>
#include <QLineEdit>
#include <QPainter>
#include <QToolButton>

namespace jitlens {
namespace {

class FlameLegend : public QWidget
{
public:
    explicit FlameLegend(const FlameView& view)
        : m_view(view)
    {
        setFixedHeight(fontMetrics().height() + 3);
    }

protected:
    void paintEvent(QPaintEvent* /*event*/) override
    {
        QPainter painter(this);
        if (m_view.chart().flame)
            m_view.flamePainter().paintLegend(painter, [](Ink ink) { return colorOf(ink); });
    }

private:
    const FlameView& m_view;
};

} // namespace

FlamePanel::FlamePanel()
    : m_view(new FlameView)
    , m_status(new ElidedLabel)
    , m_search(new QLineEdit)
    , m_legend(new FlameLegend(*m_view))
    , m_note(new ElidedLabel)
{
    auto* title = plainLabel(tr("Flame graph"));
    title->setProperty("strong", true);
    m_status->setProperty("dim", true);
    m_note->setProperty("dim", true);
    m_search->setObjectName("flameSearch");
    m_search->setPlaceholderText(tr("Search frames"));
    m_search->setClearButtonEnabled(true);
    m_search->setMaximumWidth(fontMetrics().averageCharWidth() * 28);
    auto* whole = new QToolButton;
    whole->setText(tr("Show All"));
    whole->setToolTip(tr("Undo the zoom (Home)"));
    auto* save = exportButton(tr("PNG (*.png);;SVG (*.svg)"), [this](const QString& path) { exportTo(path); });
    auto* head = toolRow({title, m_status, m_search, whole, save}, m_status);
    head->layout()->addWidget(m_legend);
    head->layout()->addWidget(m_note);
    fill(this, {head, m_view}, m_view);
    setFocusProxy(m_view);
    m_view->installEventFilter(this);
    showState();

    connect(whole, &QToolButton::clicked, m_view, &FlameView::showAll);
    connect(m_search, &QLineEdit::textChanged, m_view, &FlameView::search);
    connect(m_search, &QLineEdit::returnPressed, m_view, &FlameView::selectNextMatch);
    connect(m_view, &FlameView::changed, this, &FlamePanel::showState);
    connect(m_view, &FlameView::locationChosen, this, &FlamePanel::locationChosen);
}

void FlamePanel::showState()
{
    const auto& graph = m_view->chart().flame;
    const FlameMatches& matches = m_view->flameFocus().matches;
    QStringList status;
    if (!matches.byName.empty() && matches.samples == 0)
        status += tr("No frame matches");
    else if (!matches.byName.empty())
        status += tr("Matches: %1").arg(displayText(shareAndCountText(matches.samples, graph->javaSamples)));
    if (const FlameId node = m_view->selected(); node != FlameId::None)
        status += displayText(graph->nameOf(node).brief + ": " + graph->describe(node).at(1));
    m_status->setText(status.isEmpty() ? tr("Click to zoom, double-click to go to the code") : status.join(" · "));
    m_note->setText(displayText(m_view->chart().note));
    m_legend->update();
}

void FlamePanel::exportTo(const QString& path)
{
    const auto format = path.endsWith(".svg") ? ChartFormat::Svg : ChartFormat::Png;
    writeInBackground(this, path, [format, chart = m_view->chart(), focus = m_view->flameFocus()](std::ostream& out) {
        if (chart.flame)
            writeFlameGraph(out, format, chart, focus);
        else
            writeChart(out, format, chart);
    });
}

bool FlamePanel::eventFilter(QObject* watched, QEvent* event)
{
    const bool isKey = event->type() == QEvent::KeyPress || event->type() == QEvent::ShortcutOverride;
    if (!isKey || !static_cast<QKeyEvent*>(event)->matches(QKeySequence::Find))
        return QWidget::eventFilter(watched, event);
    event->accept();
    if (event->type() == QEvent::KeyPress) {
        m_search->setFocus();
        m_search->selectAll();
    }
    return true;
}

} // namespace jitlens
