#pragma once

#include "model/analysis/annotation.h"
#include "model/analysis/jump_arrows.h"
#include "model/bytecode/listing_builder.h"
#include "model/source/source_file.h"

#include <functional>

namespace jitlens {

class ListingHeat;

// A listing with its inlined callees nested in place, flattened for a view or an export.
struct ListingRow
{
    enum class Kind : std::uint8_t {
        Callee, // heads an inlined callee's rows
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

    // That of the entry, for a row with no instruction.
    int bci() const { return line ? line->instruction.bci : EntryBci; }
    // The frames that this row's call inlined.
    std::vector<FrameId> inlinedFrames() const;
};

// The outermost listing's notices are left to its header. With heat, every sample has a row.
std::vector<ListingRow> listingRows(const ListingBuilder& builder, const std::shared_ptr<const Listing>& listing,
                                    const std::function<bool(FrameId)>& isExpanded, const ListingHeat* heat = nullptr);

std::vector<JumpArrow> jumpArrows(const std::vector<ListingRow>& rows);

} // namespace jitlens
