#include "views/paint/graph_painter.h"

#include "views/text/heat_text.h"

#include <QPainter>

namespace jitlens {
namespace {

using InkColors = std::function<QColor(Ink)>;

QColor withOpacity(QColor color, double opacity)
{
    color.setAlphaF(static_cast<float>(opacity));
    return color;
}

void paintRoute(QPainter& painter, const BlockEdge& edge, const GraphLayout::Route& route, const InkColors& colorOf)
{
    constexpr double arrowLength = 9;
    const bool isSeldom = edge.kind == EdgeKind::Exception || edge.probability == 0.0;
    const QColor color = colorOf(edge.closesLoop ? Ink::Accent : Ink::Dim);
    const double width = 1 + 1.5 * edge.probability.value_or(edge.closesLoop ? 0.5 : 0);
    painter.strokePath(route.path, QPen(color, width, isSeldom ? Qt::DashLine : Qt::SolidLine, Qt::FlatCap));

    const QPointF tip = route.path.currentPosition();
    const double direction = route.path.angleAtPercent(1) + 180;
    const auto corner = [&](double turn) { return tip + QLineF::fromPolar(arrowLength, direction + turn).p2(); };
    painter.setPen(Qt::NoPen);
    painter.setBrush(color);
    painter.drawPolygon(QPolygonF({tip, corner(-24), corner(24)}));

    painter.setPen(colorOf(Ink::Blue));
    QRectF label(0, 0, 80, 30);
    label.moveCenter(route.labelCentre);
    painter.drawText(label, Qt::AlignCenter, QString::fromStdString(edgeText(edge)));
}

void paintGraphLine(QPainter& painter, const GraphLine& line, const QRectF& rect, QFont font, const InkColors& colorOf)
{
    const QFontMetricsF metrics(font);
    QPointF start(rect.left() + GraphLayout::Padding, rect.top() + 1 + metrics.ascent());
    for (const TextRun& run : line.runs) {
        const QString text = QString::fromStdString(run.text);
        font.setBold(run.isBold);
        painter.setFont(font);
        painter.setPen(colorOf(run.ink));
        // SVG drops leading blanks.
        const QString blanks = text.left(text.indexOf(text.trimmed()));
        painter.drawText(start + QPointF(metrics.horizontalAdvance(blanks), 0), text.trimmed());
        start.rx() += metrics.horizontalAdvance(text);
    }
}

} // namespace

void paintGraph(QPainter& painter, const GraphLayout& layout, const InkColors& colorOf, const QRectF& exposed,
                const std::set<std::uint64_t>& marked)
{
    painter.setRenderHint(QPainter::Antialiasing);
    painter.setFont(layout.font);
    for (std::size_t i = 0; i < layout.routes.size(); ++i)
        paintRoute(painter, layout.text.edges[i], layout.routes[i], colorOf);

    std::int64_t fullHeat = FewSamples;
    for (const GraphBox& box : layout.text.boxes)
        fullHeat = std::max(fullHeat, box.block.samples);
    for (std::size_t i = 0; i < layout.boxes.size(); ++i) {
        const QRectF& rect = layout.boxes[i];
        if (!rect.adjusted(-2, -2, 2, 2).intersects(exposed))
            continue;
        const auto& [id, block, lines] = layout.text.boxes[i];
        const double heat = barShare(block.samples, fullHeat);
        painter.fillRect(rect, colorOf(Ink::Base));
        painter.fillRect(layout.rectOfLine(i, 0), block.samples > 0 ? withOpacity(colorOf(Ink::Heat), 0.12 + 0.5 * heat)
                                                                    : withOpacity(colorOf(Ink::Dim), 0.12));
        for (std::size_t line = 0; line < lines.size(); ++line) {
            if (const auto place = lines[line].place; place && marked.contains(*place))
                painter.fillRect(layout.rectOfLine(i, line), colorOf(Ink::Selection));
            painter.setOpacity(block.isLeftOut ? 0.6 : 1);
            paintGraphLine(painter, lines[line], layout.rectOfLine(i, line), layout.font, colorOf);
            painter.setOpacity(1);
        }
        const bool isInLoop = block.loopDepth > 0;
        painter.setBrush(Qt::NoBrush);
        painter.setPen(QPen(colorOf(isInLoop ? Ink::Accent : Ink::Faint), isInLoop ? 1.6 : 1,
                            block.isLeftOut ? Qt::DashLine : Qt::SolidLine));
        painter.drawRect(rect);
    }
}

} // namespace jitlens
