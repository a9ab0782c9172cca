#pragma once

#include "model/chart/histogram.h"

#include <QWidget>

namespace jitlens {

class ChartPanel;
class TableView;

// A table, under its chart if it has one.
class FiguresView : public QWidget
{
    Q_OBJECT

public:
    explicit FiguresView(const QString& splitterName);

    void setFigures(Figures figures);
    TableView& table() const { return *m_table; }
    ChartPanel& chart() const { return *m_chart; }

signals:
    void locationChosen(const jitlens::Location& location);
    void problemFound(const QString& message);

private:
    ChartPanel* m_chart;
    TableView* m_table;
};

} // namespace jitlens
