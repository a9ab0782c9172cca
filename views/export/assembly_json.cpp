#include "views/export/assembly_json.h"

#include "model/assembly/missing_code.h"
#include "views/text/assembly_text.h"

#include <fmt/format.h>

namespace jitlens {
namespace {

Json framesFrom(const JitLog& log, const MachineCode& code, PositionId innermost)
{
    Json frames = Json::array();
    for (PositionId id = innermost; id != PositionId::None; id = code.position(id).caller) {
        const CodePosition& position = code.position(id);
        const auto method = position.method == MethodId::None ? MethodName{position.holder, position.name, {}}
                                                              : log.name(position.method);
        frames.push_back({{"method", method.exact()}, {"bci", position.bci}});
        if (position.line != Unknown)
            frames.back()["line"] = position.line;
    }
    return frames;
}

Json toJson(const JitLog& log, const MachineCode& code, const MachineInstruction& instruction)
{
    const bool isInferred = instruction.certainty == Certainty::Inferred;
    Json json{{"address", fmt::format("{:#x}", instruction.address)}};
    const auto addIf = [&](bool applies, const char* key, const auto& value) {
        if (applies)
            json[key] = value;
    };
    addIf(!code.isFromHsdis, "bytes", hexText(instruction.bytes));
    json["text"] = instruction.text();
    json["frames"] = framesFrom(log, code, isInferred ? PositionId::None : instruction.position);
    addIf(instruction.certainty == Certainty::Approximate, "approximate", true);
    if (isInferred)
        json["inferred_frames"] = framesFrom(log, code, instruction.position);
    addIf(instruction.role != MachineRole::Plain, "role", MachineRoleNames[toIndex(instruction.role)]);
    addIf(!instruction.remark.empty(), "remark", instruction.remark);
    addIf(instruction.label != 0, "label", labelText(instruction));
    if (instruction.targetIndex != Unknown)
        json["jumps_to"] = labelText(code.instructions[instruction.targetIndex]);
    if (instruction.trapIndex != Unknown)
        json["leads_to_trap"] = code.instructions[instruction.trapIndex].remark;
    addIf(!instruction.loopName.empty(), "loop", instruction.loopName);
    addIf(instruction.loopDepth > 0, "loop_depth", instruction.loopDepth);
    addIf(instruction.address >= code.stubsAddress, "stub", true);
    addIf(!instruction.comments.empty(), "comments", instruction.comments);
    return json;
}

} // namespace

Json toJson(const JitLog& log, const MachineCode& code)
{
    const Compilation& compilation = log.compilation(code.compilation);
    Json json{{"method", log.name(compilation.method).exact()}};
    addCompilation(json, compilation);
    if (code.architecture != Architecture::Other)
        json["architecture"] = ArchitectureNames[toIndex(code.architecture)];
    json["code_from"] = code.isFromHsdis ? "hsdis" : "hex";
    if (code.isFromAgent)
        json["code_from"] = "agent";
    json["notes"] = toJson(code.notices);
    json["sections"] = Json::array();
    for (const CodeSection& section : code.sections)
        json["sections"].push_back({{"name", section.name}, {"address", fmt::format("{:#x}", section.address)}});
    Json& instructions = json["instructions"] = Json::array();
    for (const MachineInstruction& instruction : code.instructions)
        instructions.push_back(toJson(log, code, instruction));
    return json;
}

Json toJson(const JitLog& log, const MethodName& method, const MissingCode& missing)
{
    Json json{{"method", method.exact()}, {"reason", missing.reason}};
    if (!missing.flags.empty())
        json["flags"] = missing.flags;
    for (const FrameRef place : missing.places) {
        const Compilation& compilation = log.compilation(place.compilation);
        json["see"].push_back(
            {{"compile_id", compilation.compileId}, {"method", log.name(compilation.method).exact()}});
    }
    return json;
}

} // namespace jitlens
