#pragma once

#include "views/paint/flame_painter.h"

#include <QAbstractScrollArea>

namespace jitlens {

// A flame graph. A click zooms into a box, and a double click or Enter goes to its code.
class FlameView : public QAbstractScrollArea
{
    Q_OBJECT

public:
    FlameView();

    // It keeps the zoom and the selection, as far as the new graph has their stacks.
    void setChart(Chart chart);
    const Chart& chart() const { return m_chart; }
    const FlameFocus& flameFocus() const { return m_focus; }
    // Only with a graph.
    FlamePainter flamePainter() const { return {*m_chart.flame, m_focus, viewport()->width(), font()}; }
    FlameId selected() const { return m_selected; }

    void zoomTo(FlameId node);
    void showAll();
    void search(const QString& words);
    void selectNextMatch();
    // Outlines each of its boxes.
    void markMethod(SampledMethodId method);

signals:
    void locationChosen(const jitlens::Location& location);
    // By the user.
    void methodSelected(jitlens::SampledMethodId method);
    // The graph, the search or the selection is another.
    void changed();

protected:
    bool viewportEvent(QEvent* event) override;
    void paintEvent(QPaintEvent* event) override;
    void resizeEvent(QResizeEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override;
    void mouseDoubleClickEvent(QMouseEvent* event) override;
    void mouseMoveEvent(QMouseEvent* event) override;
    void keyPressEvent(QKeyEvent* event) override;

private:
    FlameId nodeAt(QPoint point) const;
    FlameId neighbour(int step) const;
    bool isInSight(FlameId node) const;
    void select(FlameId node);
    void goToCode();
    void fitScrollBar();

    Chart m_chart;
    FlameFocus m_focus;
    std::string m_words;
    FlameId m_selected = FlameId::None;
    FlameId m_hovered = FlameId::None;
    SampledMethodId m_marked = SampledMethodId::None;
};

} // namespace jitlens
