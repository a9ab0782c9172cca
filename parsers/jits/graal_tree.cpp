#include "parsers/jits/graal_tree.h"

#include "model/analysis/reasons.h"
#include "model/log/synthetic_names.h"
#include "parsers/input_limits.h"

#include <ranges>

namespace jitlens {
namespace {

constexpr std::string_view Virtualisation = "AllocationVirtualization";

// Graal leaves out an empty list, or writes null.
const GraalJson& listIn(const GraalJson& object, const char* key)
{
    static const GraalJson none = GraalJson::array();
    const auto found = object.find(key);
    return found == object.end() || !found->is_array() ? none : *found;
}

bool isShownOptimisation(std::string_view event)
{
    return event == Virtualisation || loopTransformation(event);
}

} // namespace

GraalJson parseGraalRecord(std::string_view line)
{
    bool isTooDeep = false;
    GraalJson record = GraalJson::parse(line, [&](int depth, GraalJson::parse_event_t event, GraalJson& value) {
        isTooDeep = isTooDeep || depth > Limits::TagDepth;
        if (isTooDeep || event != GraalJson::parse_event_t::object_end)
            return !isTooDeep;
        const auto name = value.find("eventName");
        return name == value.end() || isShownOptimisation(name->get_ref<const std::string&>());
    });
    return isTooDeep ? GraalJson() : std::move(record);
}

GraalTree::GraalTree(CompilationId id, LogEditor& editor, MethodBodies& bodies, GraalNames& names)
    : m_id(id)
    , m_editor(&editor)
    , m_bodies(&bodies)
    , m_names(&names)
    , m_tree(editor.compilation(id).method, editor.compilation(id).bytes, InlineTree::SecondVerdict::IsOfAnotherCopy)
{
}

void GraalTree::read(const GraalJson& record)
{
    m_root = record.at("methodName");
    Caller root{FrameId::Root, {m_root}};
    readCalls(record.at("inliningTree"), root, nullptr);
    readOptimisations(record.at("optimizationTree"));
    for (const auto& [site, isGone] : m_virtualised) {
        if (isGone)
            addAllocation(site);
    }
    for (const auto& [loop, factor] : m_loops) {
        // Graal unrolls a loop fully by peeling it.
        if (loop.second == "LoopPeeling" && m_loops.contains({loop.first, "LoopFullUnroll"}))
            continue;
        m_tree.decisions().events.push_back({.frame = loop.first.frame,
                                             .bci = loop.first.bci,
                                             .reason = m_editor->intern(loop.second),
                                             .kind = EventKind::LoopTransformation,
                                             .detail = LoopDetail{factor}});
    }
}

void GraalTree::finish() &&
{
    Compilation& compilation = m_editor->compilation(m_id);
    compilation.unplaced = m_unplaced;
    compilation.hasWholeTree = m_isWhole;
    m_editor->setTree(m_id, std::move(m_tree));
}

const MethodBody* GraalTree::bodyOf(FrameId frame)
{
    const Frame& known = m_tree.decisions().frames[toIndex(frame)];
    const MethodName name = m_editor->name(known.method);
    const Bodies found = name.descriptor.ends_with(')') ? Bodies() : m_bodies->matching(name, known.bytes);
    return found.empty() ? nullptr : found.front();
}

void GraalTree::readCalls(const GraalJson& parent, Caller& caller, const GraalJson* receivers)
{
    for (const GraalJson& call : listIn(parent, "invokes"))
        readCall(call, caller, receivers);
}

void GraalTree::readCall(const GraalJson& call, Caller& caller, const GraalJson* receivers)
{
    const bool isInlined = call.value("inlined", false);
    const auto own = call.find("receiverTypeProfile");
    const GraalJson* ownReceivers = own != call.end() && own->is_object() ? &listIn(*own, "profiledTypes") : nullptr;
    // Its children are the targets that it was devirtualised to, and stand at the same instruction.
    if (!isInlined)
        readCalls(call, caller, ownReceivers ? ownReceivers : receivers);
    if ((!isInlined && !call.value("alive", false)) || !call.at("methodName").is_string())
        return;

    const std::string name = call.at("methodName");
    const MethodName parts = partsOfGraalName(name);
    const int bci = call.value("callsiteBci", EntryBci);
    const MethodBody* body = bodyOf(caller.frame);
    const Fit fit = body ? fitOfCall(*body, bci, parts.holder, parts.name) : Fit::Unchecked;
    if (bci < 0 || bci > UINT16_MAX || fit == Fit::No) {
        ++m_unplaced;
        m_isWhole = false;
        return;
    }
    const bool isVirtual = !isInlined && call.value("indirect", false);
    const GraalJson& reasons = listIn(call, "reason");
    const MethodId callee = m_names->resolve(parts, body ? body->at(bci) : nullptr);
    const GraalJson* profile = isVirtual && ownReceivers ? ownReceivers : receivers;
    const Event event{.frame = caller.frame,
                      .bci = bci,
                      .reason = m_editor->intern(reasons.empty() || isVirtual ? "" : reasons.back().get<std::string>()),
                      .kind = isInlined   ? EventKind::InlineSuccess
                              : isVirtual ? EventKind::VirtualCall
                                          : EventKind::InlineFail,
                      .detail =
                          CallDetail{.callee = callee,
                                     .profile = profile ? addProfile(*profile, isVirtual ? "" : name) : ProfileId::None,
                                     .calleeBytes = m_editor->method(callee).bytes}};
    if (!body)
        noteInstruction(m_tree, event);
    const FrameId inlined = m_tree.inlinedBy(m_tree.addCall(event));
    if (!isInlined)
        return;
    m_callees[{caller.frame, bci, name}] = inlined;
    if (std::ranges::count(caller.path, name) > 0)
        m_recursive.insert(name);
    caller.path.push_back(name);
    const FrameId outer = std::exchange(caller.frame, inlined);
    readCalls(call, caller, nullptr);
    caller.frame = outer;
    caller.path.pop_back();
}

ProfileId GraalTree::addProfile(const GraalJson& receivers, const std::string& target)
{
    if (receivers.empty())
        return ProfileId::None;
    ReceiverProfile profile{.calls = ReceiverProfile::WholeShare, .isInShares = true};
    std::size_t named = 0;
    int targets = 0;
    for (const GraalJson& each : receivers) {
        const double share = std::clamp(each.value("probability", 0.0), 0.0, 1.0);
        const Receiver receiver{m_editor->intern(partsOfGraalName(each.value("typeName", "") + ".()").holder),
                                static_cast<std::int32_t>(std::lround(share * ReceiverProfile::WholeShare))};
        const auto method = each.find("concreteMethodName");
        const bool isTarget = method != each.end() && *method == target;
        if (named < profile.receivers.size())
            profile.receivers[named++] = receiver;
        else if (isTarget)
            profile.receivers.back() = receiver;
        if (isTarget)
            profile.guard = ++targets == 1 ? receiver.className : StringId::Empty;
    }
    // Rounding must not leave room for other receivers.
    if (receivers.size() <= 2 && std::abs(profile.calls - profile.namedCalls()) <= 1)
        profile.calls = static_cast<std::int32_t>(profile.namedCalls());
    auto& profiles = m_tree.decisions().profiles;
    profiles.push_back(profile);
    return toId<ProfileId>(profiles.size() - 1);
}

std::optional<InlinedSite> GraalTree::siteOf(const GraalJson& position) const
{
    if (!position.is_object() || position.empty())
        return std::nullopt;
    InlinedSite site;
    for (const auto& [method, bci] : position.get_ref<const GraalJson::object_t&>() | std::views::reverse) {
        const auto callee = m_callees.find({site.frame, site.bci, method});
        const bool isRoot = site.frame == FrameId::None;
        if (m_recursive.contains(method) || (isRoot ? method != m_root : callee == m_callees.end()))
            return std::nullopt;
        site = {isRoot ? FrameId::Root : callee->second, bci.get<int>()};
    }
    return site.bci >= 0 && site.bci <= UINT16_MAX ? std::optional(site) : std::nullopt;
}

void GraalTree::readOptimisations(const GraalJson& phase)
{
    for (const GraalJson& each : listIn(phase, "optimizations")) {
        const auto event = each.value("eventName", "");
        if (event.empty()) {
            readOptimisations(each);
            continue;
        }
        const bool isMaterialised = event == Virtualisation && each.value("materializations", 1) > 0;
        const auto site = each.contains("position") ? siteOf(each["position"]) : std::nullopt;
        m_lacksPositions = m_lacksPositions.value_or(true) && !each.value("position", GraalJson()).is_object();
        if (!site) {
            m_unplaced += isMaterialised ? 0 : 1;
        } else if (event == Virtualisation) {
            m_virtualised.try_emplace(*site, true).first->second &= !isMaterialised;
        } else {
            int& factor = m_loops[{*site, event}];
            factor = std::max(factor, each.value("unrollFactor", 0));
        }
    }
}

void GraalTree::addAllocation(InlinedSite site)
{
    const MethodBody* body = bodyOf(site.frame);
    const Instruction* instruction = body ? body->at(site.bci) : nullptr;
    const bool isBox = instruction && instruction->callee && boxesOrUnboxesOnly(*instruction->callee);
    if (body && !isBox && !(instruction && instruction->allocates())) {
        ++m_unplaced;
        return;
    }
    const auto className = !instruction ? "" : isBox ? instruction->callee->holder : instruction->allocatedClass();
    m_tree.decisions().events.push_back({.frame = site.frame,
                                         .bci = site.bci,
                                         .kind = isBox ? EventKind::EliminatedBoxing : EventKind::EliminatedAllocation,
                                         .detail = AllocationDetail{m_editor->intern(className)}});
}

} // namespace jitlens
