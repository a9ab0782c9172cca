#include "views/code/bytecode_delegate.h"

#include "views/common/run_layout.h"
#include "views/common/theme.h"

#include <QAbstractItemView>
#include <QPainter>
#include <QtMath>

namespace jitlens {
namespace {

constexpr int Padding = 8;

int digitsOf(int number)
{
    return static_cast<int>(QString::number(number).size());
}

void paintTakenBar(QPainter& painter, const QRectF& box, double share)
{
    const double radius = box.height() / 2;
    painter.setPen(Qt::NoPen);
    painter.setBrush(colorOf(Ink::Border));
    painter.drawRoundedRect(box, radius, radius);
    painter.setBrush(colorOf(Ink::Blue));
    if (share > 0)
        painter.drawRoundedRect(QRectF(box.topLeft(), QSizeF(std::max(box.width() * share, 2.0), box.height())), radius,
                                radius);
}

} // namespace

BytecodeDelegate::BytecodeDelegate(const BytecodeModel& model, QAbstractItemView* view)
    : QStyledItemDelegate(view)
    , m_model(model)
    , m_view(view)
{
}

void BytecodeDelegate::measure()
{
    m_codeFont = codeFont(m_view->font());
    m_lineHeight = std::max(QFontMetrics(m_codeFont).height(), m_view->fontMetrics().height()) + 5;
    m_charWidth = qCeil(QFontMetricsF(m_codeFont).horizontalAdvance(u'0'));
    m_indent = 2 * m_charWidth;
    m_width = m_view->viewport()->width();

    int lanes = 0;
    for (const JumpArrow& arrow : m_model.arrows())
        lanes = std::max(lanes, std::min(arrow.lane + 1, MostArrowLanes));
    int highestLine = 0;
    int highestBci = 0;
    int deepest = 1;
    for (const ListingRow& row : m_model.rows()) {
        deepest = std::max(deepest, row.depth);
        highestLine = std::max(highestLine, row.line ? row.line->instruction.line : 0);
        highestBci = std::max(highestBci, row.line ? row.line->instruction.bci : 0);
    }
    m_nestingStep = std::min(std::max(m_width / 5 / deepest, 3), m_indent);
    m_lineNumberRight = Padding + std::max(digitsOf(highestLine), 3) * m_charWidth;
    m_gutterRight = m_lineNumberRight + Padding + (lanes + 1) * m_charWidth;
    m_bciWidth = std::max(digitsOf(highestBci), 2) * m_charWidth;

    // The annotations start after the longest annotated instruction, but keep half of the width.
    const int furthest = m_width / 2;
    m_annotationLeft = std::min(m_gutterRight + 36 * m_charWidth, furthest);
    for (const ListingRow& row : m_model.rows()) {
        if (!row.annotations.empty() && m_annotationLeft < furthest) {
            const auto length = static_cast<int>(std::min<std::size_t>(joined(codeRuns(row)).size(), 200));
            m_annotationLeft =
                std::clamp(codeLeft(row) + length * m_charWidth + 2 * Padding, m_annotationLeft, furthest);
        }
    }
}

int BytecodeDelegate::codeLeft(const ListingRow& row) const
{
    return expanderLeft(row) + (row.line ? m_indent + m_bciWidth + 3 * m_charWidth / 2 : m_indent / 2);
}

bool BytecodeDelegate::isOnExpander(const ListingRow& row, int x) const
{
    return !row.inlinedFrames().empty() && x >= expanderLeft(row) - Padding && x < codeLeft(row);
}

int BytecodeDelegate::placeCode(QPainter* painter, const ListingRow& row, int top) const
{
    const int right = (row.annotations.empty() ? m_width : m_annotationLeft) - Padding;
    // Where deep nesting leaves no room, the instruction gets a line of its own above its annotations.
    const int width = (right - codeLeft(row) < 16 * m_charWidth ? m_width - Padding : right) - codeLeft(row);
    const RunLayout code(codeRuns(row), row.line ? m_codeFont : m_view->font(), width, m_lineHeight,
                         RunLayout::Overflow::Wrap, m_highlight);
    if (painter)
        code.paint(*painter, {codeLeft(row), top});
    const int annotationsTop = codeLeft(row) + width > right ? code.height() : 0;
    return std::max(code.height(), annotationsTop + placeAnnotations(painter, row, top + annotationsTop));
}

int BytecodeDelegate::placeAnnotations(QPainter* painter, const ListingRow& row, int top) const
{
    const int markSide = m_lineHeight * 2 / 3;
    const int barWidth = 5 * m_charWidth;
    int y = top;
    for (const Annotation& annotation : row.annotations) {
        const int barLeft = m_annotationLeft + Padding + markSide + 6;
        const int textLeft = barLeft + (annotation.takenShare ? barWidth + 6 : 0);
        const RunLayout text(annotationRuns(annotation), m_view->font(), m_width - textLeft - Padding, m_lineHeight,
                             RunLayout::Overflow::Wrap, m_highlight);
        if (painter) {
            const MarkLook& look = lookOf(annotation.mark);
            const double middle = y + m_lineHeight / 2.0;
            if (annotation.mark != Mark::Trap)
                painter->fillRect(m_annotationLeft, y, m_width - m_annotationLeft, text.height(),
                                  colorOf(look.ink, 0.08));
            paintGlyph(*painter, QRectF(m_annotationLeft + Padding, middle - markSide / 2.0, markSide, markSide),
                       look.path, colorOf(look.ink));
            if (annotation.takenShare)
                paintTakenBar(*painter, QRectF(barLeft, middle - 3, barWidth, 6), *annotation.takenShare);
            text.paint(*painter, {textLeft, y});
        }
        y += text.height();
    }
    return y - top;
}

void BytecodeDelegate::paintMargin(QPainter& painter, const ListingRow& row, const QRect& rect) const
{
    for (int level = 0; level < row.depth; ++level)
        painter.fillRect(m_gutterRight + level * m_nestingStep + m_indent / 2, rect.top(), 1, rect.height(),
                         colorOf(Ink::Green, 0.45));
    if (!row.inlinedFrames().empty()) {
        const double side = m_indent * 0.85;
        paintGlyph(
            painter,
            QRectF(expanderLeft(row) + (m_indent - side) / 2 + 0.5, rect.top() + (m_lineHeight - side) / 2, side, side),
            m_model.isExpanded(row) ? Glyph::Down : Glyph::Right, colorOf(Ink::Green));
    }
    painter.setFont(m_codeFont);
    painter.setPen(colorOf(Ink::Dim));
    const auto paintNumber = [&](int right, int number) {
        painter.drawText(QRect(0, rect.top(), right, m_lineHeight), Qt::AlignRight | Qt::AlignVCenter,
                         QString::number(number));
    };
    if (row.kind == ListingRow::Kind::Instruction)
        paintNumber(expanderLeft(row) + m_indent + m_bciWidth, row.line->instruction.bci);
    painter.setPen(colorOf(Ink::Literal));
    if (row.startsSourceLine)
        paintNumber(m_lineNumberRight, row.line->instruction.line);
}

void BytecodeDelegate::paintArrows(QPainter& painter, int row, const QRect& rect) const
{
    const int current = m_view->currentIndex().row();
    const double right = m_gutterRight - 1.5;
    const int middle = rect.top() + m_lineHeight / 2;
    const double y = middle + 0.5;
    // The selected row's arrows go on top.
    for (const bool isSelected : {false, true}) {
        const QColor color = colorOf(isSelected ? Ink::Accent : Ink::Faint);
        painter.setPen(QPen(color, isSelected ? 1.6 : 1, Qt::SolidLine, Qt::FlatCap));
        painter.setBrush(color);
        for (const JumpArrow& arrow : m_model.arrows()) {
            const auto [first, last] = std::minmax(arrow.fromRow, arrow.toRow);
            if (row < first || row > last || isSelected != (first == current || last == current))
                continue;
            const double x = right - (std::min(arrow.lane, MostArrowLanes - 1) + 1) * m_charWidth - 3;
            painter.drawLine(QLineF(x, row == first ? y : rect.top(), x, row == last ? y : rect.bottom() + 1));
            if (row == first || row == last)
                painter.drawLine(QLineF(x, y, right, y));
            if (row == arrow.toRow)
                painter.drawPolygon(QPolygonF({{right, y}, {right - 4, y - 2.5}, {right - 4, y + 2.5}}));
        }
    }
}

void BytecodeDelegate::paint(QPainter* painter, const QStyleOptionViewItem& option, const QModelIndex& index) const
{
    const ListingRow& row = m_model.rows()[index.row()];
    painter->save();
    painter->setClipRect(option.rect);
    painter->fillRect(option.rect, colorOf(option.state & QStyle::State_Selected ? Ink::Selection : Ink::Base));
    if (row.depth > 0)
        painter->fillRect(option.rect.adjusted(m_gutterRight + m_indent / 2, 0, 0, 0), colorOf(Ink::Dim, 0.06));
    if (option.state & QStyle::State_HasFocus)
        painter->fillRect(0, option.rect.top(), 2, option.rect.height(), colorOf(Ink::Accent));
    painter->setRenderHint(QPainter::Antialiasing);
    paintMargin(*painter, row, option.rect);
    paintArrows(*painter, index.row(), option.rect);
    placeCode(painter, row, option.rect.top());
    painter->restore();
}

QSize BytecodeDelegate::sizeHint(const QStyleOptionViewItem& /*option*/, const QModelIndex& index) const
{
    return {m_width, placeCode(nullptr, m_model.rows()[index.row()], 0)};
}

} // namespace jitlens
