#include "views/code/pane_layout.h"

#include "views/code/lower_panes.h"
#include "views/code/shown_panes.h"
#include "views/common/widgets.h"

#include <QBoxLayout>
#include <QSplitter>

#include <algorithm>

namespace jitlens {
namespace {

constexpr std::size_t LowerPanesIndex = ShownPanes::All.size();
// With its margins, a narrower pane wraps most lines of source.
constexpr int ReadablePaneColumns = 58;

std::array<QWidget*, 4> paneHolders()
{
    return {column({}, nullptr), column({}, nullptr), column({}, nullptr), column({}, nullptr)};
}

} // namespace

PaneLayout::PaneLayout(const ShownPanes& shown, const std::array<QWidget*, 3>& frames, LowerPanes* lower)
    : m_shown(shown)
    , m_lower(lower)
    , m_panes{frames[0], frames[1], frames[2], lower}
    , m_inRow(paneHolders())
    , m_inSquare(paneHolders())
{
    using enum ShownPanes::Pane;
    auto* code = splitter("codePaneSplitter", Qt::Horizontal,
                          {{m_inRow[Source], 1}, {m_inRow[Bytecode], 1}, {m_inRow[Assembly], 1}});
    m_row = splitter("codeSplitter", Qt::Vertical, {{code, 5}, {m_inRow[LowerPanesIndex], 2}});
    auto* left =
        splitter("leftPaneSplitter", Qt::Vertical, {{m_inSquare[Source], 5}, {m_inSquare[LowerPanesIndex], 2}});
    auto* right = splitter("rightPaneSplitter", Qt::Vertical, {{m_inSquare[Bytecode], 1}, {m_inSquare[Assembly], 1}});
    m_square = splitter("squarePaneSplitter", Qt::Horizontal, {{left, 1}, {right, 1}});
    fill(this, {m_row, m_square}, nullptr);
    arrange();
    connect(&shown, &ShownPanes::changed, this, &PaneLayout::arrange);
}

void PaneLayout::setCharWidth(int width)
{
    m_charWidth = width;
    arrange();
}

void PaneLayout::resizeEvent(QResizeEvent* event)
{
    QWidget::resizeEvent(event);
    arrange();
}

void PaneLayout::arrange()
{
    const bool showsAll = std::ranges::all_of(ShownPanes::All, [&](auto pane) { return m_shown.isShown(pane); });
    const bool isSquare = showsAll && width() < 3 * ReadablePaneColumns * m_charWidth;
    const Holders& holders = isSquare ? m_inSquare : m_inRow;
    // A pane that moves loses the focus.
    QWidget* focused = window()->focusWidget();
    const bool hadFocus = focused && isAncestorOf(focused);

    for (std::size_t i = 0; i < m_panes.size(); ++i) {
        const bool isShown = i == LowerPanesIndex || m_shown.isShown(ShownPanes::All[i]);
        if (m_panes[i]->parentWidget() != holders[i])
            holders[i]->layout()->addWidget(m_panes[i]);
        m_panes[i]->setVisible(isShown);
        holders[i]->setVisible(isShown);
    }
    (isSquare ? m_row : m_square)->hide();
    (isSquare ? m_square : m_row)->show();
    m_lower->setNarrow(isSquare);
    // The panes scroll to their rows next, and need their sizes for that.
    layout()->activate();

    if (hadFocus && focused->isVisibleTo(this))
        focused->setFocus();
}

} // namespace jitlens
