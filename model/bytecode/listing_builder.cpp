#include "model/bytecode/listing_builder.h"

#include "model/bytecode/class_hierarchy.h"
#include "model/bytecode/opcodes.h"

#include "model/bytecode/access_flags.h"
#include "model/bytecode/sampled_inlining.h"
#include "model/log/counting.h"
#include "model/log/guest_names.h"
#include "model/log/method_history.h"
#include "model/text/wording.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <set>

namespace jitlens {
namespace {

void fillFromClassFile(Listing& listing, const FoundCode& code)
{
    listing.notices.insert(listing.notices.end(), code.notices.begin(), code.notices.end());
    if (!code.method)
        return;
    listing.origin = code.candidate->origin;
    listing.classFile = code.candidate->file;
    listing.sourceFile = code.candidate->file->sourceFile;
    listing.bytes = static_cast<int>(code.method->code.size());
    listing.handlers = code.method->handlers;
    for (auto& instruction : decodeInstructions(*code.candidate->file, *code.method))
        listing.lines.emplace_back().instruction = std::move(instruction);
}

bool hasClass(const MethodName& method)
{
    return !isGuestFile(method.holder) && !isUnnamedCaller(method);
}

void startAtEntry(Listing& listing)
{
    const SourcePlace ofGuest = placeOfGuest(listing.method);
    listing.entry.instruction.bci = EntryBci;
    listing.entry.instruction.line = ofGuest.line;
    listing.sourceFile = ofGuest.file;
}

std::string remarkOn(const Compilation& compilation, const JitLog& log)
{
    if (compilation.kind == CompileKind::NativeWrapper)
        return "This method is native and has no bytecode. The JVM generated only a wrapper that calls it.";
    if (log.format().isOnlyCode)
        return "A call with no annotation may be inlined all the same: the machine code shows only the callees that "
               "left a position in it.";
    if (log.format().isExcerpt && compilation.outcome == Outcome::Succeeded)
        return compilation.decisions.events.empty() ? "The JFR file does not hold this compilation's decisions." : "";
    if (compilation.outcome == Outcome::Failed) {
        const auto reason = log.text(compilation.failure);
        if (compilation.failureCause == FailureCause::StaleTask)
            return "This compilation was dropped from the queue before it started: the method was no longer hot.";
        return fmt::format("This compilation failed ({}), so none of its decisions took effect.",
                           reason.empty() ? "the log gives no reason" : reason);
    }
    if (compilation.outcome == Outcome::Queued)
        return "This compilation was queued, but the log does not show it starting.";
    if (compilation.isInferred) {
        return isUnnamedCaller(log.name(compilation.method))
                   ? "The text does not say which method makes these calls, and they may be those of several."
                   : "The text does not say which method was compiled. Among the class files found, only this one has "
                     "these calls.";
    }
    if (compilation.isGuest())
        return "This is a function of a Truffle language. It has no bytecode, and no log says where its calls stand.";
    if (log.format().isText() && compilation.outcome == Outcome::Succeeded)
        return compilation.hasWholeTree || !log.format().textHasInlining
                   ? ""
                   : "The text may lack some of this compilation's decisions.";
    if (compilation.compiler == Compiler::Jvmci) {
        const bool hasOwnLog = compilation.hasWholeTree || compilation.unplaced > 0;
        return hasOwnLog
                   ? ""
                   : "Graal compiled this method, and HotSpot's log has none of its decisions. \"jitlens record\" "
                     "keeps them, or add Graal's optimization log.";
    }
    if (compilation.outcome == Outcome::Unfinished)
        return "This compilation had not finished when the log ends. Its decisions so far are shown.";
    if (compilation.taskState == TaskState::Absent)
        return "The log names this compilation, but does not hold the compiler's decisions.";
    if (compilation.taskState == TaskState::Partial)
        return "The log holds only the first part of this compilation. Later decisions are missing, and they may "
               "have overruled some of those shown.";
    return {};
}

std::string whyNeverCompiled(const JitLog& log, std::optional<MethodId> method, int bytes)
{
    if (isCountedRun(log.vm()))
        return "This is a counted run, and no compiler saw this method.";
    if (log.vm().isTooHuge(bytes))
        return fmt::format("This method has {} bytes, and HotSpot compiles none over {}. Split it, or run with "
                           "-XX:-DontCompileHugeMethods.",
                           grouped(bytes), grouped(HugeMethodLimit));
    if (const auto ban = method ? banOn(log, *method) : ""; !ban.empty())
        return fmt::format("The JVM would not compile this method: {}.", ban);
    if (log.format().isOnlyCode)
        return "The agent's file has no code of this method, and cannot tell why. The log of a recorded run can.";
    if (log.format().isExcerpt)
        return "The JFR file names no compilation of this method, which may have been compiled all the same.";
    if (log.format().textLacksCompilations)
        return "The text does not say which methods were compiled.";
    if (log.format().isText())
        return "The text shows no compilation of this method, and does not say why.";
    if (log.compilations().empty())
        return "The log has no compilation at all, as with -Xint or a very short run.";
    const auto* cutOff = log.format().marksItsEnd && !log.isClosed() ? " Or the log ends before it was compiled." : "";
    if (method)
        return fmt::format("The log names this method only as a callee, and does not say why it was never compiled. "
                           "Most likely it ran too seldom, or an intrinsic stood in for it.{}",
                           cutOff);
    return fmt::format("The log never names this method, and so does not say why it was never compiled. Most likely it "
                       "never ran, or too seldom: the first compilation takes about 200 calls.{}",
                       cutOff);
}

ListingLine* lineAt(Listing& listing, int bci)
{
    if (bci == EntryBci)
        return &listing.entry;
    const auto line =
        std::lower_bound(listing.lines.begin(), listing.lines.end(), bci,
                         [](const ListingLine& each, int wanted) { return each.instruction.bci < wanted; });
    return line != listing.lines.end() && line->instruction.bci == bci ? &*line : nullptr;
}

void placeDeoptsInside(Listing& listing, const JitLog& log)
{
    const Compilation& compilation = log.compilation(listing.frame->compilation);
    const auto path = inlinePath(compilation.decisions.frames, listing.frame->frame);
    for (const Deopt* deopt : log.allDeoptsOf(listing.frame->compilation)) {
        if (deopt->event.cause == Cause::LoopUpgrade)
            continue;
        const EventView view = log.view(*deopt);
        const auto calls = view.path();
        if (calls.size() <= path.size() || !std::equal(path.begin(), path.end(), calls.begin())
            || calls[path.size()].method != log.frame(*listing.frame).method)
            continue;
        if (ListingLine* line = lineAt(listing, calls[path.size()].bci))
            line->deoptsInside.push_back(view);
    }
}

void describeCalls(Listing& listing, const JitLog& log)
{
    const FrameCalls calls(log, *listing.frame);
    const auto describe = [&](ListingLine& line) {
        std::optional<bool> areAllCold;
        for (const EventView& view : line.events) {
            const CallDetail* call = view.event->call();
            if (!call)
                continue;
            if (const auto inlined = calls.inlined().find(call->inlined); inlined != calls.inlined().end())
                line.inlined.insert(*inlined);
            else if (view.event->kind != EventKind::Intrinsic)
                areAllCold = areAllCold.value_or(true) && calls.isCold(*view.event);
        }
        line.isColdCall = areAllCold.value_or(false);
    };
    describe(listing.entry);
    std::ranges::for_each(listing.lines, describe);
}

// The best compilation is often the one that replaced those in which the traps fired.
std::string remarkOnOtherDeopts(const Compilation& compilation, const JitLog& log)
{
    constexpr std::size_t mostNamed = 8;
    std::vector<std::string> others;
    for (const CompilationId id : log.compilationsOf(compilation.method)) {
        if (const auto deopts = log.deoptsOf(id); !deopts.empty() && id != log.idOf(compilation))
            others.push_back(
                fmt::format("{} in #{}", counted(std::ssize(deopts), "time"), log.compilation(id).compileId));
    }
    return others.empty()
               ? ""
               : fmt::format("Traps fired in other compilations of this method: {}.", someOf(others, mostNamed));
}

void place(const std::vector<EventView>& events, Listing& listing, const JitLog& log)
{
    for (const EventView& view : events) {
        const Event& event = *view.event;
        if (ListingLine* line = lineAt(listing, event.bci)) {
            (event.isFinal() ? line->events : line->overruled).push_back(view);
        } else if (event.isFinal()) {
            listing.notices.push_back(
                {Notice::Kind::Doubt,
                 fmt::format("Not shown: a {} ({}) at bci {}, where no instruction starts.",
                             EventKindNames[toIndex(event.kind)], log.text(event.reason), event.bci)});
        }
    }
}

} // namespace

ListingBuilder::ListingBuilder(std::shared_ptr<const JitLog> log, std::shared_ptr<ClassSource> classes,
                               std::shared_ptr<const CountSource> counts)
    : m_log(std::move(log))
    , m_classes(std::move(classes))
    , m_counts(std::move(counts))
    , m_isCountedRun(isCountedRun(m_log->vm()))
    , m_finder(*m_log, *m_classes)
{
}

Listing ListingBuilder::build(FrameRef frame) const
{
    const Compilation& compilation = m_log->compilation(frame.compilation);
    const Frame logged = m_log->frame(frame);
    Listing listing;
    listing.method = m_log->name(logged.method);
    listing.frame = frame;
    listing.bytes = logged.bytes;
    startAtEntry(listing);

    if (frame.frame == FrameId::Root) {
        for (const auto& remark : {remarkOn(compilation, *m_log), remarkOnOtherDeopts(compilation, *m_log)}) {
            if (!remark.empty())
                listing.notices.push_back({Notice::Kind::Info, remark});
        }
        if (compilation.unplaced > 0) {
            listing.notices.push_back(
                {Notice::Kind::Info, fmt::format("Not shown: {} for which the log gives no certain instruction.",
                                                 counted(compilation.unplaced, "decision"))});
        }
    }
    if (compilation.kind == CompileKind::NativeWrapper)
        return listing;
    addSampledInlining(listing.notices, *m_log, logged.method);

    const auto events = eventsOf(frame, listing.notices);
    if (hasClass(listing.method))
        fillFromClassFile(listing, m_finder.find(frame));
    if (!listing.isFromClassFile())
        fillFromLog(listing, events);
    // A counted run's refusals and deoptimisations come from the counting, and tell nothing of the program.
    if (!m_isCountedRun) {
        place(events, listing, *m_log);
        placeDeoptsInside(listing, *m_log);
        describeCalls(listing, *m_log);
    }
    if (m_counts)
        listing.addCounts(*m_counts);
    return listing;
}

Listing ListingBuilder::build(MethodId method) const
{
    auto frame = bestFrame(*m_log, method);
    if (!frame)
        return buildUncompiled(m_log->name(method), method);
    if (m_log->hasNamesakes(m_log->method(method).holder))
        frame = namesakeWithClassFile(*frame);
    Listing listing = build(*frame);
    if (const auto own = bestCompilation(*m_log, method); own && frame->frame != FrameId::Root) {
        listing.notices.push_back(
            {Notice::Kind::Info,
             fmt::format("This is the copy that {} inlined into {}. The method's own code, #{}, is C1's, and serves "
                         "only the calls that were not inlined.",
                         m_log->compilation(frame->compilation).compilerTraits().label,
                         m_log->name(m_log->compilation(frame->compilation).method).brief(),
                         m_log->compilation(*own).compileId)});
    }
    return listing;
}

Listing ListingBuilder::build(const MethodName& name, std::optional<FrameRef> frame) const
{
    if (frame && m_log->holds(*frame) && m_log->name(m_log->frame(*frame).method) == name)
        return build(*frame);
    const auto method = m_log->findMethod(name);
    return method ? build(*method) : buildUncompiled(name, std::nullopt);
}

// Each class of the name has its best code, and the one to show is that of a class whose file we have.
FrameRef ListingBuilder::namesakeWithClassFile(FrameRef best) const
{
    constexpr int mostToTry = 64;
    std::optional<CompilationId> id = best.compilation;
    for (int tried = 0; id && best.frame == FrameId::Root && tried < mostToTry; ++tried) {
        if (m_finder.find(FrameRef{*id}).method)
            return {*id};
        id = m_log->ranking().previous(*id);
    }
    return best;
}

MethodName ListingBuilder::resolve(const MethodName& invoked) const
{
    return {declaringClass(*m_classes, invoked).value_or(invoked.holder), invoked.name, invoked.descriptor};
}

Listing ListingBuilder::buildUncompiled(const MethodName& name, std::optional<MethodId> method) const
{
    Listing listing;
    listing.method = m_log->named(name);
    startAtEntry(listing);
    listing.bytes = method ? m_log->method(*method).bytes : 0;
    const FoundCode code = method ? m_finder.find(*method, listing.bytes) : m_finder.find(name);
    const int loggedFlags = method ? m_log->method(*method).accessFlags : 0;
    const int flags = code.method ? code.method->accessFlags : loggedFlags;
    if (code.method || (hasClass(name) && !(flags & (AccAbstract | AccNative))))
        fillFromClassFile(listing, code);

    std::string reason;
    if (flags & AccAbstract)
        reason = "This method is abstract and has no bytecode. Calls to it go to its implementations.";
    else if (flags & AccNative)
        reason = "This method is native and has no bytecode.";
    else
        reason = whyNeverCompiled(*m_log, method, listing.bytes);
    listing.notices.insert(listing.notices.begin(), {Notice::Kind::Info, reason});
    if (method)
        addSampledInlining(listing.notices, *m_log, *method);
    if (m_counts)
        listing.addCounts(*m_counts);
    return listing;
}

std::vector<EventView> ListingBuilder::eventsOf(FrameRef frame, std::vector<Notice>& notices) const
{
    const Compilation& compilation = m_log->compilation(frame.compilation);
    std::vector<EventView> events;
    for (const Event& event : compilation.decisions.events) {
        if (event.frame == frame.frame)
            events.push_back({&compilation, &event});
    }

    const auto path = inlinePath(compilation.decisions.frames, frame.frame);
    std::set<std::string> homeless;
    for (const Deopt* deopt : m_log->allDeoptsOf(frame.compilation)) {
        const EventView view = m_log->view(*deopt);
        if (view.site().method == compilation.frame(frame.frame).method && view.path() == path) {
            events.push_back(view);
        } else if (frame.frame == FrameId::Root && !deopt->isForced()
                   && inlineDepth(compilation.decisions.frames, placeInTree(compilation, *deopt).first)
                          < view.depth()) {
            homeless.insert(fmt::format(
                "A trap fired ({}) at {}, inlined through the call at bci {}.", m_log->text(deopt->event.reason),
                m_log->name(view.site().method).placeAt(view.site().bci), view.path().front().bci));
        }
    }
    for (const auto& text : homeless)
        notices.push_back({Notice::Kind::Info, text});
    return events;
}

void ListingBuilder::fillFromLog(Listing& listing, const std::vector<EventView>& events) const
{
    std::map<int, Instruction> byBci;
    for (const auto& logged : m_log->compilation(listing.frame->compilation).decisions.instructions) {
        if (logged.frame != listing.frame->frame)
            continue;
        Instruction& instruction = byBci[logged.bci];
        instruction.opcode = opcodeInfo(logged.opcode) ? logged.opcode : Unknown;
        if (logged.callee != MethodId::None) {
            instruction.callee = m_log->name(logged.callee);
            instruction.operands = {instruction.callee->exact(), instruction.callee->java()};
        }
    }
    for (const EventView& view : events) {
        if (view.event->bci == EntryBci)
            continue;
        Instruction& instruction = byBci[view.event->bci];
        if (const auto* branch = std::get_if<BranchDetail>(&view.event->detail)) {
            instruction.jumpTargets = {branch->target};
            instruction.operands = {std::to_string(branch->target), std::to_string(branch->target)};
        }
    }
    for (auto& [bci, instruction] : byBci) {
        instruction.bci = bci;
        listing.lines.emplace_back().instruction = std::move(instruction);
    }
}

} // namespace jitlens
