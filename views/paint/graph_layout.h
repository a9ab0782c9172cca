#pragma once

#include "views/text/graph_text.h"

#include <QFont>
#include <QPainterPath>

namespace jitlens {

// A graph with the places of its boxes and edges, in pixels.
struct GraphLayout
{
    static constexpr int Padding = 6;

    struct Route
    {
        QPainterPath path; // from the edge's source
        QPointF labelCentre;
    };

    GraphText text;
    QFont font;
    double lineHeight = 0;
    QSizeF size;
    std::vector<QRectF> boxes;
    std::vector<Route> routes;

    QRectF rectOfLine(std::size_t box, std::size_t line) const;
};

// Runs Graphviz's dot, and waits for it. Throws InputError if that is missing or fails.
GraphLayout layOutGraph(GraphText text, const QFont& font);

} // namespace jitlens
