#include "parsers/jits/printed_claims.h"

namespace jitlens {
namespace {

// Whether nothing shows that another thread of its compiler is at work.
bool printsAlone(const RunningCompilation& owner, const Claims& claims, const Threading& threading)
{
    if (!threading.concurrentCompilers.contains(owner.compiler))
        return true;
    // C2 prints a whole tree at once.
    if (owner.isInferred && owner.compiler == Compiler::C2)
        return true;
    return threading.showsAllStarts
           && std::ranges::count(claims.running, owner.compiler, &RunningCompilation::compiler) == 1;
}

// In an excerpt with a single start, that start is taken to be why the lines were picked.
bool mayHaveStartedBeforeTheText(const RunningCompilation& owner, const Threading& threading)
{
    return !threading.isKnownOf(owner.compiler) && !threading.showsAllStarts && !owner.isInferred
           && threading.starts > 1;
}

} // namespace

const Claim* Claims::likeliest() const
{
    if (const auto checked = std::ranges::count_if(all, &Claim::isChecked); checked > 0)
        return checked == 1 ? &*std::ranges::find_if(all, &Claim::isChecked) : nullptr;
    const auto found = all.size() == 1 ? all.begin() : std::ranges::find(all, expected, &Claim::owner);
    return found == all.end() ? nullptr : &*found;
}

bool Claims::isCertain(const Claim& claim, const PrintedStep& verdict, const Threading& threading) const
{
    const RunningCompilation& owner = *claim.owner;
    // With two receivers, both callees can claim a line.
    if (claim.frame->id == FrameId::None || std::ranges::count(all, &owner, &Claim::owner) > 1)
        return false;
    const bool isOnlyClaim = all.size() == 1;
    const bool isExpected = &owner == expected;
    if (claim.isChecked())
        return isOnlyClaim || isExpected;

    // Without a class file nearly any line fits, also one whose own compilation has been lost sight of.
    const bool goesOnFromCheckedLines = isOnlyClaim && isExpected && !owner.tree.root().bodies.empty();
    if (goesOnFromCheckedLines && owner.compiler == Compiler::C2)
        return true;
    if (!printsAlone(owner, *this, threading))
        return false;
    const bool namesItsCompiler = verdict.compiler != Compiler::None;
    if (isExpected)
        return isOnlyClaim || namesItsCompiler;
    return !mayHaveStartedBeforeTheText(owner, threading) && (namesItsCompiler || running.size() == 1);
}

} // namespace jitlens
