#pragma once

#include "parsers/jits/printed_threads.h"
#include "parsers/jits/printed_tree.h"

// Which of the compilations that a printed verdict fits it is of.
namespace jitlens {

// One that has started in the text, and may still print.
struct RunningCompilation
{
    PrintedTree tree;
    Compiler compiler{};
    std::uint64_t thread = 0;
    // It has no start in the text.
    bool isInferred = false;
    int lastOwnBci = Unknown;
    // It has begun to print, or is about to. C2 does so only when it has finished.
    bool isPrinting = false;
    // The number of starts when it last had a line that is or may be its own.
    std::int64_t lastHeard = 0;
};

// A frame that a verdict fits.
struct Claim
{
    RunningCompilation* owner = nullptr;
    PrintedFrame* frame = nullptr;
    Fit fit{};

    // A class file confirms the call.
    bool isChecked() const { return fit == Fit::Named; }
};

struct Claims
{
    std::vector<Claim> all;
    // Those that could have printed the verdict, whether it fits them or not.
    std::span<RunningCompilation* const> running;
    // The likeliest owner of the line before, or the compilation that this line said would print.
    const RunningCompilation* expected = nullptr;

    // The only checked one. With none, the only one or the expected one. Otherwise null.
    const Claim* likeliest() const;
    bool isCertain(const Claim& claim, const PrintedStep& verdict, const Threading& threading) const;
};

} // namespace jitlens
