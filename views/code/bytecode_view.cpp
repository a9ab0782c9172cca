#include "views/code/bytecode_view.h"

#include "views/export/text_listing.h"

#include <QClipboard>
#include <QGuiApplication>
#include <QKeyEvent>
#include <QScrollBar>

#include <sstream>

namespace jitlens {

BytecodeView::BytecodeView()
    : m_model(new BytecodeModel(this))
    , m_delegate(new BytecodeDelegate(*m_model, this))
{
    setObjectName("bytecode");
    setAccessibleName(tr("Annotated bytecode"));
    // A tree view, although the model is flat: it alone measures just the rows that it shows.
    setRootIsDecorated(false);
    setHeaderHidden(true);
    setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    // Row heights depend on the width, so a scroll bar that came and went could do so for ever.
    setVerticalScrollBarPolicy(Qt::ScrollBarAlwaysOn);
    setVerticalScrollMode(ScrollPerItem);
    setSelectionMode(ExtendedSelection);
    setItemDelegate(m_delegate);
    connect(m_model, &QAbstractItemModel::modelReset, m_delegate, &BytecodeDelegate::measure);
    setModel(m_model);
}

const ListingRow* BytecodeView::currentRow() const
{
    return currentIndex().isValid() ? &m_model->rows()[currentIndex().row()] : nullptr;
}

void BytecodeView::select(FrameId frame, std::optional<int> bci)
{
    const auto frames = m_model->frames();
    auto expanded = m_model->expanded();
    for (FrameId each = frame; toIndex(each) < frames.size() && each != m_model->listing()->frame->frame;
         each = frames[toIndex(each)].parent)
        expanded.insert(each);
    if (expanded != m_model->expanded())
        setExpandedFrames(expanded);
    selectRow(std::max(bci ? m_model->rowOf(frame, *bci) : 0, 0));
}

void BytecodeView::selectRow(int row)
{
    const QModelIndex index = m_model->index(row);
    const bool wasInSight = viewport()->rect().contains(visualRect(index).bottomLeft());
    selectionModel()->setCurrentIndex(index, QItemSelectionModel::ClearAndSelect);
    scrollTo(index, wasInSight ? EnsureVisible : PositionAtCenter);
}

void BytecodeView::setHighlight(const QString& text)
{
    m_delegate->setHighlight(text);
    viewport()->update();
}

void BytecodeView::expandAllCalls()
{
    std::set<FrameId> all;
    for (std::size_t frame = 0; frame < m_model->frames().size(); ++frame)
        all.insert(toId<FrameId>(frame));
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
    for (const FrameId frame : m_model->rows()[row].inlinedFrames()) {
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
    const int bci = current && current->line ? current->line->instruction.bci : EntryBci;
    const int rowsAbove = currentIndex().row() - verticalScrollBar()->value();
    m_model->setExpanded(std::move(expanded));
    doItemsLayout();
    const int row = std::max(m_model->rowOf(frame, bci), 0);
    verticalScrollBar()->setValue(row - rowsAbove);
    selectRow(row);
}

void BytecodeView::copySelection() const
{
    auto selected = selectionModel()->selectedRows();
    std::sort(selected.begin(), selected.end());
    std::vector<ListingRow> rows;
    for (const QModelIndex& index : selected)
        rows.push_back(m_model->rows()[index.row()]);
    std::ostringstream text;
    writeTextRows(text, rows, false);
    QGuiApplication::clipboard()->setText(QString::fromStdString(text.str()));
}

void BytecodeView::activateCurrent()
{
    const ListingRow& row = *currentRow();
    if (!row.inlinedFrames().empty())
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
    for (const int depth = rows[row].depth; depth > 0 && rows[row].depth >= depth;)
        --row;
    selectRow(row);
}

void BytecodeView::keyPressEvent(QKeyEvent* event)
{
    const ListingRow* row = currentRow();
    const int key = row ? event->key() : 0;
    if (event == QKeySequence::Copy)
        copySelection();
    else if (key == Qt::Key_Return || key == Qt::Key_Enter)
        activateCurrent();
    else if (key == Qt::Key_Right && !row->inlinedFrames().empty())
        setCallExpanded(currentIndex().row(), true);
    else if (key == Qt::Key_Left && m_model->isExpanded(*row))
        setCallExpanded(currentIndex().row(), false);
    else if (key == Qt::Key_Left)
        selectCaller();
    else
        QTreeView::keyPressEvent(event);
}

void BytecodeView::mousePressEvent(QMouseEvent* event)
{
    const int row = indexAt(event->pos()).row();
    if (event->button() == Qt::LeftButton && row >= 0
        && m_delegate->isOnExpander(m_model->rows()[row], event->pos().x()))
        setCallExpanded(row, !m_model->isExpanded(m_model->rows()[row]));
    else if (event->button() == Qt::BackButton || event->button() == Qt::ForwardButton)
        event->ignore();
    else
        QTreeView::mousePressEvent(event);
}

void BytecodeView::mouseDoubleClickEvent(QMouseEvent* event)
{
    const QModelIndex index = indexAt(event->pos());
    if (event->button() == Qt::LeftButton && index.isValid() && index == currentIndex())
        activateCurrent();
    else
        mousePressEvent(event);
}

void BytecodeView::resizeEvent(QResizeEvent* event)
{
    QTreeView::resizeEvent(event);
    if (event->size().width() != event->oldSize().width())
        relayout();
}

void BytecodeView::changeEvent(QEvent* event)
{
    QTreeView::changeEvent(event);
    if (event->type() == QEvent::FontChange) {
        relayout();
        scrollTo(currentIndex());
    }
}

void BytecodeView::currentChanged(const QModelIndex& current, const QModelIndex& previous)
{
    QTreeView::currentChanged(current, previous);
    viewport()->update(); // for the arrows
    emit placeChanged();
}

void BytecodeView::relayout()
{
    m_delegate->measure();
    scheduleDelayedItemsLayout();
}

} // namespace jitlens
