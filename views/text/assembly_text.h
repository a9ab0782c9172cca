#pragma once

#include "model/assembly/assembly_rows.h"
#include "views/text/row_text.h"

// Machine code in words, for the window and the exports. Safe to print.
namespace jitlens {

Ink inkOf(MachineRole role);
std::string labelText(const MachineInstruction& instruction);
// "main loop of line 12, 31 instructions"
std::string loopText(const MachineInstruction& head);
// The instruction with its target named and its role in words; or the heading, note or label.
std::vector<TextRun> machineRuns(const MachineCode& code, const AssemblyRow& row);
// The same for a narrow place. A vector register gives the operand's size anyway.
std::vector<TextRun> compactMachineRuns(const MachineCode& code, const AssemblyRow& row);
// "getfield side  Square.area @1", and with callers " ‹ Tour.totalArea @23". Empty unless the JVM names the bytecode.
std::vector<TextRun> positionRuns(const MachineCode& code, const AssemblyRow& row, bool withCallers);
// "212 instructions · 2 loops · x86-64"
std::string codeSummary(const MachineCode& code);
std::string hexText(std::string_view bytes);

} // namespace jitlens
