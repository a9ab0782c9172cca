#include "views/common/heat_gutter.h"

#include "model/bytecode/count_text.h"
#include "views/common/theme.h"
#include "views/text/heat_text.h"

#include <QPainter>
#include <QtMath>

namespace jitlens {
namespace {

constexpr int HeatMargin = 3;

QFont heatFont(QFont font)
{
    font.setPointSizeF(font.pointSizeF() * 0.82);
    return font;
}

} // namespace

int heatGutterWidth(const QFont& rowFont)
{
    const auto widest = QString::fromStdString(shareText(FewSamples - 1, FewSamples));
    return QFontMetrics(heatFont(rowFont)).horizontalAdvance(widest) + 3 * HeatMargin;
}

void paintHeat(QPainter& painter, const QRect& room, const QFont& rowFont, const HeatBar& bar)
{
    if (bar.heat.total == 0)
        return;
    const QRect box = room.adjusted(HeatMargin, 2, 0, -2);
    const auto widthFor = [&](std::int64_t samples) { return qCeil(box.width() * barShare(samples, bar.fullBar)); };
    painter.save();
    painter.fillRect(box.left(), box.top(), widthFor(bar.heat.total), box.height(), colorOf(Ink::Heat, 0.18));
    if (bar.heat.samples > 0)
        painter.fillRect(box.left(), box.top(), widthFor(bar.heat.samples), box.height(), colorOf(Ink::Heat, 0.5));
    painter.setFont(heatFont(rowFont));
    painter.setPen(colorOf(bar.heat.samples < FewSamples ? Ink::Dim : Ink::Text));
    painter.drawText(box.adjusted(0, 0, -HeatMargin, 0), Qt::AlignRight | Qt::AlignVCenter,
                     QString::fromStdString(gutterText(bar.heat, bar.base)));
    painter.restore();
}

int executionsGutterWidth(const QFont& rowFont)
{
    const auto widest = QString::fromStdString(shortCountCell(Count::atLeast(88'888, Inexact::Saturated)));
    return QFontMetrics(heatFont(rowFont)).horizontalAdvance(widest) + 2 * HeatMargin;
}

void paintExecutions(QPainter& painter, const QRect& room, const QFont& rowFont, const Count& executions)
{
    painter.save();
    painter.setFont(heatFont(rowFont));
    painter.setPen(colorOf(executions.most == 0 ? Ink::Dim : Ink::Text));
    painter.drawText(room.adjusted(0, 0, -HeatMargin, 0), Qt::AlignRight | Qt::AlignVCenter,
                     QString::fromStdString(shortCountCell(executions)));
    painter.restore();
}

} // namespace jitlens
