#include "model/queries/graph_query.h"

#include "model/base/input_error.h"
#include "model/graph/code_blocks.h"

#include <numeric>

namespace jitlens {

std::uint64_t CodeGraph::placeOf(int instruction) const
{
    return code ? code->instructions[instruction].address : listing->lines[instruction].instruction.bci;
}

CodeGraph queryBytecodeGraph(const Run& run, const SampledListing& sampled)
{
    const Listing& listing = *sampled.listing;
    if (!listing.isFromClassFile() || listing.lines.empty()) {
        throw InputError(
            listing.method.java()
            + (listing.isFromClassFile() || listing.bytes == 0
                   ? " has no bytecode, and so no graph."
                   : " has no graph without its class file: the log names only some instructions. Add its jar "
                     "or folder to the class path."));
    }
    CodeGraph graph{.flow = bytecodeBlocks(run.log(), listing), .listing = sampled.listing};
    if (!sampled.heat)
        return graph;
    graph.base = sampled.heat->base();
    for (const auto& [bci, heat] : sampled.heat->byInstruction(listing)) {
        const auto line = std::ranges::lower_bound(listing.lines, bci, {},
                                                   [](const ListingLine& each) { return each.instruction.bci; });
        graph.flow.blocks[graph.flow.blockOf(static_cast<int>(line - listing.lines.begin()))].samples += heat.samples;
    }
    return graph;
}

CodeGraph queryMachineGraph(const Run& run, const std::shared_ptr<const MachineCode>& code)
{
    CodeGraph graph{.flow = machineBlocks(*code, InlinedCode(run.listings(), code->compilation)), .code = code};
    const auto heat = codeHeatOf(run, *code);
    if (!heat || !heat->hasAddresses)
        return graph;
    graph.base = heat->base;
    const auto samples = heat->byInstruction.begin();
    for (Block& block : graph.flow.blocks)
        block.samples = std::accumulate(samples + block.first, samples + block.last + 1, std::int64_t{0});
    return graph;
}

} // namespace jitlens
