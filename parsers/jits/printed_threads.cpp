#include "parsers/jits/printed_threads.h"

#include "parsers/jits/printed_tree.h"

#include <deque>

namespace jitlens {
namespace {

// A process id alone is no thread, and then both compilers have the same.
bool namesCompilerThreads(std::span<const PrintedStep> steps)
{
    std::map<std::uint64_t, Compiler> compilers;
    for (const PrintedStep& step : steps) {
        const bool isStart = step.kind == PrintedStep::Kind::Start;
        if ((step.thread == 0 && step.kind == PrintedStep::Kind::Verdict)
            || (isStart && compilers.try_emplace(step.thread, step.compiler).first->second != step.compiler))
            return false;
    }
    return compilers.size() > 1;
}

} // namespace

// With one thread, each verdict is of its compiler's latest start. One that cannot be shows more threads.
Threading judgeThreading(std::span<const PrintedStep> steps, LogEditor& editor, MethodBodies& classes)
{
    constexpr int enoughVerdicts = 50;
    constexpr std::size_t mostRecent = 16;
    std::map<Compiler, std::deque<PrintedFrame>> recent;
    std::map<Compiler, int> verdicts;
    std::set<Compiler> concurrent;
    std::set<Compiler> mayHaveLostStart;
    Compiler latest = Compiler::None;
    bool allBlock = true;
    bool hasMixedLines = false;
    bool compilersOverlap = false;
    for (const PrintedStep& step : steps) {
        auto& roots = recent[step.compiler];
        if (step.kind == PrintedStep::Kind::Start) {
            latest = step.compiler;
            mayHaveLostStart.erase(step.compiler);
            allBlock = allBlock && step.isBlocking;
            const Compilation& compilation = editor.compilation(step.compilation);
            roots.push_front({FrameId::Root, compilation.bytes,
                              classes.matching(editor.name(compilation.method), compilation.bytes)});
            roots.resize(std::min(roots.size(), mostRecent));
        } else if (step.kind == PrintedStep::Kind::Mixed) {
            hasMixedLines = true;
            mayHaveLostStart = {Compiler::C1, Compiler::C2};
        } else if (step.kind == PrintedStep::Kind::Verdict && step.depth == 0 && !roots.empty() && !step.isNearMixedLine
                   && !mayHaveLostStart.contains(step.compiler)) {
            ++verdicts[step.compiler];
            compilersOverlap = compilersOverlap || step.compiler != latest;
            // A class file can be of another version, but the size is the JVM's.
            const auto names = [&](const PrintedFrame& root) { return root.fit(step, editor, classes) == Fit::Named; };
            if (step.bci >= roots.front().bytes
                || (roots.front().fit(step, editor, classes) == Fit::No && std::ranges::any_of(roots, names)))
                concurrent.insert(step.compiler);
        }
    }
    Threading threading{namesCompilerThreads(steps), allBlock && !compilersOverlap && concurrent.empty()};
    for (const Compiler compiler : {Compiler::C1, Compiler::C2}) {
        if (!concurrent.contains(compiler) && (allBlock || verdicts[compiler] >= enoughVerdicts))
            threading.serialCompilers.insert(compiler);
        else if (hasMixedLines)
            concurrent.insert(compiler);
    }
    threading.concurrentCompilers = concurrent;
    threading.starts = static_cast<int>(std::ranges::count(steps, PrintedStep::Kind::Start, &PrintedStep::kind));
    // Native wrappers count too, and have no steps.
    constexpr int firstIds = 4;
    threading.showsAllStarts = std::ranges::any_of(editor.contents().compilations,
                                                   [](const Compilation& each) { return each.compileId <= firstIds; });
    return threading;
}

} // namespace jitlens
