// A verdict's line does not name its compilation, and compiler threads print at the same time. So a verdict is placed
// only if it fits just one of the compilations that may still be running.

#include "parsers/jits/printed_inlining.h"

#include "model/log/guest_names.h"
#include "model/text/wording.h"
#include "parsers/jits/printed_claims.h"

#include <fmt/format.h>

#include <list>

namespace jitlens {
namespace {

using Steps = std::span<const PrintedStep>;

class VerdictPlacer
{
public:
    VerdictPlacer(LogEditor& editor, MethodBodies& classes, Steps steps)
        : m_editor(editor)
        , m_classes(classes)
        , m_steps(steps)
    {
    }

    void placeAll()
    {
        m_threading = judgeThreading(m_steps, m_editor, m_classes);
        for (const PrintedStep& step : m_steps) {
            if (step.kind == PrintedStep::Kind::Start) {
                start(step);
            } else if (step.kind == PrintedStep::Kind::Verdict) {
                place(step);
            } else if (step.kind == PrintedStep::Kind::Receiver) {
                if (m_lastOwner)
                    m_lastOwner->tree.addReceiver(step);
            } else if (step.kind == PrintedStep::Kind::Replacement) {
                noteReplacement(step);
            } else {
                m_lastOwner = nullptr;
                m_expected = nullptr;
                for (Running& each : m_running) {
                    each.tree.doubtUncheckedFrames(0);
                    doubtCalleesIfConcurrent(each);
                }
            }
        }
        closeIf([](const Running&) { return true; });
        auto& compilations = m_editor.contents().compilations;
        if (!compilations.empty())
            compilations.front().unplaced += m_homeless;
        if (m_hasGuessed && !m_threading.showsAllStarts) {
            m_editor.contents().warnings.emplace_back(
                "This excerpt does not show whether other compiler threads printed meanwhile, so which compilation a "
                "decision is of is inferred from the lines before it. Add the class files to have that checked.");
        }
    }

private:
    using Running = RunningCompilation;

    bool isExcerpt() const
    {
        constexpr std::size_t mostLines = 500;
        return m_steps.size() <= mostLines && !m_threading.showsAllStarts;
    }

    Bodies bodiesOf(CompilationId id)
    {
        const Compilation& compilation = m_editor.compilation(id);
        return m_classes.matching(m_editor.name(compilation.method), compilation.bytes);
    }

    template <typename Test>
    void closeIf(Test hasEnded)
    {
        for (auto each = m_running.begin(); each != m_running.end();) {
            if (!hasEnded(*each)) {
                ++each;
                continue;
            }
            m_lastOwner = m_lastOwner == &*each ? nullptr : m_lastOwner;
            m_expected = m_expected == &*each ? nullptr : m_expected;
            std::move(each->tree).finish();
            each = m_running.erase(each);
        }
    }

    // No line marks a compilation's end. But its thread can start another, and its lines come close together.
    bool hasEndedBefore(const Running& earlier, const PrintedStep& start) const
    {
        // C2 prints all its lines at once, unless they go through -Xlog.
        const std::int64_t longestSilence = earlier.compiler == Compiler::C2 && !start.isFromXlog ? 8 : 64;
        if (m_threading.namesThreads)
            return earlier.thread == start.thread;
        if (m_threading.isSerial
            || (earlier.compiler == start.compiler && m_threading.serialCompilers.contains(start.compiler)))
            return true;
        return earlier.isPrinting && m_starts - earlier.lastHeard > longestSilence
               && !m_threading.serialCompilers.contains(earlier.compiler);
    }

    void start(const PrintedStep& step)
    {
        constexpr std::size_t mostRunning = 128;
        ++m_starts;
        m_startedCompilers.insert(step.compiler);
        closeIf([&](const Running& each) { return hasEndedBefore(each, step); });
        // The line is repeated, and so are those that follow.
        if (!m_started.insert(step.compilation).second)
            return;
        if (m_running.size() == mostRunning)
            closeIf([oldest = &m_running.front()](const Running& each) { return &each == oldest; });
        m_running.push_back(
            {{step.compilation, bodiesOf(step.compilation), m_editor, m_classes}, step.compiler, step.thread});
        Running& started = m_running.back();
        started.isPrinting = step.compiler == Compiler::C1 || !started.tree.root().mayHaveCalls();
        started.lastHeard = m_starts;
        m_expected = step.compiler == Compiler::C1 ? &started : m_expected;
    }

