#include "views/code/pane_links.h"

#include <QScopedValueRollback>
#include <QScrollBar>

#include <algorithm>

namespace jitlens {
namespace {

using Trigger = LinkedView::Trigger;

// The instruction that a reader of the line most likely means.
int mainBciOf(const SourceListing& source, int line)
{
    const SourceLine& code = source.lines.at(line);
    const auto first = std::ranges::min_element(
        code.annotations, [](const Annotation& left, const Annotation& right) { return left.mark < right.mark; });
    const int bci = first == code.annotations.end() ? EntryBci : first->bci();
    return std::ranges::count(code.bcis, bci) > 0 ? bci : code.bcis.front();
}

} // namespace

PaneLinks::PaneLinks(CodePanes& panes)
    : QObject(&panes)
    , m_panes(panes)
    , m_views{&panes.source(), &panes.bytecode(), &panes.assembly()}
{
    constexpr int restMilliseconds = 400;
    m_rest.setSingleShot(true);
    m_rest.setInterval(restMilliseconds);
    connect(&m_rest, &QTimer::timeout, this, &PaneLinks::peek);
    for (LinkedView* view : m_views) {
        connect(view, &LinkedView::rowPicked, this, [this, view](int row) { pick(*view, row); });
        connect(view, &LinkedView::rowHovered, this, [this, view](int row) { hover(*view, row); });
    }
    connect(&panes, &CodePanes::refilled, this, &PaneLinks::showSelection);
    // Frames count within one compilation.
    connect(panes.bytecode().model(), &QAbstractItemModel::modelReset, this, [this] {
        m_rest.stop();
        m_scrolledBeforePeek.reset();
        m_selected = {};
        m_pickedIn = nullptr;
    });
}

CodeSpot PaneLinks::spotAt(const LinkedView& view, int row) const
{
    if (&view == &m_panes.source())
        return m_panes.source().spotAt(row);
    if (&view == &m_panes.bytecode())
        return m_panes.bytecode().spotAt(row);
    const MachineInstruction* instruction = m_panes.assembly().subjectAt(row);
    return instruction ? spotOf(*m_panes.assembly().code(), *instruction) : CodeSpot();
}

void PaneLinks::pick(LinkedView& view, int row)
{
    if (m_isPicking)
        return;
    const QScopedValueRollback guard(m_isPicking, true);
    const CodeSpot spot = spotAt(view, row);
    m_rest.stop();
    m_scrolledBeforePeek.reset();
    // The bytecode's selection is the page's location, also while that pane is hidden.
    if (&view != &m_panes.bytecode() && !spot.bcis.empty())
        m_panes.bytecode().select(spot.frame, &view == &m_panes.source() ? mainBciOf(m_panes.source().source(), row + 1)
                                                                         : spot.bcis.front());
    else if (spot.bcis.empty())
        m_panes.bytecode().clearSelection();
    m_selected = spot;
    m_pickedIn = &view;
    mark(Trigger::Hover, nullptr, {}, false);
    mark(Trigger::Selection, &view, spot, true);
    if (const auto* instruction = &view == &m_panes.assembly() ? m_panes.assembly().subjectAt(row) : nullptr)
        emit instructionPicked(*m_panes.assembly().code(), *instruction);
}

void PaneLinks::showSelection()
{
    if (AssemblyView& assembly = m_panes.assembly(); m_pickedIn == &assembly && assembly.code())
        return pick(assembly, assembly.currentIndex().row());
    if (m_selected.bcis.empty())
        m_selected = m_panes.bytecode().spotAt(m_panes.bytecode().currentIndex().row());
    mark(Trigger::Selection, &m_panes.bytecode(), m_selected, true);
}

void PaneLinks::mark(Trigger trigger, const LinkedView* origin, const CodeSpot& spot, bool reveals)
{
    SourceView& source = m_panes.source();
    if (reveals && origin != &source && !spot.bcis.empty())
        m_panes.showSourceOf(spot.frame);
    const int sourceRow = source.rowOf(spot);
    std::vector<LinkStrength> lines(sourceRow + 1);
    if (sourceRow >= 0) {
        lines.resize(source.model()->rowCount());
        lines[sourceRow] = spot.strength;
    }
    source.setMarks(trigger, std::move(lines));

    const std::array rows{sourceRow, m_panes.bytecode().mark(trigger, spot), m_panes.assembly().mark(trigger, spot)};
    for (std::size_t i = 0; i < m_views.size() && reveals; ++i) {
        LinkedView* view = m_views[i];
        // A selection has its bytecode in sight already.
        if (view == origin || (trigger == Trigger::Selection && view == &m_panes.bytecode()))
            continue;
        if (rows[i] >= 0)
            view->reveal(rows[i]);
        if (trigger == Trigger::Selection)
            view->placeCursor(rows[i] >= 0 ? rows[i] : view->currentIndex().row());
    }
}

void PaneLinks::hover(LinkedView& view, int row)
{
    if (row < 0)
        endPeek();
    m_hoveredView = &view;
    m_hovered = spotAt(view, row);
    mark(Trigger::Hover, &view, m_hovered, false);
    if (m_hovered.bcis.empty())
        m_rest.stop();
    else
        m_rest.start();
}

void PaneLinks::peek()
{
    if (!m_scrolledBeforePeek) {
        m_scrolledBeforePeek.emplace();
        for (std::size_t i = 0; i < m_views.size(); ++i)
            (*m_scrolledBeforePeek)[i] = m_views[i]->verticalScrollBar()->value();
    }
    mark(Trigger::Hover, m_hoveredView, m_hovered, true);
    mark(Trigger::Selection, nullptr, m_selected, false);
}

void PaneLinks::endPeek()
{
    const auto scrolled = std::exchange(m_scrolledBeforePeek, std::nullopt);
    if (!scrolled)
        return;
    if (const ListingRow* row = m_panes.bytecode().currentRow())
        m_panes.showSourceOf(frameOf(*row));
    mark(Trigger::Selection, nullptr, m_selected, false);
    for (std::size_t i = 0; i < m_views.size(); ++i) {
        if (m_views[i] != m_hoveredView)
            m_views[i]->verticalScrollBar()->setValue((*scrolled)[i]);
    }
}

} // namespace jitlens
