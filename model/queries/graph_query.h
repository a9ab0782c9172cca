#pragma once

#include "model/graph/block_graph.h"
#include "model/queries/heat_query.h"

namespace jitlens {

// The control flow of a listing, or of machine code.
struct CodeGraph
{
    BlockGraph flow;
    // The Java threads' samples; 0 without samples for this code.
    std::int64_t base = 0;
    // One of the two.
    std::shared_ptr<const Listing> listing;
    std::shared_ptr<const MachineCode> code;

    // Its bci or its address.
    std::uint64_t placeOf(int instruction) const;
};

// Throws InputError for a listing without a class file.
CodeGraph queryBytecodeGraph(const Run& run, const SampledListing& sampled);
CodeGraph queryMachineGraph(const Run& run, const std::shared_ptr<const MachineCode>& code);

} // namespace jitlens
