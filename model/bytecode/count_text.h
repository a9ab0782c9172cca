#pragma once

#include "model/bytecode/counts.h"
#include "model/bytecode/remark.h"

// Counts in words.
namespace jitlens {

// "1,200", "1,200 to 1,300", "at least 1,200"
std::string countText(const Count& count);
// For a column: "1,200", "≥1,200", "≤1,300", or "?" if nothing is known.
std::string countCell(const Count& count);
// The same in at most seven characters: "1.2M".
std::string shortCountCell(const Count& count);
// A sentence; empty for an exact count.
std::string_view whyInexact(Inexact why);
// "Square 97%, Circle 2% and 1 more"
std::string receiverShares(const InstructionCounts& call);
// A branch's or switch's sides, or a call's receivers. Nothing for other instructions, and those that never ran.
std::optional<Remark> remarkOnCounts(const InstructionCounts& counts);

} // namespace jitlens
