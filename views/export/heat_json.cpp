#include "views/export/heat_json.h"

#include "views/text/heat_text.h"

namespace jitlens {
namespace {

void addRowSamples(Json& json, const RowHeat& heat)
{
    json["samples"] = heat.samples;
    json["total_samples"] = heat.total;
}

} // namespace

void addSamples(Json& json, const Listing& listing, const ListingHeat& heat)
{
    auto byBci = heat.byInstruction(listing);
    for (Json& instruction : json["instructions"])
        addRowSamples(instruction, byBci[instruction["bci"].get<int>()]);
    json["entry_samples"] = byBci[EntryBci].samples;
    json["entry_total_samples"] = byBci[EntryBci].total;
    addRowSamples(json, heat.of(FrameId::None));
    json["java_samples"] = heat.base();
}

void addSamples(Json& json, const SourceListing& source, const ListingHeat& heat)
{
    const HeatColumn column = heatColumn(&heat, source);
    for (Json& line : json["lines"])
        addRowSamples(line, column.at(line["line"].get<int>() - 1));
}

void addSamples(Json& json, const CodeHeat& heat)
{
    Json& instructions = json["instructions"];
    for (std::size_t i = 0; i < instructions.size(); ++i)
        instructions[i]["samples"] = heat.byInstruction[i];
    for (const Notice& notice : heatNotices(heat))
        json["notes"].push_back(notice.text);
    json["samples"] = heat.samples;
    json["java_samples"] = heat.base;
}

} // namespace jitlens
