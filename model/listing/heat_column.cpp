#include "model/listing/heat_column.h"

#include <numeric>

namespace jitlens {

CodeHeat::CodeHeat(const Heat& heat, const MachineCode& code)
    : base(heat.javaSamples())
    , samples(heat.in(code.compilation))
    , byInstruction(code.instructions.size())
    , hasAddresses(heat.profile().hasAddresses())
{
    for (const SpotId spot : heat.profile().spotsIn(code.compilation)) {
        const std::uint64_t address = heat.profile().spot(spot).address;
        const int index = code.indexFrom(address + 1) - 1;
        if (index < 0)
            continue;
        const MachineInstruction& instruction = code.instructions[index];
        if (address == instruction.address || address < instruction.address + instruction.size)
            byInstruction[index] += heat.at(spot);
    }
}

HeatColumn::HeatColumn(std::vector<RowHeat> heatOfRows, std::int64_t baseOfShares)
    : rows(std::move(heatOfRows))
    , base(baseOfShares)
{
    for (const RowHeat& row : rows)
        fullBar = std::max(fullBar, row.total);
}

namespace {

HeatColumn sampleColumn(const ListingHeat* heat, std::span<const ListingRow> rows)
{
    if (!heat)
        return {};
    std::vector<RowHeat> column;
    column.reserve(rows.size());
    std::map<const Listing*, std::map<int, RowHeat>> byListing;
    for (const ListingRow& row : rows) {
        const auto [byBci, isNew] = byListing.try_emplace(row.listing.get());
        if (isNew)
            byBci->second = heat->byInstruction(*row.listing);
        column.push_back(row.line ? byBci->second[row.bci()] : RowHeat());
    }
    return {std::move(column), heat->base()};
}

HeatColumn sampleColumn(const ListingHeat* heat, const SourceListing& source)
{
    if (!heat || source.lines.empty())
        return {};
    std::map<int, int> lineOfBci;
    for (const auto& [number, line] : source.lines) {
        for (const int bci : line.bcis)
            lineOfBci[bci] = number;
    }
    std::vector<RowHeat> column(source.lines.rbegin()->first);
    for (const auto& [number, sum] : heat->sumBy(frameOf(*source.listing), [&](int bci) { return lineOfBci[bci]; })) {
        if (number > 0)
            column[number - 1] = sum;
    }
    return {std::move(column), heat->base()};
}

} // namespace

HeatColumn heatColumn(const ListingHeat* heat, std::span<const ListingRow> rows)
{
    HeatColumn column = sampleColumn(heat, rows);
    for (std::size_t i = 0; i < rows.size(); ++i) {
        if (rows[i].line && rows[i].line->counts) {
            column.executions.resize(rows.size());
            column.executions[i] = rows[i].line->counts->executions;
        }
    }
    return column;
}

HeatColumn heatColumn(const ListingHeat* heat, const SourceListing& source)
{
    HeatColumn column = sampleColumn(heat, source);
    if (source.lines.empty() || !source.listing->counts)
        return column;
    column.executions.resize(source.lines.rbegin()->first);
    for (const auto& [number, line] : source.lines) {
        Count busiest;
        for (const int bci : line.bcis)
            busiest = larger(busiest, source.listing->counts->at(bci)->executions);
        column.executions[number - 1] = busiest;
    }
    return column;
}

HeatColumn heatColumn(const CodeHeat* heat, std::span<const AssemblyRow> rows)
{
    if (!heat || !heat->hasAddresses)
        return {};
    std::vector<RowHeat> sums;
    sums.reserve(rows.size());
    for (const AssemblyRow& row : rows) {
        const bool isFoldedStubs = row.kind == AssemblyRow::Kind::Stubs && &row == &rows.back();
        const int count = row.kind == AssemblyRow::Kind::Instruction || isFoldedStubs ? row.repeats : 0;
        const auto first = heat->byInstruction.begin() + row.instruction;
        const auto samples = std::accumulate(first, first + count, std::int64_t{0});
        sums.push_back({.samples = samples, .total = samples});
    }
    HeatColumn column(std::move(sums), heat->base);
    column.isMachineCode = true;
    return column;
}

} // namespace jitlens
