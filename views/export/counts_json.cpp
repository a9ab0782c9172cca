#include "views/export/counts_json.h"

#include "model/bytecode/opcodes.h"
#include "model/listing/heat_column.h"

namespace jitlens {

void addCount(Json& json, const std::string& key, const Count& count)
{
    if (count.isExact()) {
        json[key] = count.least;
        return;
    }
    json[key + "_at_least"] = count.least;
    if (count.isBounded())
        json[key + "_at_most"] = count.most;
    json["inexact"] = InexactNames[toIndex(count.why)];
}

void addCounts(Json& instruction, const InstructionCounts& counts)
{
    addCount(instruction, "executions", counts.executions);
    for (const CountedSide& side : counts.sides) {
        const bool isFirst = &side == counts.sides.data();
        Json json{
            {"side", isSwitch(counts.opcode) ? (isFirst ? "default" : "case") : (isFirst ? "taken" : "not_taken")}};
        if (side.key)
            json["key"] = *side.key;
        json["target"] = side.target;
        addCount(json, "count", side.count);
        instruction["sides"].push_back(std::move(json));
    }
    for (const CountedReceiver& receiver : counts.receivers) {
        Json json{{"class", receiver.className}};
        addCount(json, "count", receiver.count);
        instruction["receivers"].push_back(std::move(json));
    }
    if (counts.otherReceivers > 0)
        instruction["other_receivers"] = counts.otherReceivers;
}

void addCounts(Json& json, const SourceListing& source)
{
    const HeatColumn column = heatColumn(nullptr, source);
    for (Json& line : json["lines"]) {
        if (const auto executions = column.executionsAt(line["line"].get<int>() - 1))
            addCount(line, "executions", *executions);
    }
}

} // namespace jitlens
