#include "model/counts/run_counts.h"

#include "model/bytecode/class_hierarchy.h"
#include "model/bytecode/instruction.h"
#include "model/bytecode/listing.h"
#include "model/bytecode/opcodes.h"
#include "model/log/counting.h"

#include <set>

namespace jitlens {
namespace {

// HotSpot makes no counters for a getter, a setter, or a method that returns a constant.
bool isTrivial(const std::vector<Instruction>& code)
{
    const auto startsWith = [&](std::size_t index, std::string_view text) {
        return code[index].mnemonic().starts_with(text);
    };
    if (code.size() == 2)
        return code[0].opcode >= Opcode::AConstNull && code[0].opcode <= Opcode::Ldc2W;
    return (code.size() == 3 && startsWith(0, "aload_0") && startsWith(1, "getfield"))
           || (code.size() == 4 && startsWith(0, "aload_0") && startsWith(2, "putfield"));
}

MethodCounters untouchedCounters(const MethodName& name, const std::vector<Instruction>& code)
{
    MethodCounters counters{name};
    for (std::size_t i = 0; i < code.size(); ++i) {
        const Instruction& instruction = code[i];
        auto& sides = counters.instructions.emplace_back(CountedInstruction{instruction.bci, instruction.opcode}).sides;
        for (const int target : instruction.jumpTargets)
            sides.push_back({target});
        for (std::size_t side = 0; side < instruction.caseKeys.size(); ++side)
            sides[side].key = instruction.caseKeys[side];
        if (isSwitch(instruction.opcode))
            std::ranges::rotate(sides, sides.end() - 1);
        else if (isBranch(instruction.opcode) && i + 1 < code.size())
            sides.push_back({code[i + 1].bci});
        if (!std::ranges::all_of(sides, [&](const SideCounter& side) { return instructionAt(code, side.target); }))
            return {name};
    }
    return counters;
}

} // namespace

RunCounts::RunCounts(RunCounters counters, std::shared_ptr<const JitLog> log, std::shared_ptr<ClassSource> classes)
    : m_exits(std::move(counters.exits))
    , m_log(std::move(log))
    , m_classes(std::move(classes))
    , m_receiverRows(std::max(static_cast<int>(m_log->vm().numericFlag("TypeProfileWidth").value_or(2)), 1))
{
    for (MethodCounters& method : counters.methods) {
        if (const auto known = m_methods.find(method.name); known == m_methods.end())
            m_methods.emplace(MethodName(method.name), std::move(method));
        else if (!known->second.add(method))
            known->second.instructions.clear();
    }
    markCodeWithoutCounters();
    markCalleesThatOverflowed();
}

// The JVM counts a call before it finds that the callee's frame has no room, and then throws in the caller.
void RunCounts::markCalleesThatOverflowed()
{
    std::map<Member, std::int64_t> overflows;
    for (const auto& [name, counters] : m_methods) {
        const ExitsByBci* exits = exitsOf(name);
        if (!exits || exits->empty())
            continue;
        for (const CountedInstruction& each : counters.instructions) {
            if (const auto found = exits->find(each.bci);
                each.call && found != exits->end() && found->second.overflows > 0)
                overflows[{each.call->callee.name, each.call->callee.descriptor}] += found->second.overflows;
        }
    }
    for (auto& [name, counters] : m_methods) {
        if (const auto found = overflows.find({name.name, name.descriptor}); found != overflows.end())
            counters.doubtfulInvocations = found->second;
    }
}

bool RunCounts::ranOtherCode(const Listing& listing) const
{
    if (!listing.classFile || listing.classFile->isPartial)
        return false;
    const auto isSame = [](const Instruction& counted, const ListingLine& line) {
        return counted.opcode == line.instruction.opcode && counted.operands.exact == line.instruction.operands.exact;
    };
    bool hasOther = false;
    for (const ClassCandidate& candidate : m_classes->find(listing.method.holder)) {
        const bool isWhole = candidate.file && !candidate.file->isPartial;
        const ClassMethod* method =
            isWhole ? candidate.file->findMethod(listing.method.name, listing.method.descriptor) : nullptr;
        if (!method)
            continue;
        if (candidate.file == listing.classFile
            || std::ranges::equal(instructionsOrNone(*candidate.file, *method), listing.lines, isSame))
            return false;
        // Later candidates are only other files of that name, unless several did run.
        hasOther = true;
        if (!candidate.isOneOfSeveral)
            break;
    }
    return hasOther;
}

// Only tier 3 counts. A method gets other code if C1 fails on it, or if the user's flags differ from ours.
void RunCounts::markCodeWithoutCounters()
{
    constexpr int countingTier = 3;
    const auto mark = [&](MethodId method) {
        if (const auto found = m_methods.find(m_log->name(method)); found != m_methods.end())
            found->second.flaw = Inexact::NoCounters;
    };
    for (const Compilation& compilation : m_log->compilations()) {
        if (compilation.tier == countingTier || !compilation.hasNmethod)
            continue;
        mark(compilation.method);
        for (const Frame& frame : compilation.decisions.frames) {
            if (frame.inlined)
                mark(frame.method);
        }
    }
}

const ExitsByBci* RunCounts::exitsOf(const MethodName& method) const
{
    static const ExitsByBci none;
    if (!m_exits)
        return nullptr;
    const auto found = m_exits->find(method);
    return found == m_exits->end() ? &none : &found->second;
}

// The receiver is empty for a call that needs none to find its target.
std::optional<MethodName> RunCounts::targetOf(const MethodName& named, const std::string& receiver) const
{
    MethodName target{receiver.empty() ? named.holder : receiver, named.name, named.descriptor};
    if (target.holder.starts_with('['))
        target.holder = "java.lang.Object";
    if (m_methods.contains(target))
        return target;
    const auto holder = selectingClass(*m_classes, target);
    return holder ? std::optional(MethodName{*holder, named.name, named.descriptor}) : std::nullopt;
}

// A lower bound: reflection, method handles and native code call too.
std::int64_t RunCounts::callsTo(const MethodName& method) const
{
    const std::scoped_lock lock(m_mutex);
    if (m_callsByMember.empty()) {
        for (const auto& [name, counters] : m_methods) {
            for (const CountedInstruction& each : counters.instructions) {
                if (each.call && each.call->calls() > 0)
                    m_callsByMember[{each.call->callee.name, each.call->callee.descriptor}].push_back(each.call.get());
            }
        }
    }
    const Member member{method.name, method.descriptor};
    const auto [entry, isNew] = m_callsByHolder.try_emplace(member);
    auto& byHolder = entry->second;
    if (!isNew)
        return byHolder[method.holder];
    for (const CallCounter* call : m_callsByMember[member]) {
        const auto add = [&](const std::string& receiver, std::int64_t calls) {
            if (const auto target = targetOf(call->callee, receiver))
                byHolder[target->holder] += calls;
        };
        if (call->receivers.empty())
            add({}, call->withoutReceiver);
        for (const ReceiverCounter& receiver : call->receivers)
            add(receiver.className, receiver.count);
    }
    return byHolder[method.holder];
}

bool RunCounts::hasLostCounts() const
{
    std::call_once(m_checking, [this] {
        m_hasLostCounts = std::ranges::any_of(m_methods, [this](const auto& each) {
            return !each.second.instructions.empty()
                   && executionsOf(each.second, exitsOf(each.first)).flaw == Inexact::Disagreement;
        });
    });
    return m_hasLostCounts;
}

// A method with no counter but that of its entry can lose counts unseen. Its callers' counters are the check.
Executions RunCounts::checkedExecutionsOf(const MethodCounters& counters) const
{
    const ExitsByBci* exits = exitsOf(counters.name);
    Executions executions = executionsOf(counters, exits);
    // The JVM lets only one thread initialise a class.
    if (executions.isCrossChecked || counters.name.name == "<clinit>")
        return executions;
    const std::int64_t calls = callsTo(counters.name);
    if (calls > counters.invocations)
        return executionsOf(counters, exits, Inexact::Disagreement, calls);
    if (executions.flaw == Inexact::No && calls < counters.invocations && hasLostCounts())
        return executionsOf(counters, exits, Inexact::MayHaveRaced);
    return executions;
}

std::shared_ptr<const MethodCounts> RunCounts::countsWithoutCounters(const MethodName& method) const
{
    // Such a name means another class in each run.
    const ClassFile* file = isGeneratedClass(method.holder) ? nullptr : m_classes->likeliestFile(method.holder);
    // A hidden class runs under its file's name with an address.
    if (const auto next = m_methods.lower_bound({method.holder + '/'});
        next != m_methods.end() && next->first.holder.starts_with(method.holder + '/'))
        return nullptr;
    const ClassMethod* found = file ? file->findMethod(method.name, method.descriptor) : nullptr;
    if (!found || found->code.empty())
        return nullptr;
    const auto code = instructionsOrNone(*file, *found);
    if (code.empty())
        return nullptr;
    const MethodCounters counters = untouchedCounters(method, code);
    if (counters.instructions.empty())
        return nullptr;
    // The interpreter has code of its own for some of the JDK's methods.
    std::int64_t calls = isTrivial(code) || isJdkClass(method.holder) ? callsTo(method) : 0;
    // Whoever calls a trivial method, the JVM then queues it for C1.
    if (const auto logged = m_log->findMethod(method); logged && !m_log->compilationsOf(*logged).empty())
        calls = std::max<std::int64_t>(calls, 1);
    const Inexact flaw =
        calls > 0 || (isTrivial(code) && skipsTrivialMethods(m_log->vm())) ? Inexact::NoCounters : Inexact::No;
    static const ExitsByBci none;
    return std::make_shared<const MethodCounts>(
        executionsOf(counters, flaw == Inexact::No ? &none : exitsOf(method), flaw, calls).counts);
}

void RunCounts::addReceivers(const CallCounter& call, InstructionCounts& counts) const
{
    const Count& executions = counts.executions;
    const Inexact why = executions.isExact() ? Inexact::UnprofiledCalls : executions.why;
    // With rows to spare, these calls were not for want of room.
    const bool isFull = std::ssize(call.receivers) >= m_receiverRows;
    counts.otherReceivers = isFull ? call.withoutReceiver : 0;
    const std::int64_t profiled = call.calls() - call.withoutReceiver + counts.otherReceivers;
    for (const auto& [className, calls] : call.receivers) {
        const auto most = executions.isBounded() ? calls + executions.most - profiled : Count::Unbounded;
        counts.receivers.push_back(
            {className, m_log->plainClassName(className), {calls, most, most == calls ? Inexact::No : why}});
    }
    std::ranges::stable_sort(counts.receivers, std::greater(),
                             [](const CountedReceiver& each) { return each.count.least; });
}

std::shared_ptr<const MethodCounts> RunCounts::countsOf(const MethodName& method) const
{
    const auto found = m_methods.find(method);
    if (found == m_methods.end())
        return countsWithoutCounters(method);
    const MethodCounters& counters = found->second;
    if (counters.instructions.empty())
        return nullptr;
    auto counts = std::make_shared<MethodCounts>(checkedExecutionsOf(counters).counts);
    for (std::size_t i = 0; i < counters.instructions.size(); ++i) {
        if (const auto& call = counters.instructions[i].call)
            addReceivers(*call, counts->instructions[i]);
    }
    return counts;
}

std::vector<CountedCallee> RunCounts::calleesAt(const MethodName& caller, const InstructionCounts& call) const
{
    const auto method = m_methods.find(caller);
    if (method == m_methods.end() || call.executions.most == 0)
        return {};
    const auto& code = method->second.instructions;
    const auto instruction = std::ranges::lower_bound(code, call.bci, {}, &CountedInstruction::bci);
    if (instruction == code.end() || !instruction->call || instruction->call->callee.holder.empty())
        return {};
    const CallCounter& counter = *instruction->call;
    std::vector<CountedCallee> callees;
    const auto add = [&](const std::string& receiver, const Count& count) {
        const auto target = targetOf(counter.callee, receiver);
        if (!target)
            return;
        if (const auto known = std::ranges::find(callees, *target, &CountedCallee::method); known != callees.end())
            known->count += count;
        else
            callees.push_back({m_log->named(*target), count});
    };
    for (const CountedReceiver& receiver : call.receivers) {
        // The unnamed classes can share the method.
        Count count = receiver.count;
        count += {0, call.otherReceivers, call.otherReceivers > 0 ? Inexact::UnprofiledCalls : Inexact::No};
        add(receiver.className, count);
    }
    const bool isBound =
        call.opcode == Opcode::InvokeStatic || call.opcode == Opcode::InvokeSpecial || counter.calls() > 0;
    if (call.receivers.empty() && isBound) {
        // One that an exception ended may have failed before the callee began.
        const std::int64_t least = std::max(counter.calls(), call.completions.least);
        add({}, {least, call.executions.most,
                 least == call.executions.most ? Inexact::No : std::max(call.executions.why, Inexact::Exceptions)});
    }
    return callees;
}

std::vector<MethodName> RunCounts::methodsThatRan() const
{
    std::vector<MethodName> names;
    names.reserve(m_methods.size());
    for (const auto& [name, counters] : m_methods)
        names.push_back(name);
    return names;
}

std::vector<MethodName> RunCounts::methodsOf(const std::string& className) const
{
    std::set<MethodName> names;
    for (auto each = m_methods.lower_bound({className}); each != m_methods.end() && each->first.holder == className;
         ++each)
        names.insert(each->first);
    if (const ClassFile* file = isGeneratedClass(className) ? nullptr : m_classes->likeliestFile(className)) {
        for (const ClassMethod& method : file->methods) {
            if (!method.code.empty())
                names.insert({className, method.name, method.descriptor});
        }
    }
    return {names.begin(), names.end()};
}

std::vector<MethodName> RunCounts::methodsMatching(const MethodPattern& pattern) const
{
    std::set<MethodName> matching;
    const auto add = [&](const std::vector<MethodName>& methods) {
        for (const MethodName& method : methods) {
            if (pattern.matches(m_log->named(method)))
                matching.insert(method);
        }
    };
    add(methodsThatRan());
    for (const std::string& className : classesThatRan()) {
        if (pattern.namesClass(className))
            add(methodsOf(className));
    }
    return {matching.begin(), matching.end()};
}

std::optional<MethodName> RunCounts::busiestMethod(const std::function<bool(const std::string&)>& isWantedClass) const
{
    std::optional<MethodName> busiest;
    std::int64_t most = 0;
    for (const auto& [name, counters] : m_methods) {
        if (const auto passes = counters.invocations + counters.backedges;
            passes > most && isWantedClass(name.holder)) {
            most = passes;
            busiest = name;
        }
    }
    return busiest;
}

std::vector<std::string> RunCounts::classesThatRan() const
{
    std::vector<std::string> classes;
    for (const auto& [name, counters] : m_methods) {
        if (classes.empty() || classes.back() != name.holder)
            classes.push_back(name.holder);
    }
    return classes;
}

} // namespace jitlens
