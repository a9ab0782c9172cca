#include "views/paint/graph_layout.h"

#include "model/base/input_error.h"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include <QFontMetricsF>
#include <QProcess>

namespace jitlens {
namespace {

constexpr double PointsPerInch = 72;
constexpr double GraphMargin = 16;

QSizeF sizeOfBox(const GraphBox& box, const QFontMetricsF& metrics, double lineHeight)
{
    double width = 0;
    for (const GraphLine& line : box.lines)
        width = std::max(width, metrics.horizontalAdvance(QString::fromStdString(joined(line.runs))));
    return {width + 3 * GraphLayout::Padding,
            static_cast<double>(box.lines.size()) * lineHeight + GraphLayout::Padding};
}

// Only sizes, and no text from the log.
std::string dotToLayOut(const GraphLayout& layout)
{
    std::string dot =
        "digraph { nodesep=0.35; ranksep=0.3; node [shape=box fixedsize=true label=\"\"]; edge [dir=none];\n";
    for (std::size_t i = 0; i < layout.boxes.size(); ++i) {
        dot += fmt::format("{} [width={:.3f} height={:.3f}];\n", i, layout.boxes[i].width() / PointsPerInch,
                           layout.boxes[i].height() / PointsPerInch);
    }
    for (std::size_t i = 0; i < layout.text.edges.size(); ++i) {
        const BlockEdge& edge = layout.text.edges[i];
        // Turned round, the way back cannot put a loop's end above its head. The likely way is the straight one.
        const int weight = edge.probability.value_or(edge.kind == EdgeKind::Next ? 1 : 0) > 0.5 ? 8 : 1;
        dot += fmt::format("{} -> {} [id={} weight={} label=\"{}\"];\n", edge.closesLoop ? edge.to : edge.from,
                           edge.closesLoop ? edge.from : edge.to, i, weight, edge.probability ? "100 %" : "");
    }
    return dot + "}\n";
}

nlohmann::json runDot(const std::string& graph)
{
    constexpr int patienceMilliseconds = 30'000;
    QProcess dot;
    dot.start("dot", {"-Tjson0", "-y"});
    if (!dot.waitForStarted())
        throw InputError(
            "Graphviz lays graphs out, and its program \"dot\" was not found. Install the package graphviz.");
    dot.write(graph.c_str());
    dot.closeWriteChannel();
    if (!dot.waitForFinished(patienceMilliseconds))
        throw InputError(
            "Graphviz did not lay this graph out in half a minute. \"jitlens graph\" can write it as JSON.");
    auto json = nlohmann::json::parse(dot.readAllStandardOutput().toStdString(), nullptr, false);
    if (!json.is_object())
        throw InputError("Graphviz could not lay this graph out: "
                         + dot.readAllStandardError().trimmed().toStdString());
    return json;
}

// "27,18 27,54"
QList<QPointF> pointsOf(const nlohmann::json& object, const char* key)
{
    QList<QPointF> points;
    for (const QString& point : QString::fromStdString(object.value(key, "0,0")).split(' '))
        points += QPointF(point.section(',', 0, 0).toDouble() + GraphMargin,
                          point.section(',', 1, 1).toDouble() + GraphMargin);
    return points;
}

} // namespace

QRectF GraphLayout::rectOfLine(std::size_t box, std::size_t line) const
{
    const double top = boxes[box].top() + static_cast<double>(line) * lineHeight + (line == 0 ? 0 : Padding / 2.0);
    return {boxes[box].left(), top, boxes[box].width(), lineHeight};
}

GraphLayout layOutGraph(GraphText text, const QFont& font)
{
    const QFontMetricsF metrics(font);
    GraphLayout layout{std::move(text), font, metrics.height() + 2};
    for (const GraphBox& box : layout.text.boxes)
        layout.boxes.emplace_back(QPointF(), sizeOfBox(box, metrics, layout.lineHeight));
    layout.routes.resize(layout.text.edges.size());

    const nlohmann::json placed = runDot(dotToLayOut(layout));
    QRectF bounds;
    for (const auto& node : placed.value("objects", nlohmann::json::array())) {
        QRectF& box = layout.boxes.at(std::stoul(node.value("name", "")));
        box.moveCenter(pointsOf(node, "pos").front());
        bounds |= box;
    }
    for (const auto& edge : placed.value("edges", nlohmann::json::array())) {
        const std::size_t index = std::stoul(edge.value("id", ""));
        auto points = pointsOf(edge, "pos");
        if (layout.text.edges.at(index).closesLoop)
            std::ranges::reverse(points);
        GraphLayout::Route& route = layout.routes[index];
        route.path.moveTo(points.front());
        for (qsizetype i = 1; i + 2 < points.size(); i += 3)
            route.path.cubicTo(points[i], points[i + 1], points[i + 2]);
        route.labelCentre = pointsOf(edge, "lp").front();
        bounds |= route.path.boundingRect() | QRectF(route.labelCentre, QSizeF(GraphMargin, 1));
    }
    layout.size = {bounds.right() + GraphMargin, bounds.bottom() + GraphMargin};
    return layout;
}

} // namespace jitlens
