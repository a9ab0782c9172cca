#pragma once

#include "model/base/ids.h"
#include "model/bytecode/class_file.h"

#include <optional>

namespace jitlens {

struct Instruction
{
    int bci = 0;
    int opcode = Unknown; // for a wide instruction, the one that is widened
    bool isWide = false;
    int line = Unknown;
    Spelling operands;
    std::string localName;
    std::vector<int> jumpTargets; // a switch's default is the last
    std::vector<int> caseKeys;
    std::optional<MethodName> callee;
    std::shared_ptr<const DynamicCall> dynamic; // only of an invokedynamic in a class file

    // As javap spells it; empty if the opcode is unknown.
    std::string mnemonic() const;
    bool allocates() const;
    // Of one that allocates: "acme.Point", "int[]".
    std::string allocatedClass() const;
};

// Throws FormatError.
std::vector<Instruction> decodeInstructions(const ClassFile& file, const ClassMethod& method);
// Empty for a corrupt method, whose listing says so.
std::vector<Instruction> instructionsOrNone(const ClassFile& file, const ClassMethod& method);
// Null unless an instruction starts at this bci.
const Instruction* instructionAt(const std::vector<Instruction>& instructions, int bci);

} // namespace jitlens
