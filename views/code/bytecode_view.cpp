#include "views/code/bytecode_view.h"

#include "views/export/text_listing.h"

#include <QClipboard>
#include <QGuiApplication>
#include <QKeyEvent>
#include <QScrollBar>

#include <algorithm>
#include <sstream>

namespace jitlens {

BytecodeView::BytecodeView()
    : m_model(new BytecodeModel(this))
    , m_delegate(new BytecodeDelegate(*m_model, this))
{
    setAccessibleName(tr("Bytecode"));
    setItemDelegate(m_delegate);
    setModel(m_model);
}

const ListingRow* BytecodeView::currentRow() const
{
    return currentIndex().isValid() ? &m_model->rows()[currentIndex().row()] : nullptr;
}

void BytecodeView::select(FrameId frame, std::optional<int> bci)
{
    const auto frames = m_model->frames();
    const auto isInlined = [&](FrameId each) {
        return toIndex(each) < frames.size() && each != m_model->listing()->frame->frame;
    };
    const auto unfolded = m_model->allFramesButPlumbing();
    auto expanded = m_model->expanded();
    for (FrameId each = frame; isInlined(each); each = frames[toIndex(each)].parent) {
        if (unfolded.contains(each))
            expanded.insert(each);
    }
    if (expanded != m_model->expanded())
        setExpandedFrames(expanded);
    int row = bci ? m_model->rowOf(frame, *bci) : 0;
    // An entry has a row only if something happened there. An inlined one is at its call, and so is folded plumbing.
    for (FrameId each = frame; row < 0 && isInlined(each); each = frames[toIndex(each)].parent)
        row = m_model->rowOf(frames[toIndex(each)].parent, frames[toIndex(each)].callerBci);
    if (row >= 0)
        return selectRow(row);
    clearSelection();
    reveal(0);
}

CodeSpot BytecodeView::spotAt(int row) const
{
    if (row < 0 || row >= m_model->rowCount())
        return {};
    const ListingRow& content = m_model->rows()[row];
    return {frameOf(content), {content.bci()}};
}

int BytecodeView::mark(Trigger trigger, CodeSpot spot)
{
    const auto& rows = m_model->rows();
    const auto frames = m_model->frames();
    std::vector<LinkStrength> marks(rows.size());
    int first = -1;
    for (LinkStrength strength = spot.strength; !spot.bcis.empty(); strength = LinkStrength::Weak) {
        for (int row = m_model->rowCount() - 1; row >= 0; --row) {
            if (frameOf(rows[row]) == spot.frame && std::ranges::count(spot.bcis, spotAt(row).bcis.front()) > 0) {
                marks[row] = strength;
                first = row;
            }
        }
        if (first >= 0 || toIndex(spot.frame) >= frames.size())
            break;
        spot = {frames[toIndex(spot.frame)].parent, {frames[toIndex(spot.frame)].callerBci}};
    }
    setMarks(trigger, std::move(marks));
    return first;
}

QString BytecodeView::unsearched() const
{
    const auto unfolded = m_model->allFramesButPlumbing();
    const auto isCollapsed = [&](const ListingRow& row) {
        return !row.expands.empty() && unfolded.contains(row.expands.front()) && !m_model->isExpanded(row);
    };
    return std::ranges::any_of(m_model->rows(), isCollapsed) ? tr("collapsed calls are not searched") : QString();
}

void BytecodeView::expandAllCalls()
{
    auto all = m_model->allFramesButPlumbing();
    all.insert(m_model->expanded().begin(), m_model->expanded().end());
    setExpandedFrames(all);
}

void BytecodeView::collapseAllCalls()
{
    while (currentRow() && currentRow()->depth > 0)
        selectCaller();
    setExpandedFrames({});
}

void BytecodeView::setCallExpanded(int row, bool isExpanded)
{
    selectRow(row);
    auto expanded = m_model->expanded();
    for (const FrameId frame : m_model->rows()[row].expands) {
        if (isExpanded)
            expanded.insert(frame);
        else
            expanded.erase(frame);
    }
    setExpandedFrames(expanded);
}

void BytecodeView::setExpandedFrames(std::set<FrameId> expanded)
{
    // The current row stays where it is on the screen.
    const ListingRow* current = currentRow();
    const FrameId frame = current ? frameOf(*current) : FrameId::None;
    const int bci = current ? current->bci() : EntryBci;
    const int rowsAbove = currentIndex().row() - verticalScrollBar()->value();
    m_model->setExpanded(std::move(expanded));
    doItemsLayout();
    const int row = std::max(m_model->rowOf(frame, bci), 0);
    verticalScrollBar()->setValue(row - rowsAbove);
    selectRow(row);
}

void BytecodeView::copySelection() const
{
    std::vector<ListingRow> rows;
    for (const int row : selectedRows())
        rows.push_back(m_model->rows()[row]);
    std::ostringstream text;
    writeTextRows(text, rows, false);
    QGuiApplication::clipboard()->setText(QString::fromStdString(text.str()));
}

void BytecodeView::activateCurrent()
{
    const ListingRow& row = *currentRow();
    if (!row.expands.empty())
        setCallExpanded(currentIndex().row(), !m_model->isExpanded(row));
    else if (!row.line || row.line->instruction.jumpTargets.empty())
        emit calleeRequested();
    else if (const int target = row.line->instruction.jumpTargets.back(); m_model->rowOf(frameOf(row), target) >= 0)
        emit jumpRequested(target);
}

void BytecodeView::selectCaller()
{
    const auto& rows = m_model->rows();
    int row = currentIndex().row();
    if (row < 0)
        return;
    for (const int depth = rows[row].depth; depth > 0 && rows[row].depth >= depth;)
        --row;
    selectRow(row);
}

void BytecodeView::keyPressEvent(QKeyEvent* event)
{
    const ListingRow* row = currentRow();
    const int key = row ? event->key() : 0;
    if (key == Qt::Key_Right && !row->expands.empty())
        setCallExpanded(currentIndex().row(), true);
    else if (key == Qt::Key_Left && m_model->isExpanded(*row))
        setCallExpanded(currentIndex().row(), false);
    else if (key == Qt::Key_Left)
        selectCaller();
    else
        LinkedView::keyPressEvent(event);
}

void BytecodeView::mousePressEvent(QMouseEvent* event)
{
    const int row = indexAt(event->pos()).row();
    if (event->button() == Qt::LeftButton && row >= 0
        && m_delegate->isOnExpander(m_model->rows()[row], event->pos().x()))
        setCallExpanded(row, !m_model->isExpanded(m_model->rows()[row]));
    else
        LinkedView::mousePressEvent(event);
}

} // namespace jitlens
