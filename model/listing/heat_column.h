#pragma once

#include "model/assembly/assembly_rows.h"
#include "model/listing/listing_heat.h"
#include "model/listing/listing_rows.h"
#include "model/source/source_listing.h"

namespace jitlens {

// The samples of one compilation's machine code.
struct CodeHeat
{
    CodeHeat(const Heat& heat, const MachineCode& code);

    std::int64_t base = 0;
    std::int64_t samples = 0;
    std::vector<std::int64_t> byInstruction;
    bool hasAddresses = false;
};

// The gutter of one pane, in the window or an export. In a run without samples their column is not shown.
struct HeatColumn
{
    HeatColumn() = default;
    HeatColumn(std::vector<RowHeat> heatOfRows, std::int64_t baseOfShares);

    bool isShown() const { return base > 0; }
    bool isCounted() const { return !executions.empty(); }
    std::optional<Count> executionsAt(int row) const
    {
        return row >= 0 && row < std::ssize(executions) ? executions[row] : std::nullopt;
    }
    RowHeat at(int row) const { return row >= 0 && row < std::ssize(rows) ? rows[row] : RowHeat(); }

    std::vector<RowHeat> rows;
    std::int64_t base = 0;
    // The samples that fill a bar: those of the hottest row, unless they are few.
    std::int64_t fullBar = FewSamples;
    // Its samples are by address, and so tell nothing of callees.
    bool isMachineCode = false;
    // A second column, for a run with counts. A source line has those of its busiest instruction.
    std::vector<std::optional<Count>> executions;
};

// In all three, the heat is null in a run without samples.
HeatColumn heatColumn(const ListingHeat* heat, std::span<const ListingRow> rows);
// Row 0 is the file's first line.
HeatColumn heatColumn(const ListingHeat* heat, const SourceListing& source);
HeatColumn heatColumn(const CodeHeat* heat, std::span<const AssemblyRow> rows);

} // namespace jitlens
