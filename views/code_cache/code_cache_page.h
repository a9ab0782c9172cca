#pragma once

#include "views/pages/page.h"

class QSlider;

namespace jitlens {

class ChartPanel;

// The code cache's use over time, above its map at a chosen time.
class CodeCachePage : public Page
{
    Q_OBJECT

public:
    CodeCachePage();

protected:
    Work work() override;
    void clear() override;

private:
    ChartPanel* m_use;
    QSlider* m_slider;
    ChartPanel* m_map;
    // Absent: the end of the log, also as it grows.
    std::optional<Millis> m_time;
};

} // namespace jitlens
