#include "parsers/jits/printed_tree.h"

#include "model/bytecode/opcodes.h"
#include "parsers/input_limits.h"

#include <ranges>

namespace jitlens {
namespace {

// HotSpot links such a call to one of its own adapters. Only the last of those can lead to any method.
Fit fitOfLinkedCall(const MethodName& named, std::string_view calleeHolder)
{
    if (named.holder == "java.lang.invoke.MethodHandle" && named.name.starts_with("linkTo"))
        return Fit::Linked;
    return calleeHolder.starts_with("java.lang.invoke.") ? Fit::Named : Fit::No;
}

} // namespace

bool PrintedFrame::mayHaveCalls() const
{
    return bodies.empty() || std::ranges::any_of(bodies, [](const MethodBody* each) {
               return std::ranges::any_of(each->instructions,
                                          [](const Instruction& one) { return one.callee.has_value(); });
           });
}

Fit PrintedFrame::fit(const PrintedStep& verdict, const LogEditor& editor, MethodBodies& classes) const
{
    constexpr int shortestCall = 3;
    if (bodies.empty())
        return bytes == 0 || verdict.bci + shortestCall <= bytes ? Fit::Unchecked : Fit::No;
    const auto holder = editor.text(verdict.holder);
    const auto name = editor.text(verdict.name);
    // The class file is of another version, or the line is pieced together from two.
    const Bodies& callees = classes.overloads(std::string(holder), std::string(name));
    const bool hasOtherSize =
        verdict.number != 0 && !callees.empty() && std::ranges::count(callees, verdict.number, &MethodBody::bytes) == 0;
    Fit best = Fit::No;
    for (const MethodBody* body : bodies) {
        const Fit fit = fitOfCall(*body, verdict.bci, holder, name);
        if (fit == Fit::Named && classes.mayBeTarget(std::string(holder), *body->at(verdict.bci)->callee))
            best = std::max(best, hasOtherSize ? Fit::Unchecked : Fit::Named);
        else if (fit == Fit::Linked)
            best = std::max(best, fitOfLinkedCall(*body->at(verdict.bci)->callee, holder));
    }
    return best;
}

PrintedTree::PrintedTree(CompilationId id, Bodies bodies, LogEditor& editor, MethodBodies& classes)
    : m_id(id)
    , m_editor(&editor)
    , m_classes(&classes)
    , m_tree(editor.compilation(id).method, editor.compilation(id).bytes, InlineTree::SecondVerdict::Overrules)
    , m_levels{{{{FrameId::Root, editor.compilation(id).bytes, std::move(bodies)}}}}
{
}

bool PrintedTree::isAtLastCall(const PrintedStep& verdict) const
{
    return verdict.depth == m_lastDepth && verdict.bci == m_lastBci;
}

void PrintedTree::noteIfDelayable(const PrintedStep& verdict)
{
    const auto holder = m_editor->text(verdict.holder);
    m_mayHaveDelayed = m_mayHaveDelayed || holder == "java.lang.StringBuilder" || holder == "java.lang.StringBuffer"
                       || m_editor->text(verdict.name) == "valueOf";
    if (verdict.verdict == EventKind::InlineFail)
        m_refusedCalls.emplace(verdict.depth, verdict.bci);
}

// -Xlog prints the lines of a call that C2 inlines late after all others, and does not repeat its callers.
bool PrintedTree::mayBeOfEarlierCall(const PrintedStep& verdict) const
{
    if (!verdict.isFromXlog || verdict.depth == 0 || isAtLastCall(verdict))
        return false;
    return (m_mayHaveDelayed && isJdkClass(m_editor->text(verdict.holder)))
           || (verdict.verdict != EventKind::InlineFail && m_refusedCalls.contains({verdict.depth, verdict.bci}));
}

std::vector<PrintedFrame*> PrintedTree::framesFor(const PrintedStep& verdict, bool ownsLineBefore)
{
    // C2 parses the head of a loop twice.
    const bool mayRepeat = m_editor->compilation(m_id).compiler == Compiler::C2;
    std::vector<PrintedFrame*> fitting;
    if (verdict.depth < 0 || verdict.depth >= std::min<std::int64_t>(std::ssize(m_levels), Limits::TagDepth))
        return fitting;
    for (PrintedFrame& frame : m_levels[verdict.depth].frames) {
        const bool isRepeat = frame.id != FrameId::None && m_judged.contains({frame.id, verdict.bci});
        if ((frame.bodies.empty() || isRepeat) && mayBeOfEarlierCall(verdict))
            continue;
        if ((mayRepeat || !isRepeat || (ownsLineBefore && isAtLastCall(verdict)))
            && frame.fit(verdict, *m_editor, *m_classes) != Fit::No)
            fitting.push_back(&frame);
    }
    return fitting;
}

// The call's own instruction has the descriptor. Otherwise the size may tell which overload it is.
MethodName PrintedTree::calleeOf(const PrintedStep& verdict, const PrintedFrame* caller)
{
    MethodName callee{std::string(m_editor->text(verdict.holder)), std::string(m_editor->text(verdict.name)),
                      sizeAsDescriptor(verdict.number)};
    std::set<std::string> descriptors;
    for (const MethodBody* body : caller ? caller->bodies : Bodies()) {
        if (fitOfCall(*body, verdict.bci, callee.holder, callee.name) == Fit::Named)
            descriptors.insert(body->at(verdict.bci)->callee->descriptor);
    }
    if (descriptors.size() != 1) {
        descriptors.clear();
        for (const MethodBody* body : m_classes->matching(callee, verdict.number))
            descriptors.insert(body->method.descriptor);
    }
    if (descriptors.size() == 1)
        callee.descriptor = *descriptors.begin();
    return callee;
}

void PrintedTree::descend(const PrintedStep& verdict, const MethodName& callee, FrameId inlined)
{
    // More than real calls have, so that no input makes a level long.
    constexpr std::size_t mostCallees = 8;
    if (!isAtLastCall(verdict)) {
        m_levels.resize(verdict.depth + 1);
        m_levels.push_back({});
        m_lastEvents.clear();
        m_receivers.clear();
    }
    m_lastDepth = verdict.depth;
    m_lastBci = verdict.bci;
    auto& frames = m_levels.back().frames;
    const bool isKnown = inlined != FrameId::None && std::ranges::count(frames, inlined, &PrintedFrame::id) > 0;
    if (verdict.verdict.value_or(EventKind::InlineSuccess) == EventKind::InlineSuccess && !isKnown
        && frames.size() < mostCallees)
        frames.push_back({inlined, verdict.number, m_classes->matching(callee, verdict.number)});
}

void PrintedTree::place(const PrintedStep& verdict, PrintedFrame& frame)
{
    // This call can settle which overload the frame is.
    std::erase_if(frame.bodies, [&](const MethodBody* body) {
        return fitOfCall(*body, verdict.bci, m_editor->text(verdict.holder), m_editor->text(verdict.name)) == Fit::No;
    });
    const MethodName callee = calleeOf(verdict, &frame);
    const bool isC1s = m_editor->compilation(m_id).compiler == Compiler::C1;
    const Instruction* invoke = frame.bodies.empty() ? nullptr : frame.bodies.front()->at(verdict.bci);
    const bool mayBeVirtual =
        !invoke || (invoke->opcode != Opcode::InvokeStatic && invoke->opcode != Opcode::InvokeSpecial);
    const Event event{.frame = frame.id,
                      .bci = verdict.bci,
                      .reason = verdict.words,
                      .kind = verdict.verdict.value_or(EventKind::InlineFail),
                      .detail = CallDetail{.callee = m_editor->intern(callee, verdict.number),
                                           .calleeBytes = static_cast<std::uint16_t>(verdict.number),
                                           .mayBeOverridden = isC1s && mayBeVirtual
                                                              && verdict.verdict == EventKind::InlineFail
                                                              && !m_classes->isFinal(callee)}};
    if (m_judged.insert({frame.id, verdict.bci}).second && frame.bodies.empty())
        noteInstruction(m_tree, event);
    const std::size_t index = m_tree.addCall(event);
    descend(verdict, callee, m_tree.inlinedBy(index));

    auto& events = m_tree.decisions().events;
    // C2 has come back to a call whose target it did not know at first.
    for (const std::size_t earlier : m_lastEvents) {
        const auto words = m_editor->text(events[earlier].reason);
        if (earlier != index && events[earlier].frame == event.frame
            && (words == "virtual call" || words.ends_with(" not constant")))
            events[earlier].overruled = Overruled::LateInlining;
    }
    if (std::ranges::count(m_lastEvents, index) == 0 && m_lastEvents.size() < Limits::TagDepth)
        m_lastEvents.push_back(index);
}

void PrintedTree::doubt(const PrintedStep& verdict)
{
    m_isWhole = false;
    if (verdict.depth >= 0 && verdict.depth < std::ssize(m_levels))
        descend(verdict, calleeOf(verdict, nullptr), FrameId::None);
    m_lastEvents.clear();
}

void PrintedTree::doubtFramesBelow(int depth)
{
    for (std::size_t level = std::max(depth, 0) + 1; level < m_levels.size(); ++level) {
        for (PrintedFrame& frame : m_levels[level].frames)
            frame.id = FrameId::None;
    }
}

void PrintedTree::doubtUncheckedFrames(int fromDepth)
{
    for (Level& level : m_levels | std::views::drop(fromDepth)) {
        for (PrintedFrame& frame : level.frames)
            frame.id = frame.bodies.empty() ? FrameId::None : frame.id;
    }
}

void PrintedTree::addReceiver(const PrintedStep& receiver)
{
    DecisionChunk& tree = m_tree.decisions();
    std::vector<CallDetail*> guarded;
    for (const std::size_t index : m_lastEvents) {
        if (Event& event = tree.events[index]; event.isFinal() && m_editor->text(event.reason) != "virtual call")
            guarded.push_back(&std::get<CallDetail>(event.detail));
    }
    if (m_receivers.size() == 2 || guarded.empty() || guarded.size() > 2
        || std::ranges::count(m_receivers, receiver.holder, &Receiver::className) > 0)
        return;
    // C2 judges the commoner receiver's method first, and prints that receiver last.
    m_receivers.insert(m_receivers.begin(), {receiver.holder, receiver.number});
    ReceiverProfile profile{.calls = receiver.siteCount};
    std::ranges::copy(m_receivers, profile.receivers.begin());
    for (std::size_t i = 0; i < guarded.size(); ++i) {
        const auto own =
            std::ranges::find(m_receivers, m_editor->method(guarded[i]->callee).holder, &Receiver::className);
        if (own == m_receivers.end() && guarded.size() > m_receivers.size())
            continue;
        profile.guard = own == m_receivers.end() ? m_receivers[i].className : own->className;
        guarded[i]->profile = toId<ProfileId>(tree.profiles.size());
        tree.profiles.push_back(profile);
    }
}

void PrintedTree::finish() &&
{
    Compilation& compilation = m_editor->compilation(m_id);
    if (root().bodies.size() == 1) {
        compilation.method = m_editor->intern(root().bodies.front()->method, compilation.bytes);
        m_tree.decisions().frames.front().method = compilation.method;
    }
    // The JVM can be asked to print the inlining of only some methods.
    compilation.hasWholeTree = m_isWhole && (!m_judged.empty() || !root().mayHaveCalls());
    m_editor->setTree(m_id, std::move(m_tree));
}

} // namespace jitlens
