#pragma once

#include "model/compare/comparison.h"

namespace jitlens {

// Tells which changes the order and the moments of compilation can explain, with no edit and no other flag.
class CompileOrder
{
public:
    explicit CompileOrder(Comparison& comparison);

    // One copy's change. For an elimination, the changes of the calls around it must have been judged before.
    SetApart judge(const Change& change);
    // Whether a method can end in a lower tier in one of the runs by chance.
    bool tiersMayDiffer() const;

private:
    const JitLog& log(int side) const { return m_comparison.log(side); }
    bool hasOtherFlag(std::initializer_list<std::string_view> nameParts) const;
    bool isInlinedByNewCommand(const Change& change, int better) const;
    bool isEdited(int side, MethodId method);
    // In any of its frames.
    bool isEdited(int side, CompilationId compilation);
    bool hasEditedCode(int side, MethodId method);
    bool hasOtherRoot(const Change& change) const;

    SetApart judgeCall(const Change& change, int worse);
    SetApart judgeRefusal(const Change& change, int worse);
    SetApart judgeVirtualCall(const Change& change, int worse) const;
    SetApart judgeElimination(const Change& change, int worse);
    SetApart judgeSize(const Change& change);

    Comparison& m_comparison;
    std::vector<SettingChange> m_settings;
    // With -Xbatch, code is compiled at the same counts in each run.
    bool m_bothWait = false;
    Both<std::map<CompilationId, bool>> m_edited;
    // The frames in which compile order left a call.
    Both<std::multimap<CompilationId, FrameId>> m_callsLeft;
};

} // namespace jitlens
