#pragma once

#include "views/code/bytecode_delegate.h"

#include <QTreeView>

namespace jitlens {

// The annotated bytecode. Inlined calls expand in place.
class BytecodeView : public QTreeView
{
    Q_OBJECT

public:
    BytecodeView();

    BytecodeModel& listingModel() { return *m_model; }
    const ListingRow* currentRow() const;
    // Expands the calls that lead to the instruction. Without a bci, or if it has no row, selects the first row.
    void select(FrameId frame, std::optional<int> bci);
    void selectRow(int row);
    void setHighlight(const QString& text);

    void expandAllCalls();
    void collapseAllCalls();
    void copySelection() const;

signals:
    // The current row or the set of expanded calls.
    void placeChanged();
    // Enter or a double click on a call that was not inlined.
    void calleeRequested();
    // The same on a jump. For a switch, the bci is its default's.
    void jumpRequested(int bci);

protected:
    void keyPressEvent(QKeyEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override;
    void mouseDoubleClickEvent(QMouseEvent* event) override;
    void resizeEvent(QResizeEvent* event) override;
    void changeEvent(QEvent* event) override;
    void currentChanged(const QModelIndex& current, const QModelIndex& previous) override;

private:
    void setCallExpanded(int row, bool isExpanded);
    void setExpandedFrames(std::set<FrameId> expanded);
    void activateCurrent();
    void selectCaller();
    void relayout();

    BytecodeModel* m_model;
    BytecodeDelegate* m_delegate;
};

} // namespace jitlens
