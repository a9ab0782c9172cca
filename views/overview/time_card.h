#pragma once

#include "model/reports/time_spent.h"

#include <QWidget>

class QGridLayout;
class QLabel;

namespace jitlens {

class Banners;
class SplitBar;

// Where the time goes: the user's costliest lines, the split, and the warm-up. It hides without samples.
class TimeCard : public QWidget
{
    Q_OBJECT

public:
    TimeCard();

    void setTimeSpent(const std::optional<TimeSpent>& spent);

signals:
    void locationChosen(const jitlens::Location& location);

private:
    void showPlaces(QGridLayout& grid, const std::vector<CostlyPlace>& places, const QFont& detailFont);

    QLabel* m_basis;
    Banners* m_notices;
    QGridLayout* m_lines;
    SplitBar* m_split;
    QLabel* m_splitNote;
    QLabel* m_warmUp;
    QGridLayout* m_delays;
};

} // namespace jitlens
