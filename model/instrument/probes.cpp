#include "model/instrument/probes.h"

#include "model/text/wording.h"

#include <fmt/format.h>

#include <algorithm>

namespace jitlens {
namespace {

// Two class loaders, or a redefinition, can give one name two bodies. A bci then names no one instruction.
bool hasOneBody(const JitLog& log, MethodId method)
{
    const auto copies = log.framesOf(method);
    return std::ranges::all_of(copies, [&](FrameRef copy) {
        return log.frame(copy).bytes == 0 || log.frame(copy).bytes == log.method(method).bytes;
    });
}

std::optional<MethodCode> methodCodeOf(const FoundCode& found)
{
    if (!found.method)
        return std::nullopt;
    const ClassFile& file = *found.candidate->file;
    return MethodCode{decodeInstructions(file, *found.method), found.method->handlers, file.sourceFile};
}

SourcePlace sourcePlaceIn(const MethodCode& code, int bci)
{
    const Instruction* at = instructionAt(code.instructions, std::max(bci, 0));
    return {code.sourceFile, at ? at->line : Unknown};
}

bool hasTargetBehind(const Instruction& jump)
{
    return std::ranges::any_of(jump.jumpTargets, [&](int target) { return target <= jump.bci; });
}

} // namespace

Probes::Probes(std::shared_ptr<const JitLog> log, std::shared_ptr<ClassSource> classes)
    : m_log(std::move(log))
    , m_classes(std::move(classes))
{
}

Probes::Probes(const Run& run)
    : Probes(run.sharedLog(), run.inputs().classes)
{
    measure(run);
}

void Probes::follow(std::shared_ptr<const JitLog> log)
{
    m_finder.reset();
    m_code.clear();
    m_starts.clear();
    m_log = std::move(log);
}

void Probes::readLog()
{
    m_starts.assign(1, 0);
    for (std::size_t i = 0; i < m_log->methodCount(); ++i) {
        const auto method = toId<MethodId>(i);
        m_starts.push_back(m_starts.back() + (hasOneBody(*m_log, method) ? m_log->method(method).bytes : 0));
    }
    m_logged.assign(m_starts.back(), {});
    Logged nowhere;
    const auto at = [&](const Frame& frame, int bci) -> Logged& {
        const auto index = m_starts[toIndex(frame.method)] + bci;
        return bci >= 0 && index < m_starts[toIndex(frame.method) + 1] ? m_logged[index] : nowhere;
    };
    for (const Compilation& compilation : m_log->compilations()) {
        const Decisions& decisions = compilation.decisions;
        for (const LoggedInstruction& each : decisions.instructions)
            at(decisions.frames[toIndex(each.frame)], each.bci).opcode = each.opcode;
        for (const Event& event : decisions.events) {
            Logged& entry = at(decisions.frames[toIndex(event.frame)], event.bci);
            entry.hasEvent = true;
            if (const auto* branch = std::get_if<BranchDetail>(&event.detail)) {
                entry.isBackward = branch->target <= event.bci;
                entry.isForward = branch->target > event.bci;
            }
        }
    }
    for (const auto* deopts : {&m_log->deopts(), &m_log->forcedDeopts()}) {
        for (const Deopt& deopt : *deopts)
            at(deopt.frames[toIndex(deopt.event.frame)], deopt.event.bci).hasEvent = true;
    }
}

std::span<const Probes::Logged> Probes::logged(MethodId method)
{
    if (m_starts.empty())
        readLog();
    return {m_logged.data() + m_starts[toIndex(method)], m_logged.data() + m_starts[toIndex(method) + 1]};
}

Probes::Logged Probes::logged(Site site)
{
    const auto all = logged(site.method);
    return site.bci >= 0 && site.bci < std::ssize(all) ? all[site.bci] : Logged();
}

const CodeFinder& Probes::finder()
{
    return m_finder ? *m_finder : m_finder.emplace(*m_log, *m_classes);
}

const MethodCode* Probes::code(MethodId method)
{
    const auto [entry, isNew] = m_code.try_emplace(method);
    std::optional<MethodCode>& code = entry->second;
    if (isNew && hasOneBody(*m_log, method))
        code = methodCodeOf(finder().find(method, m_log->method(method).bytes));
    if (isNew && !code && m_log->method(method).bytes > 0 && !isGeneratedClass(m_log->name(method).holder))
        m_missing.insert(m_log->name(method));
    return code ? &*code : nullptr;
}

const Instruction* Probes::instruction(Site site)
{
    const MethodCode* found = code(site.method);
    return found ? instructionAt(found->instructions, site.bci) : nullptr;
}

int Probes::opcode(Site site)
{
    if (site.bci == EntryBci)
        return Unknown;
    if (const int named = logged(site).opcode; named != 0 && named != Opcode::Wide)
        return named;
    const Instruction* found = instruction(site);
    return found ? found->opcode : Unknown;
}

bool Probes::jumpsBack(Site site)
{
    if (!isJump(opcode(site)))
        return false;
    if (const Logged entry = logged(site); entry.isBackward || entry.isForward)
        return entry.isBackward;
    const Instruction* jump = instruction(site);
    return jump && hasTargetBehind(*jump);
}

Tags Probes::tags(Site site)
{
    if (site.bci == EntryBci)
        return only(Tag::Root);
    return tagsOfOpcode(opcode(site)) | (jumpsBack(site) ? only(Tag::Loop) : Tags());
}

bool Probes::hasAnyTag(Site site, Tags wanted)
{
    if (site.bci == EntryBci || wanted == only(Tag::Root))
        return site.bci == EntryBci && wanted[toIndex(Tag::Root)];
    return (tagsOfOpcode(opcode(site)) & wanted).any() || (wanted[toIndex(Tag::Loop)] && jumpsBack(site));
}

SourcePlace Probes::source(Site site)
{
    const MethodCode* found = code(site.method);
    return found ? sourcePlaceIn(*found, site.bci) : SourcePlace();
}

const MethodCode* Probes::code(const MethodName& method)
{
    const auto [entry, isNew] = m_unloggedCode.try_emplace(method);
    std::optional<MethodCode>& code = entry->second;
    if (isNew)
        code = methodCodeOf(finder().find(method));
    return code ? &*code : nullptr;
}

SourcePlace Probes::source(const MethodName& method, int bci)
{
    const MethodCode* found = code(method);
    return found ? sourcePlaceIn(*found, bci) : SourcePlace();
}

int Probes::opcode(const MethodName& method, int bci)
{
    if (const MethodCode* found = code(method)) {
        const Instruction* at = instructionAt(found->instructions, bci);
        return at ? at->opcode : Unknown;
    }
    const MethodCounts* counts = m_measurements ? m_measurements->counts(method) : nullptr;
    const InstructionCounts* at = counts ? counts->at(bci) : nullptr;
    return at ? at->opcode : Unknown;
}

Tags Probes::tags(const MethodName& method, int bci)
{
    if (bci == EntryBci)
        return only(Tag::Root);
    const MethodCode* found = code(method);
    const Instruction* at = found ? instructionAt(found->instructions, bci) : nullptr;
    return tagsOfOpcode(opcode(method, bci))
           | (at && isJump(at->opcode) && hasTargetBehind(*at) ? only(Tag::Loop) : Tags());
}

std::vector<int> Probes::bcis(MethodId method)
{
    std::vector<int> all{EntryBci};
    if (const MethodCode* found = code(method)) {
        for (const Instruction& each : found->instructions)
            all.push_back(each.bci);
        return all;
    }
    const auto named = logged(method);
    for (int bci = 0; bci < std::ssize(named); ++bci) {
        if (named[bci].opcode != 0 || named[bci].hasEvent)
            all.push_back(bci);
    }
    return all;
}

std::vector<std::string> Probes::warnings() const
{
    std::vector all(m_filterWarnings.begin(), m_filterWarnings.end());
    if (m_missing.empty())
        return all;
    const auto example = std::ranges::min_element(m_missing, [](const auto& left, const auto& right) {
        return std::pair(isJdkClass(left.holder), left) < std::pair(isJdkClass(right.holder), right);
    });
    all.push_back(
        fmt::format("No class file agrees with the log for {}, such as {}. Source lines are unknown there, and so "
                    "are the instructions that the log does not name. Add the classes that ran to the class path.",
                    counted(std::ssize(m_missing), "method"), example->java()));
    return all;
}

} // namespace jitlens
