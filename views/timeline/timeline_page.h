#pragma once

#include "model/chart/chart.h"
#include "views/pages/page.h"

namespace jitlens {

class ChartPanel;

class TimelinePage : public Page
{
    Q_OBJECT

public:
    TimelinePage();

    bool followsMethod() const override { return true; }

protected:
    Work work() override;
    void clear() override;
    void showMethod() override;

private:
    ChartPanel* m_panel;
    // Without the open method's lane.
    Chart m_chart;
};

} // namespace jitlens
