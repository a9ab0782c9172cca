#pragma once

#include "views/code/bytecode_delegate.h"
#include "views/code/linked_view.h"

namespace jitlens {

// The annotated bytecode. Inlined calls expand in place.
class BytecodeView : public LinkedView
{
    Q_OBJECT

public:
    BytecodeView();

    BytecodeModel& listingModel() { return *m_model; }
    const ListingRow* currentRow() const;
    // Expands the calls that lead to the instruction. Without a bci, selects the first row.
    void select(FrameId frame, std::optional<int> bci);
    void selectCaller();

    CodeSpot spotAt(int row) const;
    // Marks the spot's rows, or the collapsed call that holds them. Gives the first, or -1.
    int mark(Trigger trigger, CodeSpot spot);

    void expandAllCalls();
    void collapseAllCalls();
    QString unsearched() const override;
    void copySelection() const override;

signals:
    // Enter or a double click on a call that was not inlined.
    void calleeRequested();
    // The same on a jump. For a switch, the bci is its default's.
    void jumpRequested(int bci);

protected:
    HeatColumn heatOfRows() const override { return heatColumn(m_model->heat().get(), m_model->rows()); }
    void measure() override { m_delegate->measure(); }
    void activateCurrent() override;
    void keyPressEvent(QKeyEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override;

private:
    void setCallExpanded(int row, bool isExpanded);
    void setExpandedFrames(std::set<FrameId> expanded);

    BytecodeModel* m_model;
    BytecodeDelegate* m_delegate;
};

} // namespace jitlens
