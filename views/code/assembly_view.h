#pragma once

#include "model/assembly/assembly_rows.h"
#include "views/code/painted_rows.h"

namespace jitlens {

// One compilation's machine code.
class AssemblyView : public PaintedRows
{
    Q_OBJECT

public:
    AssemblyView();

    const std::shared_ptr<const MachineCode>& code() const { return m_code; }
    // Null empties the view. The same instructions in another syntax keep the reader's place.
    void setCode(std::shared_ptr<const MachineCode> code, std::shared_ptr<const CodeHeat> heat = {});
    // Null unless the row is an instruction.
    const MachineInstruction* instructionAt(int row) const;
    // For a label or a heading, the instruction that follows it.
    const MachineInstruction* subjectAt(int row) const;

    // Gives the row that stands best for the spot, or -1.
    int mark(Trigger trigger, const CodeSpot& spot);
    // To the next or previous stretch of the selection's counterparts.
    void stepThroughMarks(int direction);
    // The main loops come first.
    void selectNextLoop();
    // The instructions that have samples, hottest first.
    std::vector<int> hottestInstructions() const;
    // Unfolds the stubs if need be.
    void selectInstruction(int instruction);

    QString unsearched() const override;
    void copySelection() const override;

protected:
    QString textOf(int row) const override;
    std::string tooltipOf(int row) const override;
    int placeRow(QPainter* painter, int row, const QRect& rect) const override;
    HeatColumn heatOfRows() const override { return heatColumn(m_codeHeat.get(), m_rows); }
    void measure() override;
    void activateCurrent() override;
    void keyPressEvent(QKeyEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override;

private:
    void layOutRows();
    void showStubs(bool shows);
    void paintMargin(QPainter& painter, int row, const QRect& rect) const;

    std::shared_ptr<const MachineCode> m_code;
    std::shared_ptr<const CodeHeat> m_codeHeat;
    std::vector<AssemblyRow> m_rows;
    std::vector<JumpArrow> m_arrows;
    std::vector<int> m_jumpsFollowed; // the instructions to go back to
    bool m_showsStubs = false;
    CodeMetrics m_metrics;
    int m_offsetRight = 0;
    int m_gutterRight = 0;
};

} // namespace jitlens
