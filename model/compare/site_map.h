#pragma once

#include "model/compare/alignment.h"
#include "model/compare/run_decisions.h"

namespace jitlens {

// Whether a method outside the JDK was edited. Without both class files, only another length shows that.
bool hasOtherBytecode(const Both<RunDecisions*>& runs, Both<MethodId> methods);

// Which instruction of a method's old version is which of its new one.
class SiteMap
{
public:
    // With both class files it aligns all instructions. Otherwise it aligns those that the logs name, calls by their
    // callee and order.
    SiteMap(const Both<RunDecisions*>& runs, Both<MethodId> methods);

    // Nothing for an instruction that was edited, or that only its own log names.
    std::optional<int> counterpart(int side, int bci) const;
    // Its counterpart if it has one, else anything between its neighbours' counterparts.
    bool mayBeSame(int side, int bci, int otherBci) const;
    // Its class files differ, or the logs show that code has moved.
    bool isEdited() const;

    // An instruction without a counterpart was added or removed.
    bool isFromClassFiles() const { return m_isFromClassFiles; }

private:
    bool m_isSameCode = true;
    bool m_isFromClassFiles = false;
    bool m_hasOtherBytecode = false;
    std::vector<Both<int>> m_bcis;
};

} // namespace jitlens
