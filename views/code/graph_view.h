#pragma once

#include "views/jobs/background_job.h"
#include "views/paint/graph_layout.h"

#include <QGraphicsView>

#include <set>

namespace jitlens {

// A pane's code as a graph. It is laid out on another thread, and only while it is in sight.
class GraphView : public QGraphicsView
{
    Q_OBJECT

public:
    // It runs on another thread, and holds copies of all that it reads.
    using Source = std::function<GraphText()>;

    explicit GraphView(const QString& name);

    // An empty source empties the view.
    void setSource(Source source);
    // Null until it is laid out.
    const GraphLayout* graphLayout() const { return m_layout.get(); }
    const QString& message() const { return m_message; }
    // By bci or address. It scrolls to them unless one is in sight.
    void mark(std::set<std::uint64_t> places);
    const std::set<std::uint64_t>& marked() const { return m_marked; }

signals:
    void placePicked(std::uint64_t place);

protected:
    void showEvent(QShowEvent* event) override;
    void drawBackground(QPainter* painter, const QRectF& exposed) override;
    void drawForeground(QPainter* painter, const QRectF& exposed) override;
    void mousePressEvent(QMouseEvent* event) override;
    void mouseReleaseEvent(QMouseEvent* event) override;
    void wheelEvent(QWheelEvent* event) override;
    void keyPressEvent(QKeyEvent* event) override;

private:
    void layOutIfStale();
    void showLayout(std::shared_ptr<const GraphLayout> layout);
    void zoomTo(double scale);
    // The lines of instructions, in the order of the code.
    std::vector<std::pair<std::uint64_t, QRectF>> placedLines() const;
    void pickNeighbour(int direction);

    Source m_source;
    bool m_isStale = false;
    std::shared_ptr<const GraphLayout> m_layout;
    QString m_message;
    std::set<std::uint64_t> m_marked;
    std::optional<std::uint64_t> m_picked;
    QPoint m_pressedAt;
    BackgroundJob m_layingOut{tr("This graph does not fit into the machine's memory.")};
};

} // namespace jitlens
