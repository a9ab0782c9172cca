#include "views/export/graph_output.h"

#include "model/text/wording.h"
#include "views/export/json_output.h"
#include "views/paint/graph_painter.h"
#include "views/paint/ink_color.h"

#include <fmt/ostream.h>

#include <QBuffer>
#include <QPainter>
#include <QSvgGenerator>

namespace jitlens {
namespace {

MethodName methodOfGraph(const JitLog& log, const CodeGraph& graph)
{
    return graph.code ? log.name(log.compilation(graph.code->compilation).method) : graph.listing->method;
}

std::string titleOfGraph(const JitLog& log, const CodeGraph& graph, const GraphText& text)
{
    return printable(methodOfGraph(log, graph).java()) + (text.note.empty() ? "" : ". " + text.note);
}

// Graphviz reads entities in a label too.
std::string dotText(std::string_view text)
{
    std::string escaped;
    for (const char each : text) {
        if (each == '"' || each == '\\')
            escaped += '\\';
        escaped += each == '&' ? "&amp;" : std::string(1, each);
    }
    return escaped;
}

Json blockJson(const CodeGraph& graph, int id)
{
    const Block& block = graph.flow.blocks[id];
    const auto place = [&](int instruction) {
        return graph.code ? Json(fmt::format("{:#x}", graph.placeOf(instruction))) : Json(graph.placeOf(instruction));
    };
    Json json{{"id", id}, {"first", place(block.first)}, {"last", place(block.last)}};
    if (graph.base > 0)
        json["samples"] = block.samples;
    if (block.loopDepth > 0)
        json["loop_depth"] = block.loopDepth;
    for (const auto& [key, holds] : {std::pair("loop_head", block.headsLoop), std::pair("trap", block.isTrap),
                                     std::pair("not_compiled", block.isLeftOut)}) {
        if (holds)
            json[key] = true;
    }
    return json;
}

} // namespace

void writeGraphJson(std::ostream& out, const JitLog& log, const CodeGraph& graph)
{
    Json json{{"method", methodOfGraph(log, graph).exact()}};
    if (graph.code || graph.listing->frame)
        addCompilation(json, log.compilation(graph.code ? graph.code->compilation : graph.listing->frame->compilation));
    json["blocks"] = Json::array();
    for (int id = 0; id < std::ssize(graph.flow.blocks); ++id)
        json["blocks"].push_back(blockJson(graph, id));
    Json& edges = json["edges"] = Json::array();
    for (const BlockEdge& edge : graph.flow.edges) {
        edges.push_back({{"from", edge.from}, {"to", edge.to}, {"kind", EdgeKindNames[toIndex(edge.kind)]}});
        if (edge.probability)
            edges.back()["probability"] = *edge.probability;
        if (edge.closesLoop)
            edges.back()["closes_loop"] = true;
    }
    json["warnings"] = log.warnings();
    out << dump(json) << '\n';
}

void writeGraphDot(std::ostream& out, const JitLog& log, const CodeGraph& graph)
{
    const GraphText text = graphText(log, graph);
    fmt::print(out, "digraph {{\n  label=\"{}\";\n  labelloc=t;\n  node [shape=box fontname=monospace];\n",
               dotText(titleOfGraph(log, graph, text)));
    const auto colorIfInLoop = [](bool isInLoop) {
        return isInLoop ? fmt::format(" color=\"{}\"", Inks[toIndex(Ink::Accent)].light) : "";
    };
    for (const GraphBox& box : text.boxes) {
        std::string label;
        for (const GraphLine& line : box.lines)
            label += dotText(joined(line.runs)) + "\\l";
        fmt::print(out, "  b{} [label=\"{}\"{}{}];\n", box.id, label, colorIfInLoop(box.block.loopDepth > 0),
                   box.block.isLeftOut ? " style=dashed" : "");
    }
    for (const BlockEdge& edge : text.edges) {
        fmt::print(out, "  b{} -> b{} [label=\"{}\"{}{}];\n", text.boxes[edge.from].id, text.boxes[edge.to].id,
                   edgeText(edge), colorIfInLoop(edge.closesLoop),
                   edge.kind == EdgeKind::Exception ? " style=dashed" : "");
    }
    out << "}\n";
}

void writeGraphSvg(std::ostream& out, const JitLog& log, const CodeGraph& graph)
{
    constexpr int titleHeight = 24;
    constexpr int titleLeft = 16;
    QFont font("DejaVu Sans Mono");
    font.setStyleHint(QFont::Monospace);
    font.setPixelSize(12);
    const GraphLayout layout = layOutGraph(graphText(log, graph), font);
    const auto title = QString::fromStdString(titleOfGraph(log, graph, layout.text));
    const double width = std::max(layout.size.width(), QFontMetricsF(font).horizontalAdvance(title) + 2 * titleLeft);
    const QRectF whole(0, 0, width, layout.size.height() + titleHeight);

    QBuffer bytes;
    QSvgGenerator svg;
    svg.setOutputDevice(&bytes);
    svg.setViewBox(whole);
    svg.setTitle("Control flow");
    svg.setDescription(" ");
    QPainter painter(&svg);
    const auto lightColor = [](Ink ink) { return colorIn(false, ink); };
    painter.fillRect(whole, lightColor(Ink::Base));
    painter.setFont(font);
    painter.setPen(lightColor(Ink::Text));
    painter.drawText(titleLeft, titleHeight, title);
    painter.translate(0, titleHeight);
    paintGraph(painter, layout, lightColor, whole);
    painter.end();
    out << bytes.data().toStdString();
}

} // namespace jitlens
