#include "model/bytecode/verification.h"

#include "model/bytecode/access_flags.h"
#include "model/bytecode/class_hierarchy.h"
#include "model/bytecode/opcodes.h"

#include <fmt/format.h>

#include <algorithm>
#include <set>
#include <utility>

namespace jitlens {
namespace {

using Mismatch = std::optional<std::string>;

// The JVM links these calls to adapters of its own, which the log names in their place.
bool isLinkedAtRunTime(const Instruction& invoke, const MethodName& logged)
{
    const auto& holder = invoke.callee->holder;
    const bool isPolymorphic = holder == "java.lang.invoke.MethodHandle" || holder == "java.lang.invoke.VarHandle";
    return invoke.opcode == Opcode::InvokeDynamic || (isPolymorphic && logged.holder.starts_with("java.lang.invoke."));
}

// A fused concatenation allocates its string and that string's array where the builder was made.
bool isStringBuilder(const std::string& className)
{
    return className == "java.lang.StringBuilder" || className == "java.lang.StringBuffer";
}

class Verifier
{
public:
    Verifier(const JitLog& log, const std::vector<Instruction>& instructions, ClassSource& classes)
        : m_log(log)
        , m_instructions(instructions)
        , m_classes(classes)
    {
    }

    Mismatch compare(const LoggedInstruction& logged)
    {
        if (!m_seen.emplace(logged.bci, logged.opcode, logged.callee).second)
            return std::nullopt;
        const Instruction* actual = instructionAt(m_instructions, logged.bci);
        const OpcodeInfo* info = opcodeInfo(logged.opcode);
        if (info && (!actual || actual->opcode != logged.opcode))
            return differs(logged.bci, info->mnemonic);
        if (logged.callee == MethodId::None)
            return std::nullopt;
        const auto callee = m_log.name(logged.callee);
        if (actual && actual->callee && calls(*actual, callee))
            return std::nullopt;
        return differs(logged.bci, "a call to " + callee.jvm());
    }

    Mismatch compare(const Event& event) const
    {
        // A trap can stand before any instruction, so it tells nothing about the file.
        if (event.kind == EventKind::Trap || event.bci == EntryBci)
            return std::nullopt;
        const Instruction* actual = instructionAt(m_instructions, event.bci);
        const int opcode = actual ? actual->opcode : Unknown;
        if (const auto* branch = std::get_if<BranchDetail>(&event.detail)) {
            if (!actual || actual->jumpTargets != std::vector{branch->target})
                return differs(event.bci, fmt::format("a branch to {}", branch->target));
        } else if (event.call() || event.kind == EventKind::EliminatedBoxing) {
            if (!isInvoke(opcode))
                return differs(event.bci, "a call");
        } else if (const auto* allocation = std::get_if<AllocationDetail>(&event.detail)) {
            // Intrinsics such as clone allocate at a call.
            const auto className = m_log.text(allocation->className);
            if (opcode == Opcode::New ? actual->operands.exact != className && !isStringBuilder(actual->operands.exact)
                                      : !allocatesArray(opcode) && !isInvoke(opcode))
                return differs(event.bci, "an allocation of " + javaClassName(className));
        } else if (event.kind == EventKind::EliminatedLock && opcode != Opcode::MonitorEnter) {
            return differs(event.bci, "monitorenter");
        } else if (event.kind == EventKind::StringConcat && opcode != Opcode::New) {
            return differs(event.bci, "the start of a string concatenation");
        }
        return std::nullopt;
    }

private:
    bool calls(const Instruction& invoke, const MethodName& logged) const
    {
        const MethodName& named = *invoke.callee;
        if (isLinkedAtRunTime(invoke, logged))
            return true;
        if (named.name != logged.name || named.descriptor != logged.descriptor)
            return false;
        if (named.name == "<init>")
            return named.holder == logged.holder || isGeneratedClass(logged.holder);
        if (named.holder == logged.holder)
            return true;
        // A virtual call may have been bound to the method of any class that can receive it.
        if (invoke.opcode != Opcode::InvokeStatic)
            return mayShareAnInstance(m_classes, named.holder, logged.holder);
        return declaringClass(m_classes, named).value_or(logged.holder) == logged.holder;
    }

    std::string differs(int bci, std::string_view logged) const
    {
        std::string actual = "no instruction that starts there";
        if (const Instruction* instruction = instructionAt(m_instructions, bci)) {
            const auto& operands = instruction->operands.brief;
            actual = instruction->mnemonic() + (operands.empty() ? "" : " ") + operands;
        }
        return fmt::format("at bci {} the log has {}, but the file has {}", bci, logged, actual);
    }

    const JitLog& m_log;
    const std::vector<Instruction>& m_instructions;
    ClassSource& m_classes;
    std::set<std::tuple<int, int, MethodId>> m_seen;
};

} // namespace

Mismatch differenceFromLog(const JitLog& log, MethodId method, int loggedBytes, std::span<const FrameRef> copies,
                           const std::vector<Instruction>& instructions, ClassSource& classes)
{
    Verifier verifier(log, instructions, classes);
    std::optional<CompilationId> previous;
    for (const FrameRef copy : copies) {
        if (std::exchange(previous, copy.compilation) == copy.compilation)
            continue;
        const Decisions& decisions = log.compilation(copy.compilation).decisions;
        const auto firstDifference = [&](const auto& records) -> Mismatch {
            for (const auto& record : records) {
                const Frame& frame = decisions.frames[toIndex(record.frame)];
                if (frame.method != method || frame.bytes != loggedBytes)
                    continue;
                if (auto difference = verifier.compare(record))
                    return difference;
            }
            return std::nullopt;
        };
        if (auto difference = firstDifference(decisions.instructions))
            return difference;
        if (auto difference = firstDifference(decisions.events))
            return difference;
    }
    return std::nullopt;
}

Mismatch changedSibling(const JitLog& log, MethodId method, const ClassFile& file)
{
    if (file.isPartial)
        return std::nullopt;
    for (const MethodId id : log.methodsOfClass(log.method(method).holder)) {
        const Method& sibling = log.method(id);
        if (id == method || sibling.bytes == 0)
            continue;
        const ClassMethod* inFile = file.findMethod(log.text(sibling.name), log.text(sibling.descriptor));
        // The JVM adds bridges of its own, and two overloads of one size cannot be told apart.
        if (!inFile && !(sibling.accessFlags & AccBridge) && !isSizeAsDescriptor(log.text(sibling.descriptor)))
            return "it has no method " + log.name(id).javaMember();
        if (inFile && inFile->code.size() != sibling.bytes) {
            return fmt::format("{} has {} bytes in the file and {} in the log", log.name(id).javaMember(),
                               inFile->code.size(), sibling.bytes);
        }
    }
    return std::nullopt;
}

} // namespace jitlens
