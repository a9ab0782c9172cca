#include "views/code/bytecode_delegate.h"

#include "views/common/text_run_layout.h"
#include "views/common/theme.h"

#include <QPainter>

namespace jitlens {
namespace {

int digitsOf(int number)
{
    return static_cast<int>(QString::number(number).size());
}

} // namespace

BytecodeDelegate::BytecodeDelegate(const BytecodeModel& model, LinkedView* view)
    : QStyledItemDelegate(view)
    , m_model(model)
    , m_view(view)
{
}

void BytecodeDelegate::measure()
{
    m_metrics = CodeMetrics(*m_view);
    m_indent = 2 * m_metrics.charWidth;
    m_width = m_view->viewport()->width();

    int highestLine = 0;
    int highestBci = 0;
    int deepest = 1;
    for (const ListingRow& row : m_model.rows()) {
        deepest = std::max(deepest, row.depth);
        highestLine = std::max(highestLine, row.line ? row.line->instruction.line : 0);
        highestBci = std::max(highestBci, row.line ? row.line->instruction.bci : 0);
    }
    m_nestingStep = std::min(std::max(m_width / 5 / deepest, 3), m_indent);
    m_lineNumberRight =
        m_view->heatWidth() + CodeMetrics::Padding + std::max(digitsOf(highestLine), 3) * m_metrics.charWidth;
    m_gutterRight =
        m_lineNumberRight + CodeMetrics::Padding + (laneCount(m_model.arrows()) + 1) * m_metrics.charWidth * 3 / 4;
    m_bciWidth = std::max(digitsOf(highestBci), 2) * m_metrics.charWidth;

    constexpr int columnsForTwo = 84;
    m_annotationLeft = 0;
    if (m_width < columnsForTwo * m_metrics.charWidth)
        return;
    // The annotations start after the longest annotated instruction, but keep half of the width.
    const int furthest = m_width / 2;
    m_annotationLeft = std::min(m_gutterRight + 36 * m_metrics.charWidth, furthest);
    for (const ListingRow& row : m_model.rows()) {
        if (!row.annotations.empty() && m_annotationLeft < furthest) {
            const auto length = static_cast<int>(std::min<std::size_t>(joined(codeRuns(row)).size(), 200));
            m_annotationLeft = std::clamp(codeLeft(row) + length * m_metrics.charWidth + 2 * CodeMetrics::Padding,
                                          m_annotationLeft, furthest);
        }
    }
}

int BytecodeDelegate::codeLeft(const ListingRow& row) const
{
    return expanderLeft(row)
           + (row.line              ? m_indent + m_bciWidth + 3 * m_metrics.charWidth / 2
              : row.expands.empty() ? m_indent / 2
                                    : m_indent);
}

bool BytecodeDelegate::isOnExpander(const ListingRow& row, int x) const
{
    return !row.expands.empty() && x >= expanderLeft(row) - CodeMetrics::Padding && x < codeLeft(row);
}

int BytecodeDelegate::placeCode(QPainter* painter, const ListingRow& row, int top) const
{
    // Where a narrow pane or deep nesting leaves no room, the instruction gets a line of its own above its annotations.
    const bool isBeside =
        !row.annotations.empty() && m_annotationLeft - CodeMetrics::Padding - codeLeft(row) >= 16 * m_metrics.charWidth;
    const TextRunLayout code(codeRuns(row), row.line ? m_metrics.codeFont : m_metrics.textFont,
                             (isBeside ? m_annotationLeft : m_width) - CodeMetrics::Padding - codeLeft(row),
                             m_metrics.lineHeight, TextRunLayout::Overflow::Wrap, m_view->highlight());
    if (painter)
        code.paint(*painter, {codeLeft(row), top});
    const int below = isBeside ? 0 : code.height();
    const int left = m_annotationLeft == 0 ? codeLeft(row) : m_annotationLeft;
    return std::max(code.height(), below
                                       + placeAnnotations(painter, m_metrics, {left, top + below, m_width - left, 1},
                                                          row.annotations, m_view->highlight()));
}

void BytecodeDelegate::paintMargin(QPainter& painter, const ListingRow& row, const QRect& rect) const
{
    for (int level = 0; level < row.depth; ++level)
        painter.fillRect(m_gutterRight + level * m_nestingStep + m_indent / 2, rect.top(), 1, rect.height(),
                         colorOf(Ink::Green, 0.45));
    if (!row.expands.empty()) {
        const double side = m_indent * 0.85;
        paintGlyph(painter,
                   QRectF(expanderLeft(row) + (m_indent - side) / 2 + 0.5,
                          rect.top() + (m_metrics.lineHeight - side) / 2, side, side),
                   m_model.isExpanded(row) ? Glyph::Down : Glyph::Right, colorOf(Ink::Green));
    }
    painter.setFont(m_metrics.codeFont);
    painter.setPen(colorOf(Ink::Dim));
    const auto paintNumber = [&](int right, int number) {
        painter.drawText(QRect(0, rect.top(), right, m_metrics.lineHeight), Qt::AlignRight | Qt::AlignVCenter,
                         QString::number(number));
    };
    if (row.kind == ListingRow::Kind::Instruction)
        paintNumber(expanderLeft(row) + m_indent + m_bciWidth, row.line->instruction.bci);
    painter.setPen(colorOf(Ink::Literal));
    if (row.startsSourceLine)
        paintNumber(m_lineNumberRight, row.line->instruction.line);
}

void BytecodeDelegate::paint(QPainter* painter, const QStyleOptionViewItem& option, const QModelIndex& index) const
{
    const ListingRow& row = m_model.rows()[index.row()];
    painter->save();
    painter->setClipRect(option.rect);
    m_view->paintBackground(*painter, option, index.row());
    if (row.depth > 0)
        painter->fillRect(option.rect.adjusted(m_gutterRight + m_indent / 2, 0, 0, 0), colorOf(Ink::Dim, 0.06));
    painter->setRenderHint(QPainter::Antialiasing);
    paintMargin(*painter, row, option.rect);
    paintArrows(*painter, m_metrics,
                {m_lineNumberRight, option.rect.top(), m_gutterRight - m_lineNumberRight, option.rect.height()},
                m_model.arrows(), index.row(), m_view->currentIndex().row());
    placeCode(painter, row, option.rect.top());
    painter->restore();
}

QSize BytecodeDelegate::sizeHint(const QStyleOptionViewItem& /*option*/, const QModelIndex& index) const
{
    return {m_width, placeCode(nullptr, m_model.rows()[index.row()], 0)};
}

} // namespace jitlens
