#include "model/compare/site_map.h"

#include <algorithm>

namespace jitlens {
namespace {

// Sites at which something is decided count for more than the loads and stores between them.
constexpr int SiteWeight = 10;

using Items = std::map<int, AlignedItem>; // by bci

AlignedItem callItem(int opcode, const MethodName& callee, bool isAsDeclared)
{
    const bool isBound = isAsDeclared || opcode == Opcode::InvokeStatic || callee.name == "<init>";
    const bool hasLastingClass = isBound && !isGeneratedClass(callee.holder);
    return {withoutLambdaNumber((hasLastingClass ? callee.holder : "") + "::" + callee.name), SiteWeight,
            callee.descriptor};
}

Items loggedItems(const JitLog& log, MethodId method)
{
    Items items;
    std::optional<CompilationId> previous;
    for (const FrameRef copy : log.framesOf(method)) {
        if (previous == copy.compilation)
            continue;
        previous = copy.compilation;
        const Decisions& decisions = log.compilation(copy.compilation).decisions;
        for (const LoggedInstruction& each : decisions.instructions) {
            const bool isCall = each.callee != MethodId::None;
            if (decisions.frames[toIndex(each.frame)].method != method || isInvoke(each.opcode) != isCall
                || items.contains(each.bci))
                continue;
            items[each.bci] =
                isCall ? callItem(each.opcode, log.name(each.callee), false) : AlignedItem{std::to_string(each.opcode)};
        }
    }
    return items;
}

// Without what an edit elsewhere changes: jump targets, slots and positions in the constant pool.
AlignedItem itemOf(const Instruction& instruction)
{
    if (instruction.callee)
        return callItem(instruction.opcode, *instruction.callee, true);
    const OpcodeInfo& info = *opcodeInfo(instruction.opcode);
    const std::string family(info.mnemonic.substr(0, info.mnemonic.find('_')));
    switch (info.operands) {
    case Operands::Local:
    case Operands::ImpliedLocal:
    case Operands::Increment:
    case Operands::Jump:
    case Operands::WideJump:
        return {family};
    case Operands::NarrowConstant:
    case Operands::Constant:
        return {family + instruction.operands.exact};
    default:
        return {std::string(info.mnemonic) + (instruction.jumpTargets.empty() ? instruction.operands.exact : ""),
                instruction.allocates() ? SiteWeight : 1};
    }
}

Items itemsOf(const MethodCode& code)
{
    Items items;
    for (const Instruction& instruction : code.instructions)
        items[instruction.bci] = itemOf(instruction);
    return items;
}

bool contradict(const Both<Items>& items)
{
    return std::ranges::any_of(items[Old], [&](const auto& each) {
        const auto other = items[New].find(each.first);
        return other != items[New].end() && other->second != each.second;
    });
}

// Either a call has moved, or each run reached another call to one method.
bool haveCallAtOtherBcis(const Both<Items>& items)
{
    std::set<std::string_view> onlyOld;
    for (const auto& [bci, item] : items[Old]) {
        if (item.weight == SiteWeight && !items[New].contains(bci))
            onlyOld.insert(item.text);
    }
    return std::ranges::any_of(items[New], [&](const auto& each) {
        return !items[Old].contains(each.first) && onlyOld.contains(each.second.text);
    });
}

std::vector<Both<int>> alignedBcis(const Both<Items>& items)
{
    Both<std::vector<AlignedItem>> sequences;
    Both<std::vector<int>> bcis;
    for (const int side : {Old, New}) {
        for (const auto& [bci, item] : items[side]) {
            bcis[side].push_back(bci);
            sequences[side].push_back(item);
        }
    }
    auto pairs = align(sequences);
    for (auto& pair : pairs)
        pair = {bcis[Old][pair[Old]], bcis[New][pair[New]]};
    return pairs;
}

// An edit elsewhere in the class renumbers its constants and its lambdas.
bool isSameInstruction(const Instruction& left, const Instruction& right)
{
    return left.opcode == right.opcode && left.jumpTargets == right.jumpTargets
           && (left.operands.exact == right.operands.exact
               || withoutLambdaNumber(left.operands.exact) == withoutLambdaNumber(right.operands.exact));
}

} // namespace

bool hasOtherBytecode(const Both<RunDecisions*>& runs, Both<MethodId> methods)
{
    const JitLog& after = runs[New]->log();
    const auto holder = after.text(after.method(methods[New]).holder);
    const Both<int> bytes{runs[Old]->log().method(methods[Old]).bytes, after.method(methods[New]).bytes};
    if (isJdkClass(holder) || isGeneratedClass(holder) || bytes[Old] <= 0 || bytes[New] <= 0)
        return false;
    if (bytes[Old] != bytes[New])
        return true;
    const MethodCode* oldCode = runs[Old]->probes().code(methods[Old]);
    const MethodCode* newCode = oldCode ? runs[New]->probes().code(methods[New]) : nullptr;
    return oldCode && newCode && !std::ranges::equal(oldCode->instructions, newCode->instructions, isSameInstruction);
}

SiteMap::SiteMap(const Both<RunDecisions*>& runs, Both<MethodId> methods)
{
    const JitLog& before = runs[Old]->log();
    const JitLog& after = runs[New]->log();
    const bool isSameSize = before.method(methods[Old]).bytes == after.method(methods[New]).bytes;
    if (&before == &after && methods[Old] == methods[New])
        return;
    const auto holder = after.text(after.method(methods[New]).holder);
    if (isSameSize && before.vm().javaVersion == after.vm().javaVersion && isJdkClass(holder)
        && !isGeneratedClass(holder))
        return;

    const Both<Items> logged{loggedItems(before, methods[Old]), loggedItems(after, methods[New])};
    m_hasOtherBytecode = hasOtherBytecode(runs, methods);
    const bool seemsSame = isSameSize && !m_hasOtherBytecode && !contradict(logged);
    if (seemsSame && !haveCallAtOtherBcis(logged))
        return;
    const MethodCode* oldCode = runs[Old]->probes().code(methods[Old]);
    const MethodCode* newCode = runs[New]->probes().code(methods[New]);
    m_isFromClassFiles = oldCode && newCode;
    m_isSameCode = seemsSame && !m_isFromClassFiles;
    if (!m_isSameCode)
        m_bcis = alignedBcis(m_isFromClassFiles ? Both<Items>{itemsOf(*oldCode), itemsOf(*newCode)} : logged);
}

std::optional<int> SiteMap::counterpart(int side, int bci) const
{
    if (m_isSameCode || bci == EntryBci)
        return bci;
    const auto found = std::ranges::partition_point(m_bcis, [&](Both<int> each) { return each[side] < bci; });
    return found != m_bcis.end() && (*found)[side] == bci ? std::optional((*found)[opposite(side)]) : std::nullopt;
}

bool SiteMap::mayBeSame(int side, int bci, int otherBci) const
{
    if (const auto exact = counterpart(side, bci))
        return *exact == otherBci;
    const auto next = std::ranges::partition_point(m_bcis, [&](Both<int> each) { return each[side] < bci; });
    return (next == m_bcis.begin() || (*std::prev(next))[opposite(side)] < otherBci)
           && (next == m_bcis.end() || otherBci < (*next)[opposite(side)]);
}

bool SiteMap::isEdited() const
{
    return (m_hasOtherBytecode && m_isFromClassFiles)
           || std::ranges::any_of(m_bcis, [](Both<int> each) { return each[Old] != each[New]; });
}

} // namespace jitlens
