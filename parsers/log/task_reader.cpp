#include "parsers/log/task_reader.h"

#include "model/base/input_error.h"
#include "parsers/input_limits.h"
#include "parsers/log/classification.h"

#include <fmt/format.h>

#include <utility>

namespace jitlens {
namespace {

bool isValidBci(int bci)
{
    return bci >= EntryBci && bci <= UINT16_MAX;
}

constexpr int NoBci = -2;

} // namespace

const DecisionChunk& TaskReader::read(pugi::xml_node task, Compilation& compilation, Symbols& symbols)
{
    m_symbols = &symbols;
    m_compilation = &compilation;
    m_definitions.startTask(symbols);
    m_writer.startTask(compilation.method, compilation.bytes);
    m_deferred.startTask();
    if (m_scopes.empty())
        m_scopes.push_back({CallSite(m_writer)});
    m_depth = 0;
    site().reset({});
    m_expectsRoot = true;
    m_holdsLateCalls = true;
    m_held.reset();
    m_notes = {};

    const bool isWithinLimit = walkTags(
        task,
        [&](pugi::xml_node tag, int depth) {
            enter(tag);
            return depth <= Limits::TagDepth;
        },
        [&](pugi::xml_node tag) {
            if (m_depth > 0 && XmlName(tag.name()) == "parse")
                --m_depth;
        });
    if (!isWithinLimit) {
        throw InputError(fmt::format("Compilation {} nests its tags more than {} deep, which no JVM does. The file is "
                                     "corrupt: record the log again.",
                                     compilation.compileId, Limits::TagDepth));
    }
    dropHeldVerdict();
    m_writer.finishTask(compilation.outcome == Outcome::Failed);
    return m_writer.decisions();
}

void TaskReader::enter(pugi::xml_node tag)
{
    const XmlName name(tag.name());
    if (name == "bc") {
        readInstruction(tag);
    } else if (name == "call") {
        readCall(tag);
    } else if (name == "method") {
        m_definitions.defineMethod(tag);
    } else if (name == "klass") {
        m_definitions.defineClass(tag);
    } else if (name == "type") {
        m_definitions.defineType(tag);
    } else if (name == "parse") {
        enterParse(tag);
    } else if (name == "inline_success") {
        readVerdict(tag, EventKind::InlineSuccess);
    } else if (name == "inline_fail") {
        readVerdict(tag, EventKind::InlineFail);
    } else if (name == "uncommon_trap") {
        readTrap(tag);
    } else if (name == "branch") {
        readBranch(tag);
    } else if (name == "predicted_call") {
        // An inexact one is a subtype check on a call that is already bound.
        if (integerOf(tag, "exact", 1) == 1)
            site().addTypeCheck(m_definitions.className(integerOf(tag, "klass")));
    } else if (name == "direct_call") {
        if (site().hasCalls())
            site().addDirectCall();
    } else if (name == "virtual_call") {
        if (hasCallSite())
            site().addVirtualCall();
    } else if (name == "intrinsic") {
        readIntrinsic(tag);
    } else if (name == "predicated_intrinsic") {
        site().expectPredicatedIntrinsic();
    } else if (name == "hot_throw") {
        readHotThrow(tag);
    } else if (name == "observe") {
        readObservation(tag);
    } else if (name == "dependency") {
        readDependency(tag);
    } else if (name == "assert_null") {
        m_notes.unloadedClass = m_definitions.className(integerOf(tag, "klass"));
    } else if (name == "inline_level_discount") {
        readDepthDiscount(tag);
    } else if (name == "late_inline") {
        readLateInline(tag);
    } else if (name == "eliminate_allocation") {
        readElimination(tag, EventKind::EliminatedAllocation);
    } else if (name == "eliminate_boxing") {
        readElimination(tag, EventKind::EliminatedBoxing);
    } else if (name == "eliminate_lock") {
        readElimination(tag, EventKind::EliminatedLock);
    } else if (name == "replace_string_concat") {
        readElimination(tag, EventKind::StringConcat);
    } else if (name == "phase_done") {
        readPhaseDone(tag);
    } else if (name == "code_cache") {
        m_compilation->freeCodeCache = integerOf(tag, "free_code_cache");
    } else if (name == "failure") {
        readFailure(tag);
    } else if (name == "task_done") {
        readTaskDone(tag);
    }
}

void TaskReader::enterParse(pugi::xml_node tag)
{
    const DefinedMethod method = m_definitions.method(integerOf(tag, "method"));
    FrameId frame = FrameId::None;
    if (m_depth == 0 && std::exchange(m_expectsRoot, false)) {
        m_writer.overruleAll(Overruled::Retry);
        m_writer.decisions().assumptions.clear();
        m_compilation->unplaced = 0;
        m_compilation->compiler = Attributes(tag).find("uses") ? Compiler::C2 : Compiler::C1;
        if (method.id == m_compilation->method)
            frame = FrameId::Root;
    } else if (method.id != MethodId::None && site().place().isKnown()) {
        frame = site().addParse(method);
    }
    if (++m_depth == m_scopes.size())
        m_scopes.push_back({CallSite(m_writer)});
    site().reset({frame, EntryBci});
    scope().hasInstruction = false;
}

void TaskReader::readInstruction(pugi::xml_node tag)
{
    // C2 can flush a <bc> that it had pending when a parse ended. Outside a parse it names no method.
    if (m_depth == 0)
        return;
    Attributes attributes(tag);
    const auto opcode = static_cast<std::uint8_t>(attributes.integer("code"));
    const int bci = attributes.integer("bci");
    const FrameId frame = bci >= 0 && isValidBci(bci) ? site().place().frame : FrameId::None;
    site().reset({frame, bci});
    m_notes.reasonThatHadFired = {};
    scope().hasInstruction = frame != FrameId::None;
    if (scope().hasInstruction) {
        m_writer.decisions().instructions.push_back({frame, static_cast<std::uint16_t>(bci), opcode});
    }
}

void TaskReader::readCall(pugi::xml_node tag)
{
    Attributes attributes(tag);
    CallSite::Call call{.callee = m_definitions.method(attributes.integer("method"))};
    if (const std::string_view instruction = attributes.text("instr"); !instruction.empty()) {
        call.isFromC1 = true;
        call.isVirtual = instruction == "invokevirtual" || instruction == "invokeinterface";
    } else {
        call.count = std::max(attributes.integer("count"), Unknown);
        call.isVirtual = attributes.integer("virtual") == 1;
        if (const int first = attributes.integer("receiver"); first != Unknown) {
            call.receivers = {
                {{m_definitions.className(first), attributes.integer("receiver_count", 0)},
                 {m_definitions.className(attributes.integer("receiver2")), attributes.integer("receiver2_count", 0)}}};
        }
    }

    if (m_depth == 0 && m_holdsLateCalls) {
        dropHeldVerdict();
        m_held = HeldVerdict{call, std::nullopt};
    } else if (call.callee.id == MethodId::None) {
        site().reset(site().place());
    } else if (site().place().isKnown()) {
        if (m_depth > 0 && scope().hasInstruction && !site().hasCalls()) {
            LoggedInstruction& instruction = m_writer.decisions().instructions.back();
            if (Place{instruction.frame, instruction.bci} == site().place())
                instruction.callee = call.callee.id;
        }
        site().addCall(call);
    }
}

void TaskReader::readVerdict(pugi::xml_node tag, EventKind kind)
{
    const auto reason = textOf(tag, "reason");
    if (kind == EventKind::InlineSuccess && reason == "intrinsic")
        kind = EventKind::Intrinsic;
    if (reason == "unloaded signature classes" && site().hasCalls()) {
        const DefinedMethod& callee = site().lastCallee();
        m_writer.decisions().assumptions.push_back({Assumption::Kind::NotLoaded, callee.unloadedClass, callee.id});
    }
    if (m_depth == 0 && m_held && !m_held->verdict)
        m_held->verdict = {kind, m_symbols->internName(reason)};
    else if (hasCallSite())
        site().addVerdict(kind, m_symbols->internName(reason), reason == "virtual call");
}

void TaskReader::readIntrinsic(pugi::xml_node tag)
{
    if (m_depth == 0 && m_expectsRoot) {
        // The compiled method is itself an intrinsic, and is never parsed.
        m_compilation->compiler = Compiler::C2;
        add({FrameId::Root, EntryBci}, EventKind::Intrinsic, intern(tag, "id"),
            CallDetail{.callee = m_compilation->method, .calleeBytes = m_compilation->bytes});
    } else if (hasCallSite()) {
        site().addIntrinsic(intern(tag, "id"));
    }
}

void TaskReader::readBranch(pugi::xml_node tag)
{
    Attributes attributes(tag);
    const auto count = [](int logged) { return static_cast<std::uint32_t>(std::max(logged, 0)); };
    add(scope().hasInstruction ? site().place() : Place{}, EventKind::Branch, {},
        BranchDetail{attributes.integer("target_bci"), count(attributes.integer("taken")),
                     count(attributes.integer("not_taken"))});
}

void TaskReader::readTrap(pugi::xml_node tag)
{
    Attributes attributes(tag);
    // A preview from flow analysis. The trap is logged again if the parser reaches it.
    if (attributes.find("method"))
        return;
    const std::string_view reason = attributes.text("reason");
    Place place{site().place().frame, attributes.integer("bci", NoBci)};
    if (m_depth == 0) {
        if (place != site().place())
            place = {};
    } else if (const Place call = callWithCheckedReceiver(reason); call.isKnown() && call.bci == place.bci) {
        place = call;
    }
    const TrapNotes notes = std::exchange(m_notes, {});
    add(place, EventKind::Trap, m_symbols->internName(reason),
        TrapDetail{.action = m_symbols->internName(attributes.text("action")),
                   .className = reason == "unloaded" ? m_definitions.className(attributes.integer("klass"))
                                                     : notes.unloadedClass,
                   .cutoff = notes.isActionChanged ? notes.reachedCutoff : Cutoff::None});
}

void TaskReader::readHotThrow(pugi::xml_node tag)
{
    const auto reason = textOf(tag, "reason");
    const Place call = callWithCheckedReceiver(reason);
    add(call.isKnown() ? call : site().place(), EventKind::HotThrow, m_symbols->internName(reason),
        ThrowDetail{integerOf(tag, "preallocated") == 1, std::exchange(m_notes.reasonThatHadFired, {}) == reason});
}

// Its attributes tell its meaning.
void TaskReader::readObservation(pugi::xml_node tag)
{
    Attributes attributes(tag);
    if (attributes.find("mdecompiles"))
        m_notes.reachedCutoff = Cutoff::PerMethod;
    else if (attributes.find("recompiles2"))
        m_notes.reachedCutoff = Cutoff::PerBytecode;
    else if (std::string_view(attributes.text("that")) == "trap_action_change")
        m_notes.isActionChanged = true;
    else if (attributes.find("trap") && !attributes.find("total") && !attributes.find("mcount"))
        m_notes.reasonThatHadFired = attributes.text("trap");
}

void TaskReader::readDependency(pugi::xml_node tag)
{
    Attributes attributes(tag);
    const std::string_view type = attributes.text("type");
    // One for each inlined method, in case an agent redefines it. The JVM does not log when those break.
    if (type == "evol_method")
        return;
    // Graal gives names in place of ids.
    const bool hasIds = isDigit(*attributes.text("ctxk"));
    Assumption assumption{kindOfDependency(type), hasIds ? m_definitions.className(attributes.integer("ctxk"))
                                                         : m_symbols->internClassName(attributes.text("ctxk"))};
    if (assumption.kind == Assumption::Kind::OneImplementation) {
        assumption.method = hasIds ? m_definitions.method(attributes.integer("x")).id
                                   : m_symbols->internMethodText(attributes.text("x"), 0);
    }
    m_writer.decisions().assumptions.push_back(assumption);
    site().addAssumption(assumption);
}

void TaskReader::readDepthDiscount(pugi::xml_node tag)
{
    const Place call = site().place();
    const DefinedMethod callee = m_definitions.method(integerOf(tag, "callee"));
    if (!call.isKnown() || !site().hasCalls() || callee.id == MethodId::None)
        return;
    const FrameId frame = m_writer.frameAt(call, callee);
    m_writer.decisions().frames[toIndex(frame)].isDiscounted = true;
}

// The receiver's null check is logged inside the callee, before its first instruction, but belongs to the call.
Place TaskReader::callWithCheckedReceiver(std::string_view reason)
{
    const bool isReceiverCheck = m_depth > 0 && !scope().hasInstruction && reason.ends_with("null_check");
    return isReceiverCheck ? m_scopes[m_depth - 1].site.place() : Place{};
}

void TaskReader::readLateInline(pugi::xml_node tag)
{
    const DefinedMethod callee = m_definitions.method(integerOf(tag, "method"));
    const Place place = callee.id == MethodId::None ? Place{} : placeOfStack(tag);
    m_holdsLateCalls = !tag.attribute("inline_id");
    if (!place.isKnown()) {
        site().reset({});
        return;
    }
    site().resume(place, callee, m_deferred.take(place, callee.id, m_writer.decisions().events));
    if (m_held && m_held->verdict && m_held->verdict->first == EventKind::InlineSuccess
        && m_held->call.callee.id != MethodId::None) {
        site().addCall(m_held->call);
        site().addVerdict(m_held->verdict->first, m_held->verdict->second, false);
        m_held.reset();
    }
    dropHeldVerdict();
}

void TaskReader::readElimination(pugi::xml_node tag, EventKind kind)
{
    if (kind == EventKind::EliminatedLock) {
        // An unlock has no site, and goes with its lock.
        if (textOf(tag, "class") != "unlock" && textOf(tag, "lock") != "0")
            add(placeOfStack(tag), kind, intern(tag, "kind"), {});
    } else if (kind == EventKind::StringConcat) {
        site().reset(placeOfStack(tag));
        m_holdsLateCalls = true;
        add(site().place(), kind, {}, ConcatDetail{integerOf(tag, "arguments", 0)});
    } else {
        add(placeOfStack(tag), kind, {}, AllocationDetail{m_definitions.className(integerOf(tag, "type"))});
    }
}

void TaskReader::readFailure(pugi::xml_node tag)
{
    m_compilation->failure = intern(tag, "reason");
    // C2 can leave its parses unclosed when it gives up, so a retry's root may lie inside them.
    if (m_depth == 0 || textOf(tag, "reason").starts_with("retry")) {
        m_depth = 0;
        site().reset({});
        m_expectsRoot = true;
        m_holdsLateCalls = true;
    }
}

void TaskReader::readPhaseDone(pugi::xml_node tag)
{
    Attributes attributes(tag);
    const auto phase = tag.parent();
    const auto milliseconds =
        static_cast<int>(std::clamp<Millis>(toMillis(attributes.text("stamp")) - stampOf(phase), 0, INT32_MAX));
    if (const int nodes = attributes.integer("nodes", 0);
        (milliseconds > 0 || nodes > 0) && XmlName(phase.name()) == "phase")
        m_writer.decisions().phases.push_back({intern(phase, "name"), milliseconds, nodes});
}

void TaskReader::readTaskDone(pugi::xml_node tag)
{
    Attributes attributes(tag);
    m_compilation->finished = toMillis(attributes.text("stamp"));
    m_compilation->outcome = attributes.integer("success") == 1 ? Outcome::Succeeded : Outcome::Failed;
    m_compilation->taskState = TaskState::Whole;
    if (m_compilation->outcome == Outcome::Succeeded) {
        m_compilation->failure = {};
        m_compilation->nativeBytes = attributes.integer("nmsize");
        m_compilation->inlinedBytes = attributes.integer("inlined_bytes", 0);
    }
}

bool TaskReader::hasCallSite()
{
    m_compilation->unplaced += site().hasCalls() ? 0 : 1;
    return site().hasCalls();
}

Place TaskReader::placeOfStack(pugi::xml_node tag)
{
    Place place;
    // The <jvms> list is innermost first.
    for (auto entry = tag.last_child(); entry; entry = entry.previous_sibling()) {
        if (XmlName(entry.name()) != "jvms")
            continue;
        const DefinedMethod method = m_definitions.method(integerOf(entry, "method"));
        const int bci = integerOf(entry, "bci", NoBci);
        if (method.id == MethodId::None || !isValidBci(bci) || (!place.isKnown() && method.id != m_compilation->method))
            return {};
        place = {place.isKnown() ? m_writer.frameAt(place, method) : FrameId::Root, bci};
    }
    return place;
}

void TaskReader::add(Place place, EventKind kind, StringId reason, const decltype(Event::detail)& detail)
{
    if (place.isKnown() && isValidBci(place.bci))
        m_writer.add(place, kind, reason, detail);
    else
        ++m_compilation->unplaced;
}

StringId TaskReader::intern(pugi::xml_node tag, const char* attribute)
{
    return m_symbols->internName(tag.attribute(attribute).value());
}

void TaskReader::dropHeldVerdict()
{
    m_compilation->unplaced += m_held && m_held->verdict ? 1 : 0;
    m_held.reset();
}

} // namespace jitlens
