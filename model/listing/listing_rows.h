#pragma once

#include "model/analysis/annotation.h"
#include "model/analysis/jump_arrows.h"
#include "model/bytecode/listing_builder.h"
#include "model/source/source_file.h"

#include <functional>
#include <set>

namespace jitlens {

class ListingHeat;

// A listing with its inlined callees nested in place, flattened for a view or an export.
struct ListingRow
{
    enum class Kind : std::uint8_t {
        Callee,   // heads an inlined callee's rows
        Plumbing, // stands for the folded frames between a call and its targets
        Notice,
        Source, // a line of a callee's source
        Entry,
        Instruction,
    };

    Kind kind{};
    int depth = 0;
    std::shared_ptr<const Listing> listing;
    const ListingLine* line = nullptr; // of an Entry or Instruction
    const Notice* notice = nullptr;
    std::vector<Annotation> annotations;
    // The first instruction of a source line.
    bool startsSourceLine = false;
    std::shared_ptr<const SourceFile> source;
    int sourceLine = 0;
    // The frames that expanding this row shows: what its call inlined, or the targets behind folded plumbing.
    std::vector<FrameId> expands;

    // That of the entry, for a row with no instruction.
    int bci() const { return line ? line->instruction.bci : EntryBci; }
};

// The outermost listing's notices are left to its header. With heat, every sample has a row. Plumbing is folded unless
// its own frames are expanded.
std::vector<ListingRow> listingRows(const ListingBuilder& builder, const std::shared_ptr<const Listing>& listing,
                                    const std::function<bool(FrameId)>& isExpanded, const ListingHeat* heat = nullptr);

// Those that "expand all" stands for.
std::set<FrameId> allInlinedFrames(const JitLog& log, const Listing& listing, bool withPlumbing);

std::vector<JumpArrow> jumpArrows(const std::vector<ListingRow>& rows);

} // namespace jitlens
