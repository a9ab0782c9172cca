#include "views/text/assembly_text.h"

#include "model/assembly/code_positions.h"
#include "model/assembly/instruction_text.h"
#include "model/log/synthetic_names.h"
#include "model/text/wording.h"

#include <fmt/format.h>

#include <algorithm>

namespace jitlens {
namespace {

std::string roleText(const MachineInstruction& instruction)
{
    const auto& remark = instruction.remarkForPeople();
    if (instruction.role == MachineRole::Trap)
        return remark.empty() ? "trap" : "trap: " + remark;
    if (instruction.role == MachineRole::Poll)
        return remark.empty() ? "safepoint poll" : "safepoint poll " + remark;
    return instruction.role == MachineRole::RuntimeCall && remark.empty() ? "the JVM's runtime" : remark;
}

std::vector<TextRun> instructionRuns(const MachineCode& code, const AssemblyRow& row)
{
    const MachineInstruction& instruction = code.instructions[row.instruction];
    const MachineRole role = instruction.role;
    const bool isQuiet = role >= MachineRole::Padding;
    const bool isVector = role == MachineRole::Vector;
    std::vector<TextRun> runs{{printable(fmt::format("{:<6} ", instruction.mnemonic)),
                               isQuiet || isVector ? inkOf(role) : Ink::Opcode, isVector}};
    std::string_view operands = instruction.operands;
    const auto words = printable(roleText(instruction));
    // An address says nothing that its name does not.
    const bool isNamed = instruction.targetIndex != Unknown || (instruction.target != 0 && !words.empty());
    operands.remove_suffix(isNamed ? lastOperand(instruction).size() : 0);
    runs.push_back({printable(operands), isQuiet ? Ink::Dim : Ink::Text});
    if (instruction.targetIndex != Unknown)
        runs.push_back({labelText(code.instructions[instruction.targetIndex]), Ink::Literal});
    if (!words.empty())
        runs.push_back({(isNamed && instruction.targetIndex == Unknown ? "" : "  ") + words, inkOf(role),
                        role == MachineRole::JavaCall});
    if (instruction.trapIndex != Unknown) {
        const auto trap = printable(roleText(code.instructions[instruction.trapIndex]));
        runs.push_back({(instruction.trapsUnlessTaken ? "  else to " : "  to ") + trap, inkOf(MachineRole::Trap)});
    }
    if (row.repeats > 1)
        runs.push_back({fmt::format("  × {}", row.repeats), Ink::Dim});
    return runs;
}

} // namespace

Ink inkOf(MachineRole role)
{
    constexpr std::array<Ink, MachineRoleNames.size()> inks{Ink::Text, Ink::Amber, Ink::Dim, Ink::Violet,
                                                            Ink::Blue, Ink::Green, Ink::Dim, Ink::Dim};
    return inks[toIndex(role)];
}

std::string labelText(const MachineInstruction& instruction)
{
    return fmt::format("L{}", instruction.label);
}

std::string loopText(const MachineInstruction& head)
{
    const auto size = counted(head.loopSize, "instruction");
    return head.loopName.empty() ? "loop of " + size : fmt::format("{}, {}", printable(head.loopName), size);
}

std::vector<TextRun> machineRuns(const MachineCode& code, const AssemblyRow& row)
{
    const MachineInstruction& instruction = code.instructions[row.instruction];
    switch (row.kind) {
    case AssemblyRow::Kind::Section:
        return {{printable(row.text), Ink::Text, true}};
    case AssemblyRow::Kind::Note:
        return {{printable(row.text), Ink::Dim}};
    case AssemblyRow::Kind::Stubs:
        return {{"Stubs", Ink::Text, true}, {"  " + counted(row.repeats, "instruction"), Ink::Dim}};
    case AssemblyRow::Kind::Label:
        return {{labelText(instruction) + ':', Ink::Literal},
                {instruction.loopSize == 0 ? "" : "  " + loopText(instruction), Ink::Accent, true}};
    default:
        return instructionRuns(code, row);
    }
}

std::vector<TextRun> compactMachineRuns(const MachineCode& code, const AssemblyRow& row)
{
    auto runs = machineRuns(code, row);
    for (const std::string_view filler : {"xmmword ptr ", "ymmword ptr ", "zmmword ptr ", "ptr "}) {
        const auto found = row.kind == AssemblyRow::Kind::Instruction ? runs[1].text.find(filler) : std::string::npos;
        if (found != std::string::npos)
            runs[1].text.erase(found, filler.size());
    }
    return runs;
}

std::vector<TextRun> positionRuns(const MachineCode& code, const AssemblyRow& row, bool withCallers)
{
    const MachineInstruction& instruction = code.instructions[row.instruction];
    if (row.kind != AssemblyRow::Kind::Instruction || instruction.position == PositionId::None
        || instruction.certainty == Certainty::Inferred)
        return {};
    const auto isPlumbing = [](const CodePosition& each) {
        return each.holder.starts_with("java.lang.invoke.") || isLambdaAdapter(each.holder, each.name);
    };
    const CodePosition& position = code.position(instruction.position);
    std::string text = instruction.certainty == Certainty::Approximate ? "~ " : "";
    const CodePosition* shown = &position;
    while (isPlumbing(*shown) && shown->caller != PositionId::None)
        shown = &code.position(shown->caller);
    if (isPlumbing(position))
        text += shown == &position ? "" : "plumbing of ";
    else if (position.bci != EntryBci && !position.bytecode.empty())
        text += position.bytecode + "  ";
    text += positionText(*shown);
    for (PositionId id = shown->caller; withCallers && id != PositionId::None; id = code.position(id).caller) {
        if (!isPlumbing(code.position(id)))
            text += " ‹ " + positionText(code.position(id));
    }
    return {{printable(text), Ink::Dim}};
}

std::string codeSummary(const MachineCode& code)
{
    const auto& all = code.instructions;
    auto text = counted(std::ssize(all), "instruction");
    if (const auto loops = std::ranges::count_if(all, [](const auto& each) { return each.loopSize > 0; }))
        text += " · " + counted(loops, "loop");
    if (const auto vectors =
            std::ranges::count_if(all, [](const auto& each) { return each.role == MachineRole::Vector; }))
        text += fmt::format(" · {} vector", grouped(vectors));
    if (code.architecture != Architecture::Other)
        text.append(" · ").append(ArchitectureNames[toIndex(code.architecture)]);
    return text + (code.isFromHsdis ? " as hsdis spelled it" : "");
}

std::string hexText(std::string_view bytes)
{
    std::string text;
    for (const unsigned char byte : bytes)
        text += fmt::format("{:02x}", byte);
    return text;
}

} // namespace jitlens
