#include "model/assembly/assembly_rows.h"

#include <algorithm>

namespace jitlens {

std::vector<AssemblyRow> assemblyRows(const MachineCode& code, bool showsStubs)
{
    using enum AssemblyRow::Kind;
    const auto& all = code.instructions;
    const int firstStub = code.indexFrom(code.stubsAddress);
    std::vector<AssemblyRow> rows;
    auto section = code.sections.begin();
    for (int i = 0; i < std::ssize(all); ++i) {
        if (i == firstStub) {
            rows.push_back({.kind = Stubs, .instruction = i, .repeats = static_cast<int>(all.size()) - i});
            if (!showsStubs)
                break;
        }
        for (; section != code.sections.end() && section->address <= all[i].address; ++section) {
            rows.push_back({.kind = Section, .instruction = i, .text = section->name});
            for (const std::string& note : section->notes)
                rows.push_back({.kind = Note, .instruction = i, .text = note});
        }
        if (all[i].label != 0)
            rows.push_back({.kind = Label, .instruction = i});
        const bool isRepeat = !rows.empty() && rows.back().kind == Instruction && all[i].role == MachineRole::Padding
                              && all[i].position == PositionId::None && all[i].text() == all[i - 1].text();
        if (isRepeat)
            ++rows.back().repeats;
        else
            rows.push_back({.kind = Instruction, .instruction = i});
    }
    return rows;
}

int rowOfInstruction(const std::vector<AssemblyRow>& rows, int instruction)
{
    const auto after =
        std::ranges::partition_point(rows, [&](const AssemblyRow& row) { return row.instruction <= instruction; });
    return static_cast<int>(after - rows.begin()) - 1;
}

std::vector<JumpArrow> nearJumps(const MachineCode& code, const std::vector<AssemblyRow>& rows)
{
    constexpr int longestShortJump = 30;
    std::vector<JumpArrow> arrows;
    for (int from = 0; from < std::ssize(rows); ++from) {
        const MachineInstruction& jump = code.instructions[rows[from].instruction];
        if (rows[from].kind != AssemblyRow::Kind::Instruction || jump.targetIndex == Unknown)
            continue;
        const int to = rowOfInstruction(rows, jump.targetIndex);
        // An excerpt can lack the target.
        if (to < 0 || jump.targetIndex >= rows[to].instruction + rows[to].repeats)
            continue;
        const bool closesLoop = code.instructions[jump.targetIndex].loopSize > 0 && jump.loopDepth > 0;
        if (rows[to].kind == AssemblyRow::Kind::Instruction && (closesLoop || std::abs(to - from) <= longestShortJump))
            arrows.push_back({from, to - 1}); // to the label
    }
    assignLanes(arrows);
    return arrows;
}

} // namespace jitlens
