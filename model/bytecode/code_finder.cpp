#include "model/bytecode/code_finder.h"

#include "model/bytecode/access_flags.h"
#include "model/bytecode/format_error.h"
#include "model/bytecode/opcodes.h"
#include "model/bytecode/verification.h"

#include <fmt/format.h>

#include <set>

namespace jitlens {
namespace {

std::string_view causeOfMismatch(const MethodName& name, bool hasNamesakes)
{
    if (hasNamesakes)
        return "Different classes of this name ran, each from its own class loader, and this compilation is of another "
               "one. Add the places of them all to the class path.";
    if (name.holder.starts_with("java.lang.invoke.") && name.holder.ends_with("$Holder"))
        return "The JVM can take this class from its CDS archive, which holds another version of it.";
    if (isLambdaClass(name.holder))
        return "Another JVM of this recording made a lambda of the same name. Record this JVM on its own.";
    if (isJdkClass(name.holder))
        return "Either this is another JDK than the one that ran (add that one), or an agent or JFR rewrote the "
               "class.";
    return "The class was rebuilt after the run, or an agent rewrote it. Add the classes that ran, or run again.";
}

// As the instructions read, since the JVM numbers a class's constants anew. Empty if the class lacks the method.
std::vector<std::string> bodyOf(const ClassCandidate& candidate, const MethodName& name)
try {
    std::vector<std::string> body;
    if (const ClassMethod* code = candidate.file ? candidate.file->findMethod(name.name, name.descriptor) : nullptr) {
        for (const Instruction& each : decodeInstructions(*candidate.file, *code))
            body.push_back(each.mnemonic() + (each.opcode == Opcode::InvokeDynamic ? "" : each.operands.exact));
    }
    return body;
} catch (const FormatError&) {
    return {};
}

template <typename Chooses>
std::set<std::vector<std::string>> bodiesIn(const std::vector<ClassCandidate>& candidates, const MethodName& name,
                                            Chooses chooses)
{
    std::set<std::vector<std::string>> bodies;
    for (const ClassCandidate& each : candidates) {
        if (chooses(each))
            bodies.insert(bodyOf(each, name));
    }
    bodies.erase(std::vector<std::string>());
    return bodies;
}

} // namespace

CodeFinder::CodeFinder(const JitLog& log, ClassSource& classes)
    : m_log(log)
    , m_classes(classes)
{
}

const FoundCode& CodeFinder::find(MethodId method, int loggedBytes) const
{
    return findOnce({method, loggedBytes});
}

const FoundCode& CodeFinder::find(FrameRef copy) const
{
    const Frame frame = m_log.frame(copy);
    const StringId holder = m_log.method(frame.method).holder;
    const bool hasNamesakes =
        m_log.hasNamesakes(holder)
        || std::ranges::any_of(m_classes.find(std::string(m_log.text(holder))), &ClassCandidate::isOneOfSeveral);
    return findOnce({frame.method, frame.bytes, hasNamesakes ? copy.compilation : CompilationId::None});
}

FoundCode CodeFinder::find(const MethodName& name) const
{
    return search(name, {});
}

const FoundCode& CodeFinder::findOnce(const Wanted& wanted) const
{
    std::unique_lock lock(m_mutex);
    if (const auto known = m_found.find(wanted); known != m_found.end())
        return known->second;
    // Verifying takes long, and the window must not wait for another thread's method.
    lock.unlock();
    FoundCode found = search(m_log.name(wanted.method), wanted);
    lock.lock();
    return m_found.try_emplace(wanted, std::move(found)).first->second;
}

std::optional<std::string> CodeFinder::doubtAbout(const ClassCandidate& candidate, const Wanted& wanted) const
{
    if (wanted.onlyIn != CompilationId::None) {
        return fmt::format("Different classes of this name ran, or versions of one, and the log does not "
                           "name them. {} agrees with this compilation, but another of them may too.",
                           candidate.origin);
    }
    const auto sibling =
        wanted.method == MethodId::None ? std::nullopt : changedSibling(m_log, wanted.method, *candidate.file);
    if (!sibling)
        return std::nullopt;
    return fmt::format("This method agrees with the log, but {} is not the class as it ran: {}. Line numbers and "
                       "constants may differ.",
                       candidate.origin, *sibling);
}

FoundCode CodeFinder::search(const MethodName& name, const Wanted& wanted) const
{
    FoundCode found;
    const auto& candidates = m_classes.find(name.holder);
    // That a part of a class lacks the method says nothing.
    const auto isSilent = [&](const ClassCandidate& each) {
        return each.file && each.file->isPartial && !each.file->findMethod(name.name, name.descriptor);
    };
    if (std::ranges::all_of(candidates, isSilent)) {
        const auto kind = isGeneratedClass(name.holder) ? Notice::Kind::Info : Notice::Kind::NeedsPath;
        found.notices.push_back({kind, m_classes.whyMissing(name.holder)});
        return found;
    }

    // An agent's file alone names no instruction to verify by. It has the bytecode from the JVM's memory instead.
    const bool isOnlyCode = m_log.format().isOnlyCode;
    if (isOnlyCode && bodiesIn(candidates, name, [](const auto& each) { return each.isOneOfSeveral; }).size() > 1) {
        found.notices.push_back({Notice::Kind::Info,
                                 "Different versions of this method ran, and the agent's file alone does not tell "
                                 "which one this is. The log of a recorded run can."});
        return found;
    }
    const auto inMemory =
        bodiesIn(candidates, name, [&](const auto& each) { return isOnlyCode && each.file && each.file->isPartial; });

    std::string objections;
    bool anyWasReadable = false;
    for (const ClassCandidate& candidate : candidates) {
        if (isSilent(candidate))
            continue;
        auto reason = objection(candidate, name, wanted);
        if (!reason && !inMemory.empty() && !inMemory.contains(bodyOf(candidate, name)))
            reason = "differs from the bytecode that ran";
        if (reason) {
            objections += fmt::format("{} {}. ", candidate.origin, *reason);
            anyWasReadable |= candidate.file != nullptr;
            continue;
        }
        found.candidate = &candidate;
        found.method = candidate.file->findMethod(name.name, name.descriptor);
        if (!candidate.caveat.empty())
            found.notices.push_back({Notice::Kind::Doubt, candidate.caveat});
        if (auto doubt = doubtAbout(candidate, wanted))
            found.notices.push_back({Notice::Kind::Doubt, std::move(*doubt)});
        return found;
    }
    const bool isBridge = wanted.method != MethodId::None && (m_log.method(wanted.method).accessFlags & AccBridge);
    if (const auto& file = candidates.front().file; isBridge && file && !file->findMethod(name.name, name.descriptor)) {
        found.notices.push_back(
            {Notice::Kind::Info, fmt::format("This bridge method is not in {}. The JVM adds such methods to a class "
                                             "that leaves an interface's method unimplemented.",
                                             candidates.front().origin)});
        return found;
    }
    objections += anyWasReadable ? causeOfMismatch(name, wanted.onlyIn != CompilationId::None)
                                 : "Rebuild it, or add a class path with a sound copy.";
    found.notices.push_back({Notice::Kind::NeedsPath, objections});
    return found;
}

std::optional<std::string> CodeFinder::objection(const ClassCandidate& candidate, const MethodName& name,
                                                 const Wanted& wanted) const
{
    const auto [method, loggedBytes, onlyIn] = wanted;
    if (!candidate.file)
        return "cannot be read: " + candidate.problem;
    const ClassMethod* code = candidate.file->findMethod(name.name, name.descriptor);
    if (!code && isSizeAsDescriptor(name.descriptor))
        return fmt::format("has no method {} of that size, or more than one", name.name);
    if (!code)
        return "does not match the log: it has no method " + name.javaMember();
    if (loggedBytes != 0 && static_cast<int>(code->code.size()) != loggedBytes) {
        return fmt::format("does not match the log: {} has {} bytes in the file and {} in the log", name.javaMember(),
                           code->code.size(), loggedBytes);
    }
    try {
        const auto instructions = decodeInstructions(*candidate.file, *code);
        if (method == MethodId::None)
            return std::nullopt;
        const std::array ownCopy{FrameRef{onlyIn}};
        const auto copies = onlyIn == CompilationId::None ? m_log.framesOf(method) : std::span<const FrameRef>(ownCopy);
        if (const auto difference = differenceFromLog(m_log, method, loggedBytes, copies, instructions, m_classes))
            return "does not match the log: " + *difference;
    } catch (const FormatError& error) {
        return std::string("cannot be read: ") + error.what();
    }
    return std::nullopt;
}

} // namespace jitlens
