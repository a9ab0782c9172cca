#include "views/code/assembly_view.h"

#include "model/assembly/machine_help.h"
#include "views/common/text_run_layout.h"
#include "views/common/theme.h"
#include "views/export/text_listing.h"
#include "views/text/assembly_text.h"

#include <QClipboard>
#include <QGuiApplication>
#include <QKeyEvent>
#include <QPainter>
#include <QScrollBar>

#include <algorithm>
#include <sstream>

namespace jitlens {

AssemblyView::AssemblyView()
{
    setObjectName("assembly");
    setAccessibleName(tr("Assembly"));
    setUniformRowHeights(true);
    layOutRows();
}

void AssemblyView::setCode(std::shared_ptr<const MachineCode> code, std::shared_ptr<const CodeHeat> heat)
{
    if (code == m_code && heat == m_codeHeat)
        return;
    const bool isSame = code && m_code && code->instructions.size() == m_code->instructions.size()
                        && code->instructions.front().address == m_code->instructions.front().address;
    const int scrolled = isSame ? verticalScrollBar()->value() : 0;
    const int current = isSame ? currentIndex().row() : 0;
    const auto before = std::exchange(m_code, std::move(code));
    m_codeHeat = std::move(heat);
    m_showsStubs = m_showsStubs && isSame;
    m_jumpsFollowed.clear();
    layOutRows();
    verticalScrollBar()->setValue(scrolled);
    placeCursor(current);
}

void AssemblyView::layOutRows()
{
    changeRows([this] {
        m_rows = m_code ? assemblyRows(*m_code, m_showsStubs) : std::vector<AssemblyRow>();
        m_arrows = m_code ? nearJumps(*m_code, m_rows) : std::vector<JumpArrow>();
        return static_cast<int>(m_rows.size());
    });
    executeDelayedItemsLayout();
}

void AssemblyView::showStubs(bool shows)
{
    const int scrolled = verticalScrollBar()->value();
    const int current = currentIndex().row();
    m_showsStubs = shows;
    layOutRows();
    verticalScrollBar()->setValue(scrolled);
    selectRow(current);
}

const MachineInstruction* AssemblyView::instructionAt(int row) const
{
    const bool isInstruction =
        row >= 0 && row < std::ssize(m_rows) && m_rows[row].kind == AssemblyRow::Kind::Instruction;
    return isInstruction ? &m_code->instructions[m_rows[row].instruction] : nullptr;
}

const MachineInstruction* AssemblyView::subjectAt(int row) const
{
    return row >= 0 && row < std::ssize(m_rows) ? &m_code->instructions[m_rows[row].instruction] : nullptr;
}

int AssemblyView::mark(Trigger trigger, const CodeSpot& spot)
{
    if (!m_code)
        return -1;
    const auto strengths = linksTo(*m_code, spot);
    std::vector<LinkStrength> marks(m_rows.size());
    // A call is what the reader looks for; a trap is only the way out.
    const auto rank = [&](int row) {
        const MachineRole role = instructionAt(row)->role;
        return std::tuple(role == MachineRole::JavaCall && marks[row] == LinkStrength::Certain,
                          role != MachineRole::Trap && role != MachineRole::RuntimeCall, isInSight(row), marks[row]);
    };
    int best = -1;
    for (int row = 0; row < std::ssize(m_rows); ++row) {
        marks[row] = instructionAt(row) ? strengths[m_rows[row].instruction] : LinkStrength::None;
        if (marks[row] != LinkStrength::None && (best < 0 || rank(row) > rank(best)))
            best = row;
    }
    setMarks(trigger, std::move(marks));
    return best;
}

void AssemblyView::stepThroughMarks(int direction)
{
    const auto isMarked = [&](int row) { return markOf(Trigger::Selection, row) != LinkStrength::None; };
    const auto count = static_cast<int>(m_rows.size());
    for (int step = 1; step <= count; ++step) {
        if (const int row = (std::max(currentIndex().row(), 0) + direction * step + count) % count;
            isMarked(row) && !isMarked(row - 1)) {
            reveal(row);
            return placeCursor(row);
        }
    }
}

void AssemblyView::selectNextLoop()
{
    // C2 clears and compares memory in small loops of its own, of which the JVM places no instruction.
    const auto isFromBytecode = [&](const MachineInstruction& head) {
        const auto* end = std::min(&head + head.loopSize, m_code->instructions.data() + m_code->instructions.size());
        return std::any_of(&head, end, [](const MachineInstruction& each) {
            return each.position != PositionId::None && each.certainty != Certainty::Inferred;
        });
    };
    const bool hasOwnLoop = m_code && std::ranges::any_of(m_code->instructions, isFromBytecode);
    std::vector<int> heads;
    for (int row = 0; row < std::ssize(m_rows); ++row) {
        const MachineInstruction* head = instructionAt(row);
        if (head && head->loopSize > 0 && (!hasOwnLoop || !head->loopName.empty() || isFromBytecode(*head)))
            heads.push_back(row);
    }
    if (heads.empty())
        return;
    std::ranges::stable_partition(heads, [&](int row) { return instructionAt(row)->headsMainLoop; });
    const auto position = std::ranges::find(heads, currentIndex().row()) - heads.begin();
    const int row = heads[position + 1 < std::ssize(heads) ? position + 1 : 0];
    selectRow(row);
    // Its body follows, and its label stands above it.
    scrollTo(model()->index(std::max(row - 1, 0), 0), PositionAtTop);
}

std::vector<int> AssemblyView::hottestInstructions() const
{
    if (!m_code)
        return {};
    const auto rows = assemblyRows(*m_code, true);
    const HeatColumn column = heatColumn(m_codeHeat.get(), rows);
    std::vector<int> hottest;
    for (int row = 0; row < std::ssize(rows); ++row) {
        if (column.at(row).samples > 0)
            hottest.push_back(row);
    }
    std::ranges::stable_sort(hottest, std::greater(), [&](int row) { return column.at(row).samples; });
    std::ranges::transform(hottest, hottest.begin(), [&](int row) { return rows[row].instruction; });
    return hottest;
}

void AssemblyView::selectInstruction(int instruction)
{
    if (!m_showsStubs && m_code->instructions[instruction].address >= m_code->stubsAddress)
        showStubs(true);
    selectRow(rowOfInstruction(m_rows, instruction));
}

QString AssemblyView::unsearched() const
{
    return !m_rows.empty() && m_rows.back().kind == AssemblyRow::Kind::Stubs ? tr("the folded stubs are not searched")
                                                                             : QString();
}

void AssemblyView::copySelection() const
{
    std::vector<AssemblyRow> rows;
    for (const int row : selectedRows())
        rows.push_back(m_rows[row]);
    std::ostringstream text;
    if (m_code)
        writeTextAssembly(text, *m_code, rows, false);
    QGuiApplication::clipboard()->setText(QString::fromStdString(text.str()));
}

QString AssemblyView::textOf(int row) const
{
    const auto position = joined(positionRuns(*m_code, m_rows[row], false));
    return QString::fromStdString(joined(compactMachineRuns(*m_code, m_rows[row]))
                                  + (position.empty() ? "" : "  " + position));
}

std::string AssemblyView::tooltipOf(int row) const
{
    const MachineInstruction* instruction = instructionAt(row);
    const auto help = instruction ? mnemonicHelp(*instruction, m_code->architecture) : "";
    return help.empty() ? "" : instruction->mnemonic + ": " + std::string(help);
}

void AssemblyView::measure()
{
    constexpr int mostLanes = 5;
    m_metrics = CodeMetrics(*this);
    const auto length = m_code ? m_code->instructions.back().address - m_code->instructions.front().address : 0;
    m_offsetRight =
        heatWidth() + CodeMetrics::Padding + static_cast<int>(QString::number(length, 16).size()) * m_metrics.charWidth;
    m_gutterRight = m_offsetRight + (std::min(laneCount(m_arrows), mostLanes) + 2) * m_metrics.charWidth * 3 / 4 + 4;
}

void AssemblyView::paintMargin(QPainter& painter, int row, const QRect& rect) const
{
    const QRect gutter(QPoint(m_offsetRight + 4, rect.top()), QPoint(m_gutterRight - 1, rect.bottom()));
    const int current = currentIndex().row();
    paintArrows(painter, m_metrics, gutter, m_arrows, row, current);
    // A far jump has its arrow only while it is selected.
    const MachineInstruction* jump = instructionAt(current);
    if (jump && jump->targetIndex != Unknown
        && std::ranges::none_of(m_arrows, [&](const JumpArrow& arrow) { return arrow.fromRow == current; })) {
        const std::array far{JumpArrow{current, rowOfInstruction(m_rows, jump->targetIndex) - 1, MostArrowLanes}};
        paintArrows(painter, m_metrics, gutter, far, row, current);
    }

    const MachineInstruction& instruction = m_code->instructions[m_rows[row].instruction];
    for (int depth = 0; depth < std::min(instruction.loopDepth, 3); ++depth)
        painter.fillRect(m_gutterRight + 1 + 3 * depth, rect.top(), 2, rect.height(), colorOf(Ink::Accent, 0.7));
    if (!instructionAt(row))
        return;
    painter.setFont(m_metrics.codeFont);
    painter.setPen(colorOf(Ink::Dim));
    painter.drawText(QRect(0, rect.top(), m_offsetRight, rect.height()), Qt::AlignRight | Qt::AlignVCenter,
                     QString::number(instruction.address - m_code->instructions.front().address, 16));
}

int AssemblyView::placeRow(QPainter* painter, int row, const QRect& rect) const
{
    if (!painter)
        return m_metrics.lineHeight;
    const AssemblyRow& content = m_rows[row];
    const bool isStubs = content.kind == AssemblyRow::Kind::Stubs;
    const bool isHeading = isStubs || content.kind == AssemblyRow::Kind::Section;
    if (isHeading)
        painter->fillRect(rect, colorOf(Ink::Dim, 0.08));
    paintMargin(*painter, row, rect);

    int left = m_gutterRight + (instructionAt(row) ? 2 * m_metrics.charWidth : CodeMetrics::Padding);
    if (isStubs) {
        const int side = m_metrics.lineHeight * 2 / 3;
        paintGlyph(*painter, QRect(left - side - 3, rect.center().y() - side / 2 + 1, side, side),
                   m_showsStubs ? Glyph::Down : Glyph::Right, colorOf(Ink::Dim));
    }
    const auto paintRuns = [&](const std::vector<TextRun>& runs, const QFont& font) {
        const TextRunLayout text(runs, font, rect.right() - left, rect.height(), TextRunLayout::Overflow::Elide,
                                 highlight());
        text.paint(*painter, {left, rect.top()});
        return text.naturalWidth();
    };
    // The bytecode gets a column of its own where there is room.
    constexpr int codeColumns = 42;
    const int column = std::min(left + codeColumns * m_metrics.charWidth, rect.width() * 3 / 5);
    left = std::max(
        left + paintRuns(compactMachineRuns(*m_code, content), isHeading ? m_metrics.textFont : m_metrics.codeFont)
            + 2 * m_metrics.charWidth,
        column);
    if (const auto position = positionRuns(*m_code, content, false);
        !position.empty() && rect.right() - left > 6 * m_metrics.charWidth)
        paintRuns(position, m_metrics.textFont);
    return m_metrics.lineHeight;
}

void AssemblyView::activateCurrent()
{
    const AssemblyRow row = m_rows[currentIndex().row()];
    const MachineInstruction* jump = instructionAt(currentIndex().row());
    if (row.kind == AssemblyRow::Kind::Stubs)
        return showStubs(!m_showsStubs);
    if (!jump || jump->targetIndex == Unknown)
        return;
    m_jumpsFollowed.push_back(row.instruction);
    selectInstruction(jump->targetIndex);
}

void AssemblyView::keyPressEvent(QKeyEvent* event)
{
    const bool isOnStubs = currentIndex().isValid() && m_rows[currentIndex().row()].kind == AssemblyRow::Kind::Stubs;
    if (event->key() == Qt::Key_Right && currentIndex().isValid()) {
        activateCurrent();
    } else if (event->key() == Qt::Key_Left && isOnStubs) {
        showStubs(false);
    } else if (event->key() == Qt::Key_Left && !m_jumpsFollowed.empty()) {
        selectRow(rowOfInstruction(m_rows, m_jumpsFollowed.back()));
        m_jumpsFollowed.pop_back();
    } else {
        PaintedRows::keyPressEvent(event);
    }
}

void AssemblyView::mousePressEvent(QMouseEvent* event)
{
    PaintedRows::mousePressEvent(event);
    if (const int row = indexAt(event->pos()).row();
        event->button() == Qt::LeftButton && row >= 0 && m_rows[row].kind == AssemblyRow::Kind::Stubs)
        showStubs(!m_showsStubs);
}

} // namespace jitlens