    void noteReplacement(const PrintedStep& step)
    {
        for (Running& each : m_running) {
            const Compilation& compilation = m_editor.compilation(each.tree.id());
            const Method& method = m_editor.method(compilation.method);
            if (!each.isPrinting && method.holder == step.holder && method.name == step.name
                && compilation.bytes == step.number && compilation.kind == CompileKind::Normal) {
                // C1's code can also go for other reasons. But a lambda would otherwise claim lines for ever.
                each.isPrinting = each.tree.root().bodies.empty() && isGeneratedClass(m_editor.text(method.holder));
                each.lastHeard = m_starts;
                m_expected = &each;
            }
        }
    }

    // An excerpt, or a text without -XX:+PrintCompilation. Where one compilation ends and the next begins is a guess,
    // which moves no verdict to another method.
    Running& inferCompilationFor(const PrintedStep& verdict)
    {
        const MethodName callee{std::string(m_editor.text(verdict.holder)), std::string(m_editor.text(verdict.name))};
        const MethodBody* caller = m_classes.onlyCallerOf(callee, verdict.bci);
        const Compiler compiler = verdict.compiler != Compiler::None ? verdict.compiler : m_lastCompiler;
        for (Running& each : m_running) {
            const Bodies& bodies = each.tree.root().bodies;
            const bool isSameCaller = caller ? bodies == Bodies{caller} : bodies.empty();
            const bool goesOn =
                verdict.bci > each.lastOwnBci || (verdict.bci == each.lastOwnBci && &each == m_lastOwner);
            if (each.isInferred && each.compiler == compiler && isSameCaller && goesOn
                && each.tree.root().id != FrameId::None)
                return each;
        }
        closeIf([&](const Running& each) { return each.isInferred && each.compiler == compiler; });
        const bool isAlone = m_editor.contents().format.textLacksCompilations;
        const int bytes = caller ? caller->bytes : 0;
        const CompilationId id =
            m_editor.add({.compileId = isAlone ? static_cast<int>(m_editor.contents().compilations.size()) + 1 : 0,
                          .method = m_editor.intern(caller ? caller->method : unnamedCaller(++m_unnamedCallers), bytes),
                          .bytes = static_cast<std::uint16_t>(bytes),
                          .compiler = compiler,
                          .tier = static_cast<std::int8_t>(compiler == Compiler::C2 ? TopTier : Unknown),
                          .outcome = Outcome::Succeeded,
                          .isInferred = true});
        return m_running.emplace_back(
            Running{{id, caller ? Bodies{caller} : Bodies(), m_editor, m_classes}, compiler, verdict.thread, true});
    }

    std::vector<Running*> possibleOwners(const PrintedStep& verdict)
    {
        const bool lacksStart = verdict.compiler == Compiler::None ? m_startedCompilers.empty()
                                                                   : !m_startedCompilers.contains(verdict.compiler);
        if (lacksStart && verdict.depth == 0)
            return {&inferCompilationFor(verdict)};
        std::vector<Running*> owners;
        for (Running& each : m_running) {
            if ((verdict.compiler == Compiler::None || verdict.compiler == each.compiler)
                && (!m_threading.namesThreads || verdict.thread == each.thread))
                owners.push_back(&each);
        }
        return owners;
    }

    void place(const PrintedStep& verdict)
    {
        placeAmong(verdict.continuesLine && m_lastOwner ? std::vector{m_lastOwner} : possibleOwners(verdict), verdict);
    }

    void placeAmong(const std::vector<Running*>& owners, const PrintedStep& verdict)
    {
        std::vector<Running*> fitting;
        Claims claims{.running = owners, .expected = m_expected};
        for (Running* each : owners) {
            const auto frames = each->tree.framesFor(verdict, each == m_lastOwner);
            if (verdict.isFromXlog && each->compiler == Compiler::C2)
                each->tree.noteIfDelayable(verdict);
            for (PrintedFrame* frame : frames)
                claims.all.push_back({each, frame, frame->fit(verdict, m_editor, m_classes)});
            if (!frames.empty())
                fitting.push_back(each);
        }
        m_lastOwner = nullptr;
        const Claim* claim = claims.likeliest();
        const bool isSiteCertain = claim && claims.isCertain(*claim, verdict, m_threading);
        // An excerpt is opened for its few lines, so these are shown with no caller rather than not at all.
        const bool isOfInferred = owners.size() == 1 && owners.front()->isInferred;
        if (!isSiteCertain && !isOfInferred && verdict.depth == 0 && verdict.compiler != Compiler::None
            && isExcerpt()) {
            for (Running* each : fitting) {
                if (!each->isInferred)
                    each->tree.doubt(verdict);
            }
            return placeAmong({&inferCompilationFor(verdict)}, verdict);
        }
        m_expected = claim && (isSiteCertain || claim->isChecked()) ? claim->owner : nullptr;
        if (isSiteCertain && verdict.verdict) {
            m_lastOwner = claim->owner;
            m_lastOwner->tree.place(verdict, *claim->frame);
            m_lastOwner->isPrinting = true;
            m_hasGuessed |=
                !claim->isChecked() && !m_lastOwner->isInferred && !m_threading.isKnownOf(m_lastOwner->compiler);
            fitting = {m_lastOwner};
        } else {
            leaveUnplaced(verdict, fitting, owners);
        }
        for (Running* each : fitting) {
            each->lastHeard = m_starts;
            each->lastOwnBci = verdict.depth == 0 ? verdict.bci : each->lastOwnBci;
            m_lastCompiler = each->compiler;
        }
    }

