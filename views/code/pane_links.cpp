#include "views/code/pane_links.h"

#include <QScopedValueRollback>
#include <QScrollBar>

namespace jitlens {
namespace {

using Cause = LinkedView::Cause;

// The instruction that a reader of the line most likely means.
int tellingBci(const SourceListing& source, int line)
{
    const SourceLine& code = source.lines.at(line);
    const auto first =
        std::min_element(code.annotations.begin(), code.annotations.end(),
                         [](const Annotation& left, const Annotation& right) { return left.mark < right.mark; });
    const int bci = first == code.annotations.end() ? EntryBci : first->events.front().event->bci;
    return std::count(code.bcis.begin(), code.bcis.end(), bci) > 0 ? bci : code.bcis.front();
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
        m_panes.bytecode().select(spot.frame, &view == &m_panes.source()
                                                  ? tellingBci(m_panes.source().source(), row + 1)
                                                  : spot.bcis.front());
    else if (spot.bcis.empty())
        m_panes.bytecode().clearSelection();
    m_selected = spot;
    m_pickedIn = &view;
    mark(Cause::Hover, nullptr, {}, false);
    mark(Cause::Selection, &view, spot, true);
    if (const auto* instruction = &view == &m_panes.assembly() ? m_panes.assembly().subjectAt(row) : nullptr)
        emit instructionPicked(*m_panes.assembly().code(), *instruction);
}

void PaneLinks::showSelection()
{
    if (AssemblyView& assembly = m_panes.assembly(); m_pickedIn == &assembly && assembly.code())
        return pick(assembly, assembly.currentIndex().row());
    if (m_selected.bcis.empty())
        m_selected = m_panes.bytecode().spotAt(m_panes.bytecode().currentIndex().row());
    mark(Cause::Selection, &m_panes.bytecode(), m_selected, true);
}

void PaneLinks::mark(Cause cause, const LinkedView* origin, const CodeSpot& spot, bool reveals)
{
    SourceView& source = m_panes.source();
    if (reveals && origin != &source && !spot.bcis.empty())
        m_panes.showSourceOf(spot.frame);
    const int sourceRow = source.rowOf(spot);
    std::vector<Kinship> lines(sourceRow + 1);
    if (sourceRow >= 0) {
        lines.resize(source.model()->rowCount());
        lines[sourceRow] = spot.kinship;
    }
    source.setMarks(cause, std::move(lines));

    const std::array rows{sourceRow, m_panes.bytecode().mark(cause, spot), m_panes.assembly().mark(cause, spot)};
    for (std::size_t i = 0; i < m_views.size() && reveals; ++i) {
        LinkedView* view = m_views[i];
        // A selection has its bytecode in sight already.
        if (view == origin || (cause == Cause::Selection && view == &m_panes.bytecode()))
            continue;
        if (rows[i] >= 0)
            view->reveal(rows[i]);
        if (cause == Cause::Selection)
            view->placeCursor(rows[i] >= 0 ? rows[i] : view->currentIndex().row());
    }
}

void PaneLinks::hover(LinkedView& view, int row)
{
    if (row < 0)
        endPeek();
    m_hoveredView = &view;
    m_hovered = spotAt(view, row);
    mark(Cause::Hover, &view, m_hovered, false);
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
    mark(Cause::Hover, m_hoveredView, m_hovered, true);
    mark(Cause::Selection, nullptr, m_selected, false);
}

void PaneLinks::endPeek()
{
    const auto scrolled = std::exchange(m_scrolledBeforePeek, std::nullopt);
    if (!scrolled)
        return;
    if (const ListingRow* row = m_panes.bytecode().currentRow())
        m_panes.showSourceOf(frameOf(*row));
    mark(Cause::Selection, nullptr, m_selected, false);
    for (std::size_t i = 0; i < m_views.size(); ++i) {
        if (m_views[i] != m_hoveredView)
            m_views[i]->verticalScrollBar()->setValue((*scrolled)[i]);
    }
}

} // namespace jitlens
