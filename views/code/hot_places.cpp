#include "views/code/hot_places.h"

#include <QScopedValueRollback>

namespace jitlens {

HotPlaces::HotPlaces(CodePanes& panes)
    : QObject(&panes)
    , m_panes(panes)
{
    const auto startOver = [this] {
        if (!m_isStepping)
            m_view = nullptr;
    };
    for (LinkedView* view : std::initializer_list<LinkedView*>{&panes.source(), &panes.bytecode(), &panes.assembly()})
        connect(view, &LinkedView::rowPicked, this, startOver);
    // Not the source's: it changes when the mouse rests on another pane.
    connect(panes.bytecode().model(), &QAbstractItemModel::modelReset, this, startOver);
    connect(panes.assembly().model(), &QAbstractItemModel::modelReset, this, startOver);
}

void HotPlaces::startIn(LinkedView& view)
{
    m_view = &view;
    m_rank = 0;
    m_places.clear();
    m_machineInstructions.clear();
    const BytecodeModel& model = m_panes.bytecode().listingModel();
    const SampledListing sampled{model.listing(), model.heat()};
    if (&view == &m_panes.assembly())
        m_machineInstructions = m_panes.assembly().hottestInstructions();
    else if (&view == &m_panes.source())
        m_places = hottestLines(*m_panes.run(), sampled);
    else
        m_places = hottestInstructions(*m_panes.run(), sampled);
}

void HotPlaces::step(int direction)
{
    if (!m_panes.bytecode().listingModel().heat())
        return;
    const QScopedValueRollback guard(m_isStepping, true);
    if (LinkedView& view = m_panes.activeView(); &view == m_view)
        m_rank += direction;
    else
        startIn(view);
    const auto count = static_cast<int>(m_places.size() + m_machineInstructions.size());
    if (count == 0)
        return;
    m_rank = (m_rank + count) % count;
    if (m_places.empty())
        m_panes.assembly().selectInstruction(m_machineInstructions[m_rank]);
    else
        select(m_places[m_rank]);
}

void HotPlaces::select(HotPlace place)
{
    BytecodeView& bytecode = m_panes.bytecode();
    bytecode.select(place.frame, place.bci);
    if (place.bci != EntryBci)
        return;
    // A callee's name and notices stand above its entry.
    const auto& rows = bytecode.listingModel().rows();
    const auto entry = std::ranges::find_if(rows, [&](const ListingRow& row) {
        return row.kind == ListingRow::Kind::Entry && frameOf(row) == place.frame;
    });
    if (entry != rows.end())
        bytecode.selectRow(static_cast<int>(entry - rows.begin()));
}

} // namespace jitlens
