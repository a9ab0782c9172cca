#include "views/code/row_painting.h"

#include "views/common/text_run_layout.h"
#include "views/common/theme.h"

#include <QPainter>
#include <QWidget>
#include <QtMath>

namespace jitlens {
namespace {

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

CodeMetrics::CodeMetrics(const QWidget& view)
    : textFont(view.font())
    , codeFont(jitlens::codeFont(textFont))
    , lineHeight(std::max(QFontMetrics(codeFont).height(), view.fontMetrics().height()) + 5)
    , charWidth(qCeil(QFontMetricsF(codeFont).horizontalAdvance(u'0')))
{
}

void paintArrows(QPainter& painter, const CodeMetrics& metrics, const QRect& gutter, std::span<const JumpArrow> arrows,
                 int row, int currentRow)
{
    const double right = gutter.right() - 0.5;
    const int middle = gutter.top() + metrics.lineHeight / 2;
    const double y = middle + 0.5;
    const int laneWidth = metrics.charWidth * 3 / 4;
    // The selected row's arrows go on top.
    for (const bool isSelected : {false, true}) {
        const QColor color = colorOf(isSelected ? Ink::Accent : Ink::Faint);
        painter.setPen(QPen(color, isSelected ? 1.6 : 1, Qt::SolidLine, Qt::FlatCap));
        painter.setBrush(color);
        for (const JumpArrow& arrow : arrows) {
            const auto [first, last] = std::minmax(arrow.fromRow, arrow.toRow);
            if (row < first || row > last || isSelected != (first == currentRow || last == currentRow))
                continue;
            const double x = std::max(right - (arrow.lane + 1) * laneWidth - 3, gutter.left() + 0.5);
            painter.drawLine(QLineF(x, row == first ? y : gutter.top(), x, row == last ? y : gutter.bottom() + 1));
            if (row == first || row == last)
                painter.drawLine(QLineF(x, y, right, y));
            if (row == arrow.toRow)
                painter.drawPolygon(QPolygonF({{right, y}, {right - 4, y - 2.5}, {right - 4, y + 2.5}}));
        }
    }
}

int placeAnnotations(QPainter* painter, const CodeMetrics& metrics, const QRect& room,
                     std::span<const Annotation> annotations, const QString& highlight)
{
    const int markSide = metrics.lineHeight * 2 / 3;
    const int markLeft = room.left() + CodeMetrics::Padding;
    const int barWidth = 5 * metrics.charWidth;
    int y = room.top();
    for (const Annotation& annotation : annotations) {
        const int barLeft = markLeft + markSide + 6;
        const int textLeft = barLeft + (annotation.takenShare ? barWidth + 6 : 0);
        const TextRunLayout text(annotationRuns(annotation), metrics.textFont,
                                 room.right() - textLeft - CodeMetrics::Padding, metrics.lineHeight,
                                 TextRunLayout::Overflow::Wrap, highlight);
        if (painter) {
            const MarkLook look = lookOf(annotation);
            const double middle = y + metrics.lineHeight / 2.0;
            if (look.ink != Ink::Dim)
                painter->fillRect(room.left(), y, room.width(), text.height(), colorOf(look.ink, 0.08));
            paintGlyph(*painter, QRectF(markLeft, middle - markSide / 2.0, markSide, markSide), look.path,
                       colorOf(look.ink));
            if (annotation.takenShare)
                paintTakenBar(*painter, QRectF(barLeft, middle - 3, barWidth, 6), *annotation.takenShare);
            text.paint(*painter, {textLeft, y});
        }
        y += text.height();
    }
    return y - room.top();
}

} // namespace jitlens
