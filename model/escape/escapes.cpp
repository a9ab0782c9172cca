#include "model/escape/escapes.h"

#include "model/analysis/refusal.h"
#include "model/base/npos.h"

#include <fmt/format.h>

#include <utility>

namespace jitlens {
namespace {

constexpr auto ForeignObject = OperationId::None;
constexpr std::string_view AnyElement = "[]";
// Stands for the place in a sentence.
constexpr std::string_view PlaceMark = "\n";

std::string fieldOf(const DataFlow& flow, const Operation& access)
{
    if (access.kind == Operation::Kind::LoadField || access.kind == Operation::Kind::StoreField)
        return access.name;
    const auto index = flow[access.inputs[1]].constant;
    return index ? fmt::format("[{}]", *index) : std::string(AnyElement);
}

std::string withPlaceMark(std::string_view text)
{
    return fmt::format("{} at {}", text, PlaceMark);
}

std::string briefClassOf(const Operation& allocation)
{
    if (isLambdaClass(allocation.name))
        return "a lambda";
    return allocation.name.empty() ? "an object" : "the " + std::string(withoutPackage(allocation.name));
}

bool isCopyOfArray(const InlinedCode& code, const Operation& intrinsic)
{
    const auto id = code.log().text(intrinsic.event->reason);
    const Instruction* call = code.instructionAt(intrinsic.site);
    return id.starts_with("_copyOf") || (id == "_clone" && call->callee->holder.find('[') != npos);
}

} // namespace

Escapes::Escapes(const DataFlow& flow, const std::function<bool(const Operation& allocation)>& survives)
    : m_flow(flow)
    , m_code(flow.code())
    , m_survives(survives)
    , m_objects(flow.operations().size())
{
    for (bool hasChanged = true; std::exchange(hasChanged, false);) {
        for (const Operation& each : flow.operations())
            hasChanged |= each.isLive && propagate(each);
    }
    for (const Operation& each : flow.operations()) {
        if (each.isLive)
            noteUses(each);
    }
}

// Gives whether anything was added.
bool Escapes::propagate(const Operation& operation)
{
    using enum Operation::Kind;
    bool hasChanged = false;
    const auto addAll = [&](Objects& to, const Objects& from) {
        for (const OperationId each : &to == &from ? Objects() : from)
            hasChanged |= to.insert(each).second;
    };
    Objects& own = m_objects[toIndex(m_flow.idOf(operation))];
    if (operation.kind == Allocation) {
        addAll(own, {m_flow.idOf(operation)});
    } else if (operation.kind == Phi) {
        for (const OperationId input : operation.inputs)
            addAll(own, objectsOf(input));
    } else if (operation.kind == StoreField || operation.kind == StoreElement) {
        for (const OperationId holder : objectsOf(operation.inputs[0])) {
            if (holder != ForeignObject)
                addAll(m_fields[holder][fieldOf(m_flow, operation)], objectsOf(operation.inputs.back()));
        }
    } else if (operation.kind == LoadField || operation.kind == LoadElement) {
        const auto wanted = fieldOf(m_flow, operation);
        for (const OperationId holder : Objects(objectsOf(operation.inputs[0]))) {
            if (holder == ForeignObject)
                addAll(own, {ForeignObject});
            for (const auto& [field, objects] : m_fields[holder]) {
                if (field == wanted || field == AnyElement || wanted == AnyElement)
                    addAll(own, objects);
            }
        }
    } else {
        addAll(own, {ForeignObject});
    }
    return hasChanged;
}

void Escapes::note(OperationId value, Escape::Kind kind, const Operation& at, const std::string& what)
{
    for (const OperationId object : objectsOf(value)) {
        if (object != ForeignObject)
            m_uses[object].push_back({kind, &at, what});
    }
}

void Escapes::noteUses(const Operation& operation)
{
    using enum Operation::Kind;
    const bool isElement = operation.kind == LoadElement || operation.kind == StoreElement;
    if (isElement && !m_flow[operation.inputs[1]].constant)
        note(operation.inputs[0], Escape::Kind::VariableIndex, operation, withPlaceMark("indexed by a variable"));
    switch (operation.kind) {
    case Throw:
        return note(operation.inputs[0], Escape::Kind::Thrown, operation, withPlaceMark("thrown"));
    case Return:
        if (!operation.inputs.empty()) {
            note(operation.inputs[0], Escape::Kind::Returned, operation,
                 fmt::format("returned from {}, which is not inlined into a caller here",
                             m_code.methodOf(FrameId::Root).brief()));
        }
        return;
    case StoreStatic:
        return note(operation.inputs[0], Escape::Kind::Stored, operation,
                    withPlaceMark("stored in the static field " + operation.name));
    case StoreField:
    case StoreElement:
        return noteStore(operation);
    case Call:
    case Intrinsic:
    case UnseenCallee:
        return noteCall(operation);
    case Allocation:
        return noteLength(operation);
    case Phi:
    case LoadField:
    case LoadElement:
        return noteMerge(operation);
    default:
        return;
    }
}

void Escapes::noteStore(const Operation& store)
{
    const bool isField = store.kind == Operation::Kind::StoreField;
    for (const OperationId holder : objectsOf(store.inputs[0])) {
        if (holder == ForeignObject) {
            note(store.inputs.back(), Escape::Kind::Stored, store,
                 withPlaceMark(isField ? "stored in the field " + store.name : "stored in an array"));
        } else if (m_survives(m_flow[holder]) && objectsOf(store.inputs.back()) != Objects{holder}) {
            const auto what = withPlaceMark("stored in " + briefClassOf(m_flow[holder]));
            note(store.inputs.back(), Escape::Kind::Stored, store, what + ", which is not eliminated either");
        }
    }
}

void Escapes::noteCall(const Operation& call)
{
    const JitLog& log = m_code.log();
    std::string what;
    if (call.kind != Operation::Kind::UnseenCallee) {
        const auto callee = log.name(call.event->call()->callee).brief();
        if (call.kind == Operation::Kind::Intrinsic)
            what = withPlaceMark("passed to the intrinsic " + callee);
        else if (call.event->kind == EventKind::VirtualCall)
            what = withPlaceMark(fmt::format("passed to {}, a virtual call", callee));
        else
            what = fmt::format("passed to {}, which was not inlined", callee);
        if (call.event->kind == EventKind::InlineFail)
            what += ": " + refusalText(log, {&m_code.compilation(), call.event});
    }
    // What an object holds goes along with it.
    Objects seen;
    std::vector<OperationId> pending;
    for (const OperationId argument : call.inputs)
        pending.insert(pending.end(), objectsOf(argument).begin(), objectsOf(argument).end());
    while (!pending.empty()) {
        const OperationId object = pending.back();
        pending.pop_back();
        if (object == ForeignObject || !seen.insert(object).second)
            continue;
        if (call.kind != Operation::Kind::UnseenCallee) {
            m_uses[object].push_back({Escape::Kind::Passed, &call, what});
            continue;
        }
        m_lostIn.try_emplace(object, call.name);
        for (const auto& [field, objects] : m_fields[object])
            pending.insert(pending.end(), objects.begin(), objects.end());
    }
}

void Escapes::noteLength(const Operation& allocation)
{
    constexpr double defaultLimit = 64;
    const OperationId id = m_flow.idOf(allocation);
    if (allocation.event && isCopyOfArray(m_code, allocation))
        note(id, Escape::Kind::ArrayLength, allocation, "it is a copy, whose length is not a small constant");
    if (allocation.inputs.size() != 1)
        return;
    const Operation& length = m_flow[allocation.inputs[0]];
    const double limit = m_code.log().vm().numericFlag("EliminateAllocationArraySizeLimit").value_or(defaultLimit);
    // A static field may be final, and then C2 knows its value.
    if (!length.constant && length.kind != Operation::Kind::LoadStatic) {
        note(id, Escape::Kind::ArrayLength, allocation, "its length is not a constant");
    } else if (static_cast<double>(length.constant.value_or(0)) > limit) {
        note(id, Escape::Kind::ArrayLength, allocation,
             fmt::format("it has {} elements, and C2 removes arrays of up to {}", *length.constant, limit));
    }
}

void Escapes::noteMerge(const Operation& merge)
{
    const OperationId id = m_flow.idOf(merge);
    if (objectsOf(id).size() < 2)
        return;
    const bool isAtLoopHead = std::ranges::any_of(merge.bcis, [&](int from) { return from >= merge.site.bci; });
    std::string_view what = "held in a variable that can also hold another value";
    if (merge.kind != Operation::Kind::Phi)
        what = "one of several objects that a field or an element can hold";
    else if (isAtLoopHead)
        what = "carried in a variable from one iteration to the next";
    note(id, Escape::Kind::Merged, merge, withPlaceMark(what));
}

std::vector<Escape> Escapes::of(const Operation& allocation) const
{
    const auto found = m_uses.find(m_flow.idOf(allocation));
    auto uses = found == m_uses.end() ? std::vector<Use>() : found->second;
    // An intrinsic may well leave its arguments alone, and a way that never ran may have been folded.
    const auto isDoubtful = [](const Use& use) { return use.at->kind == Operation::Kind::Intrinsic || use.at->isCold; };
    std::ranges::stable_sort(uses, {}, [&](const Use& use) { return std::pair(isDoubtful(use), use.kind); });

    std::vector<Escape> escapes;
    for (Use& use : uses) {
        if (std::ranges::count(escapes, use.at->site, &Escape::site) > 0)
            continue;
        if (const auto mark = use.what.find(PlaceMark); mark != npos)
            use.what.replace(mark, PlaceMark.size(), m_code.placeText(use.at->site, allocation.site.frame));
        const Event* call = use.at->kind == Operation::Kind::Call ? use.at->event : nullptr;
        escapes.push_back({use.kind, use.at->site, std::move(use.what), call});
    }
    if (escapes.empty() && allocation.inputs.size() == 1
        && m_flow[allocation.inputs[0]].kind == Operation::Kind::LoadStatic) {
        escapes.push_back({Escape::Kind::ArrayLength, allocation.site,
                           fmt::format("its length, {}, is not a small constant", m_flow[allocation.inputs[0]].name)});
    }
    if (escapes.empty() && isCachedBoxing(m_code.instructionAt(allocation.site)))
        escapes.push_back(
            {Escape::Kind::Merged, allocation.site, "merged with the cached boxes that valueOf can return"});
    return escapes;
}

std::string Escapes::lostIn(const Operation& allocation) const
{
    const auto found = m_lostIn.find(m_flow.idOf(allocation));
    return found == m_lostIn.end() ? "" : found->second;
}

} // namespace jitlens
