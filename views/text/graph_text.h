#pragma once

#include "model/queries/graph_query.h"
#include "views/text/row_text.h"

namespace jitlens {

struct GraphLine
{
    std::vector<TextRun> runs;
    // The bci or address of an instruction's line.
    std::optional<std::uint64_t> place;
};

// A block in words. The first line is its heading.
struct GraphBox
{
    int id = 0;
    Block block;
    std::vector<GraphLine> lines;
};

// What a picture of a graph says, in the window and in the exports.
struct GraphText
{
    std::vector<GraphBox> boxes;
    // Between positions in the boxes.
    std::vector<BlockEdge> edges;
    std::string note;
};

GraphText graphText(const JitLog& log, const CodeGraph& graph);
// "93%"; empty where it is not known.
std::string edgeText(const BlockEdge& edge);

} // namespace jitlens
