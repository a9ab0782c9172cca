#pragma once

#include "views/charts/chart_view.h"

class QLabel;

namespace jitlens {

// A chart with its title, its note and its export. It scrolls if its lanes do not fit.
class ChartPanel : public QWidget
{
    Q_OBJECT

public:
    // The hint says what the mouse does.
    explicit ChartPanel(const QString& hint);

    void setChart(Chart chart);
    ChartView& view() const { return *m_view; }
    // As PNG or SVG by the path's ending, as it is zoomed.
    void exportTo(const QString& path);

signals:
    void locationChosen(const jitlens::Location& location);
    void problemFound(const QString& message);

private:
    QLabel* m_title;
    QLabel* m_note;
    ChartView* m_view;
};

} // namespace jitlens
