#include "views/paint/flame_painter.h"

#include "model/log/synthetic_names.h"
#include "model/text/wording.h"
#include "views/paint/where_look.h"
#include "views/text/display_text.h"

#include <QPainter>

#include <map>

namespace jitlens {
namespace {

// Text must stay readable on both.
constexpr double SeenTierOpacity = 0.55;
constexpr double UnseenTierOpacity = 0.18;
constexpr int InlinedMarkHeight = 3;
constexpr int FlameLabelPadding = 3;

QColor flameColor(QColor color, double opacity)
{
    color.setAlphaF(static_cast<float>(opacity));
    return color;
}

QRect inlinedMarkOn(QRect box)
{
    // It closes the gap to the caller.
    return {box.left(), box.top() - 1, box.width(), InlinedMarkHeight};
}

} // namespace

FlamePainter::FlamePainter(const FlameGraph& graph, const FlameFocus& focus, int width, const QFont& font)
    : m_graph(graph)
    , m_focus(focus)
    , m_width(width)
    , m_font(font)
    , m_metrics(font)
    , m_rowHeight(m_metrics.height() + 3)
{
}

template <typename Visit>
void FlamePainter::forEachBox(std::uint32_t deepest, Visit visit) const
{
    struct Placed
    {
        const FlameNode* node = nullptr;
        double left = 0;
    };

    const FlameNode& zoomed = m_graph.node(m_focus.zoomed);
    for (FlameId id = zoomed.parent; id != FlameId::None; id = m_graph.node(id).parent) {
        if (m_graph.node(id).depth <= deepest)
            visit(m_graph.node(id), 0, m_width);
    }
    const double pixelsOfSample = m_width / static_cast<double>(zoomed.samples);
    std::vector<Placed> pending{{&zoomed}};
    while (!pending.empty()) {
        auto [node, left] = pending.back();
        pending.pop_back();
        if (node->depth > deepest)
            continue;
        visit(*node, qRound(left), qRound(left + static_cast<double>(node->samples) * pixelsOfSample));
        for (const FlameNode& child : m_graph.childrenOf(m_graph.idOf(*node))) {
            const double width = static_cast<double>(child.samples) * pixelsOfSample;
            if (width < 1)
                break;
            pending.push_back({&child, left});
            left += width;
        }
    }
}

int FlamePainter::height() const
{
    std::int64_t rows = 0;
    forEachBox(UINT32_MAX,
               [&](const FlameNode& node, int, int) { rows = std::max<std::int64_t>(rows, node.depth + 1); });
    return static_cast<int>(std::min<std::int64_t>(rows * m_rowHeight, INT_MAX / 2));
}

std::vector<FlameBox> FlamePainter::boxesBetween(int top, int bottom) const
{
    std::vector<FlameBox> boxes;
    forEachBox(std::max(bottom, 0) / m_rowHeight, [&](const FlameNode& node, int left, int right) {
        const int rowTop = static_cast<int>(node.depth) * m_rowHeight;
        const int gap = right - left > 2 ? 1 : 0;
        if (rowTop + m_rowHeight > top)
            boxes.push_back({m_graph.idOf(node), QRect(left, rowTop + 1, right - left - gap, m_rowHeight - 1)});
    });
    return boxes;
}

FlameId FlamePainter::nodeAt(QPoint point) const
{
    for (const FlameBox& box : boxesBetween(point.y(), point.y())) {
        if (box.rect.adjusted(0, -1, 0, 0).contains(point))
            return box.node;
    }
    return FlameId::None;
}

bool FlamePainter::isLeftOutBySearch(const FlameNode& node) const
{
    return !m_focus.matches.byName.empty() && !m_focus.matches.byName[node.name];
}

FlamePainter::Tint FlamePainter::tintOf(const FlameNode& node) const
{
    if (isLeftOutBySearch(node))
        return {Ink::Faint, UnseenTierOpacity};
    if (!m_focus.matches.byName.empty())
        return {Ink::Violet, SeenTierOpacity};
    if (node.depth <= 1 && !node.isTierSeen)
        return {Ink::Faint, SeenTierOpacity};
    const bool isFaint = !node.isTierSeen && node.where != Where::Java;
    return {lookOf(node.where).ink, isFaint ? UnseenTierOpacity : SeenTierOpacity};
}

void FlamePainter::paint(QPainter& painter, const ChartPainter::Palette& palette, std::span<const FlameBox> boxes) const
{
    // By colour, which also keeps an SVG small.
    std::map<Tint, QList<QRect>> byTint;
    for (const FlameBox& box : boxes) {
        const FlameNode& node = m_graph.node(box.node);
        const Tint tint = tintOf(node);
        byTint[tint] += box.rect;
        if (node.isInlined)
            byTint[{tint.ink}] += inlinedMarkOn(box.rect);
    }
    painter.setPen(Qt::NoPen);
    for (const auto& [tint, rects] : byTint) {
        painter.setBrush(flameColor(palette(tint.ink), tint.opacity));
        painter.drawRects(rects);
    }
    painter.setBrush(Qt::NoBrush);
    paintLabels(painter, palette, boxes);
}

void FlamePainter::paintLabels(QPainter& painter, const ChartPainter::Palette& palette,
                               std::span<const FlameBox> boxes) const
{
    const int leastRoom = 4 * m_metrics.averageCharWidth();
    painter.setFont(m_font);
    for (const bool isDim : {false, true}) {
        painter.setPen(palette(isDim ? Ink::Dim : Ink::Text));
        for (const FlameBox& box : boxes) {
            const int room = box.rect.width() - 2 * FlameLabelPadding;
            if (room >= leastRoom && isLeftOutBySearch(m_graph.node(box.node)) == isDim)
                painter.drawText(box.rect.left() + FlameLabelPadding, box.rect.top() + 1 + m_metrics.ascent(),
                                 labelOf(m_graph.nameOf(box.node), room));
        }
    }
}

// The class goes first, then the method's end. Adding up glyphs is many times faster than QFontMetrics::elidedText.
QString FlamePainter::labelOf(const FlameName& name, int room) const
{
    const auto fittingLength = [&](const QString& text, int width) {
        qsizetype length = 0;
        for (; length < text.size(); ++length) {
            width -= m_metrics.horizontalAdvance(text[length]);
            if (width < 0)
                break;
        }
        return length;
    };
    QString text = displayText(shortened(name.brief, m_width));
    // The class gives way first, but a lambda's dot is that of its file, and a constructor has only its class.
    const bool hasOwnName = name.method != SampledMethodId::None && !text.contains(u' ') && !text.endsWith(u'>');
    if (fittingLength(text, room) < text.size())
        text = hasOwnName ? text.section(u'.', -1) : text.remove(AdapterPrefix);
    if (fittingLength(text, room) == text.size())
        return text;
    constexpr QChar ellipsis(0x2026);
    text.truncate(fittingLength(text, room - m_metrics.horizontalAdvance(ellipsis)));
    if (!text.isEmpty() && text.back().isHighSurrogate())
        text.chop(1);
    return text + ellipsis;
}

void FlamePainter::paintLegend(QPainter& painter, const ChartPainter::Palette& palette) const
{
    constexpr int gap = 4;
    QRect swatch(0, 3, m_rowHeight, m_rowHeight - 6);
    painter.setFont(m_font);
    painter.setPen(palette(Ink::Dim));
    const auto add = [&](std::string_view word, Tint tint) {
        painter.fillRect(swatch, flameColor(palette(tint.ink), tint.opacity));
        painter.drawText(swatch.right() + gap + 1, 1 + m_metrics.ascent(), displayText(word));
        swatch.translate(swatch.width() + m_metrics.horizontalAdvance(displayText(word)) + 4 * gap, 0);
    };
    for (const Where where : m_graph.legend)
        add(lookOf(where).word, {lookOf(where).ink, SeenTierOpacity});
    painter.fillRect(inlinedMarkOn(swatch), palette(Ink::Dim));
    add("inlined", {Ink::Dim, SeenTierOpacity});
    add("faint: tier not seen", {Ink::Dim, UnseenTierOpacity});
    if (!m_focus.matches.byName.empty())
        add("match", {Ink::Violet, SeenTierOpacity});
}

} // namespace jitlens
