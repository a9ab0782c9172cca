#pragma once

#include "views/code/code_panes.h"

namespace jitlens {

// Steps through the places of the active pane, from the hottest down. Any other move starts it over.
class HotPlaces : public QObject
{
    Q_OBJECT

public:
    explicit HotPlaces(CodePanes& panes);

    // 1 goes to the next cooler place, -1 back. Both wrap around.
    void step(int direction);

private:
    void startIn(LinkedView& view);
    void select(HotPlace place);

    CodePanes& m_panes;
    // Null until the first step.
    LinkedView* m_view = nullptr;
    std::vector<HotPlace> m_places;
    std::vector<int> m_machineInstructions;
    int m_rank = 0;
    bool m_isStepping = false;
};

} // namespace jitlens