    // Some compilation has been lost sight of, and its next lines can be about a callee that this one has too.
    void doubtCalleesIfConcurrent(Running& running) const
    {
        if (m_threading.concurrentCompilers.contains(running.compiler))
            running.tree.doubtFramesBelow(0);
    }

    void leaveUnplaced(const PrintedStep& verdict, const std::vector<Running*>& fitting,
                       const std::vector<Running*>& owners)
    {
        for (Running* each : fitting)
            each->tree.doubt(verdict);
        // The lines below it must not pass for those of an earlier callee.
        for (Running* each : fitting.empty() ? owners : std::vector<Running*>()) {
            each->tree.doubtFramesBelow(verdict.depth);
            // Another thread's blanks can have made it look deeper than it is.
            each->tree.doubtUncheckedFrames(1);
            doubtCalleesIfConcurrent(*each);
        }
        if (fitting.empty() && !owners.empty())
            owners.back()->tree.doubt(verdict);
        if (owners.empty())
            ++m_homeless;
        else
            ++m_editor.compilation((fitting.empty() ? owners : fitting).back()->tree.id()).unplaced;
    }

    LogEditor& m_editor;
    MethodBodies& m_classes;
    Steps m_steps;
    Threading m_threading;
    std::list<Running> m_running; // in the order of their starts
    std::set<CompilationId> m_started;
    std::set<Compiler> m_startedCompilers;
    Running* m_lastOwner = nullptr; // of the line before
    // The likeliest owner of the line before, or the compilation that this line said would print.
    Running* m_expected = nullptr;
    Compiler m_lastCompiler = Compiler::C2;
    std::int64_t m_starts = 0;
    std::uint32_t m_homeless = 0;
    int m_unnamedCallers = 0;
    bool m_hasGuessed = false;
};

void warnIfManyAreUnplaced(LogContents& contents, Steps steps)
{
    constexpr int manyPercent = 10;
    const auto verdicts = std::ranges::count(steps, PrintedStep::Kind::Verdict, &PrintedStep::kind);
    // Those of no depth have another cause.
    std::int64_t unplaced = -std::ranges::count_if(
        steps, [](const PrintedStep& each) { return each.kind == PrintedStep::Kind::Verdict && each.depth < 0; });
    for (const Compilation& each : contents.compilations)
        unplaced += each.unplaced;
    if (unplaced > 1 && unplaced * 100 > verdicts * manyPercent) {
        contents.warnings.push_back(fmt::format(
            "Left out: {} of the text's {}, since it is not certain where they stand. A line does not name its "
            "compilation, and threads print at the same time. Add the class files and the JDK that ran, or run with "
            "-Xbatch.",
            grouped(unplaced), counted(verdicts, "decision")));
    }
}

} // namespace

std::shared_ptr<const JitLog> withPrintedInlining(const JitLog& log, const LogInput& input, ClassSource& classes,
                                                  const ReadOptions& options)
{
    LogEditor editor(log, LogEditor::Methods::Dropped);
    MethodBodies bodies(classes);
    for (Compilation& each : editor.contents().compilations) {
        const MethodName name = log.name(each.method);
        const Bodies found = bodies.matching(name, each.bytes);
        each.method = editor.intern(found.size() == 1 ? found.front()->method : name, each.bytes);
    }
    const auto steps = readPrintedSteps(log, input, editor, options);
    VerdictPlacer(editor, bodies, steps).placeAll();
    warnIfManyAreUnplaced(editor.contents(), steps);
    return std::move(editor).finish();
}

} // namespace jitlens
