#pragma once

#include "model/reports/time_split.h"

#include <QWidget>

namespace jitlens {

// The time split as one bar, above a legend with the shares.
class SplitBar : public QWidget
{
    Q_OBJECT

public:
    SplitBar();

    void setSplit(TimeSplit split);
    const TimeSplit& split() const { return m_split; }

protected:
    bool event(QEvent* event) override;
    void paintEvent(QPaintEvent* event) override;
    void resizeEvent(QResizeEvent* event) override;

private:
    QString textOf(const SplitPart& part) const;
    // One for each part.
    std::vector<QRect> segments() const;
    std::vector<QRect> legendPlaces() const;
    void fitHeight();

    // Only its parts that have samples.
    TimeSplit m_split;
};

} // namespace jitlens
