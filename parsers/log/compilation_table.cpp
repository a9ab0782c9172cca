#include "parsers/log/compilation_table.h"

#include <algorithm>

namespace jitlens {
namespace {

// A compiler thread installs its own code, while its task runs.
bool mayHaveInstalled(const Compilation& task, const Compilation& nmethod)
{
    if (nmethod.installed == NoTime || task.started == NoTime)
        return true;
    return nmethod.installed >= task.started && (task.finished == NoTime || nmethod.installed <= task.finished)
           && (task.thread == nmethod.thread || task.thread == 0 || nmethod.thread == 0);
}

// The log leaves out the level of the highest tier in use.
int unloggedTier(Compiler compiler, int highestTier)
{
    if (traitsOf(compiler).isOptimising)
        return TopTier;

    return compiler == Compiler::C1 && highestTier == TopTier ? 1 : highestTier;
}

void infer(Compilation& compilation, int highestTier, Compiler topCompiler)
{
    if (compilation.hasNmethod && compilation.outcome != Outcome::Failed)
        compilation.outcome = Outcome::Succeeded;
    if (compilation.kind == CompileKind::NativeWrapper) {
        compilation.tier = 0;
        compilation.compiler = Compiler::None;
        return;
    }
    if (compilation.tier == Unknown)
        compilation.tier = static_cast<std::int8_t>(unloggedTier(compilation.compiler, highestTier));
    if (compilation.compiler == Compiler::None)
        compilation.compiler = compilation.tier == TopTier ? topCompiler : Compiler::C1;
}

} // namespace

template <typename Fits>
CompilationId CompilationTable::entryFor(const Compilation& record, std::uint8_t& run, Fits fits)
{
    for (;; ++run) {
        const auto fresh = toId<CompilationId>(m_compilations.size());
        auto [slot, isNew] = m_ids.try_emplace({record.compileId, record.kind == CompileKind::Osr, run}, fresh);
        if (!isNew && at(slot->second).method == record.method && fits(at(slot->second))) {
            Compilation& entry = at(slot->second);
            entry.osrBci = std::max(entry.osrBci, record.osrBci);
            entry.tier = std::max(entry.tier, record.tier);
            entry.compiler = entry.compiler == Compiler::None ? record.compiler : entry.compiler;
            return slot->second;
        }
        m_hasSecondJvm |= !isNew;
        if (isNew || run == UINT8_MAX) {
            slot.value() = fresh;
            m_lastRun = std::max(m_lastRun, run);
            m_compilations.emplace_back(record).run = run;
            return fresh;
        }
    }
}

void CompilationTable::add(const Fact::Queued& fact, std::uint8_t& run)
{
    const auto fits = [](const Compilation& entry) { return entry.queued == NoTime; };
    Compilation& entry = at(entryFor(fact.compilation, run, fits));
    entry.queued = fact.compilation.queued;
    entry.invocations = fact.compilation.invocations;
    entry.backedges = fact.compilation.backedges;
}

void CompilationTable::add(const Fact::Installed& fact, std::uint8_t& run)
{
    const Compilation& nmethod = fact.compilation;
    const CompilationId id = entryFor(nmethod, run, [&](const Compilation& known) {
        return !known.hasNmethod && (!m_hasSecondJvm || mayHaveInstalled(known, nmethod));
    });
    m_lastWork[nmethod.thread] = {id};
    Compilation& entry = at(id);
    entry.hasNmethod = true;
    entry.installed = nmethod.installed;
    entry.thread = entry.thread == 0 ? nmethod.thread : entry.thread;
    if (entry.nativeBytes == Unknown)
        entry.nativeBytes = nmethod.nativeBytes;
    entry.address = nmethod.address;
    entry.constsOffset = nmethod.constsOffset;
    entry.instsOffset = nmethod.instsOffset;
    entry.blobBytes = nmethod.blobBytes;
    entry.guestName = nmethod.guestName;
    if (const auto early = m_earlyCode.extract(nmethod.thread); early && early.mapped().header.isOf(entry))
        entry.printedAt = early.mapped().offset;
}

void CompilationTable::add(const Fact::CodeStart& fact, std::uint8_t& run)
{
    const auto known = m_ids.find(Key{fact.header.compileId, fact.header.isOsr, run});
    if (known == m_ids.end() || !at(known->second).hasNmethod)
        m_earlyCode[fact.thread] = fact;
    else if (Compilation& entry = at(known->second); entry.thread == fact.thread && entry.printedAt == 0)
        entry.printedAt = fact.offset;
}

void CompilationTable::add(const Fact::Retired& fact, std::uint8_t& run)
{
    const auto known = m_ids.find(Key{fact.compileId, fact.kind == CompileKind::Osr, run});
    if (known == m_ids.end())
        return;
    Compilation& entry = at(known->second);
    if (fact.isReclaimed)
        entry.reclaimed = fact.time;
    if (fact.isReclaimed || entry.isRetired)
        return;
    entry.isRetired = true;
    entry.retired = fact.time;
    entry.retireReason = fact.reason;
    m_lastRetired[fact.thread] = known->second;
    explainRetirement(known->second, fact.thread);
}

void CompilationTable::explainRetirement(CompilationId id, std::uint64_t thread)
{
    const auto last = m_lastWork.find(thread);
    if (last == m_lastWork.end())
        return;
    const Work& work = last->second;
    const Compilation& other = at(work.compilation);
    Compilation& code = at(id);
    if (work.isTrap && work.compilation == id) {
        code.retireCause = RetireCause::Trap;
        m_lost.insert(id);
    } else if (!work.isTrap && work.compilation != id && other.method == code.method && other.kind == code.kind) {
        code.retireCause = RetireCause::Replaced;
        code.replacedBy = work.compilation;
    }
}

void CompilationTable::addDeopt(std::vector<Deopt>& to, Deopt deopt, CompilationId id, bool retiresCode)
{
    deopt.compilation = id;
    deopt.followsLoss = m_lost.contains(id);
    // Other threads can log their traps before the first has retired the code.
    if (retiresCode || at(id).isRetired)
        m_lost.insert(id);
    to.push_back(std::move(deopt));
}

void CompilationTable::add(const Fact::FiredTrap& fact, std::uint8_t& run)
{
    const CompilationId id = entryFor(fact.compilation, run, [](const Compilation&) { return true; });
    // Its code ran, even if the record of its installation is lost.
    if (at(id).outcome == Outcome::Queued)
        at(id).outcome = Outcome::Succeeded;
    const TrapEffect effect = fact.deopt.event.trapEffect();
    addDeopt(m_deopts, fact.deopt, id, effect == TrapEffect::Retires || effect == TrapEffect::RetiresWithoutProfiling);
    if (effect == TrapEffect::KeepsCode)
        noteOtherWork(fact.thread);
    else
        m_lastWork[fact.thread] = {id, true};
}

void CompilationTable::add(const Fact::ForcedDeopt& fact, std::uint8_t& run)
{
    Deopt deopt = fact.deopt;
    const auto known = m_ids.find(Key{fact.compileId, fact.kind == CompileKind::Osr, run});
    if (known == m_ids.end() && deopt.frames.empty())
        return;
    if (deopt.frames.empty()) {
        deopt.frames = {{.method = at(known->second).method, .bytes = at(known->second).bytes}};
        deopt.event.frame = FrameId::Root;
    }
    const Frame root = deopt.frames.front();
    const Compilation record{
        .compileId = fact.compileId, .method = root.method, .bytes = root.bytes, .kind = fact.kind};
    const CompilationId id = entryFor(record, run, [](const Compilation&) { return true; });
    if (at(id).outcome == Outcome::Queued)
        at(id).outcome = Outcome::Succeeded;
    const auto retired = m_lastRetired.find(fact.thread);
    if (retired != m_lastRetired.end() && retired->second == id && at(id).compiler == Compiler::C1
        && !fact.deopt.frames.empty())
        deopt.event.cause = Cause::FailedCheckInC1;
    addDeopt(m_forcedDeopts, std::move(deopt), id, false);
}

void CompilationTable::add(const Fact::Printed& fact, std::uint8_t& run)
{
    const Compilation& line = fact.compilation;
    const bool isStart = line.outcome != Outcome::Failed && !line.isRetired && !fact.isCodeHeader;
    auto& starts = m_printedStarts[fact.isFromXlog ? 1 : 0];
    const auto key = [&] { return Key{line.compileId, line.kind == CompileKind::Osr, run}; };
    // A line that is repeated exactly is no second JVM's.
    Compilation& entry = at(entryFor(line, run, [&](const Compilation&) {
        const auto earlier = starts.find(key());
        return !isStart || earlier == starts.end() || earlier->second == line.started;
    }));
    if (isStart)
        starts[key()] = line.started;
    if (fact.isCodeHeader)
        entry.thread = line.thread;
    if (line.outcome == Outcome::Failed) {
        entry.outcome = Outcome::Failed;
        entry.finished = line.finished;
        entry.failure = line.failure;
        entry.failureCause = line.failureCause;
    } else if (line.isRetired) {
        entry.isRetired = true;
        entry.retired = line.retired;
        entry.retireReason = line.retireReason;
    }
    // The text tells of no installation, only of a failure.
    entry.hasNmethod = entry.outcome != Outcome::Failed;
}

void CompilationTable::addTask(const Compilation& task, std::uint8_t run)
{
    // Which JVM wrote a runtime event is a guess. The thread that installed the code settles it.
    for (std::uint8_t other = 0; m_hasSecondJvm && task.thread != 0 && other <= m_lastRun && other < UINT8_MAX;
         ++other) {
        const auto known = m_ids.find(Key{task.compileId, task.kind == CompileKind::Osr, other});
        if (known != m_ids.end() && at(known->second).taskState == TaskState::Absent
            && at(known->second).thread == task.thread)
            run = other;
    }
    Compilation& entry = at(entryFor(task, run, [&](const Compilation& known) {
        // A task is read twice when an exiting JVM moves it from its thread's file into the log.
        if (known.taskState != TaskState::Absent)
            return known.started == task.started;
        // A thread's file is found by its process id, which an earlier JVM can have had too.
        return (!m_hasSecondJvm && task.task.source == 0) || mayHaveInstalled(task, known);
    }));
    if (entry.taskState > task.taskState)
        return;
    entry.bytes = task.bytes;
    entry.outcome = task.outcome;
    entry.taskState = task.taskState;
    entry.started = task.started;
    entry.finished = task.finished;
    entry.failure = task.failure;
    entry.failureCause = task.failureCause;
    entry.unplaced = task.unplaced;
    entry.inlinedBytes = task.inlinedBytes;
    entry.freeCodeCache = task.freeCodeCache;
    entry.thread = task.thread;
    entry.task = task.task;
    entry.decisions = task.decisions;
    if (task.nativeBytes != Unknown)
        entry.nativeBytes = task.nativeBytes;
}

void CompilationTable::moveInto(LogContents& contents) &&
{
    m_ids = decltype(m_ids)();
    const int highestTier = std::max(contents.vm.highestTier(), 1);
    const bool usesGraal =
        std::ranges::any_of(m_compilations, [](const Compilation& each) { return each.compiler == Compiler::Jvmci; });
    for (Compilation& compilation : m_compilations)
        infer(compilation, highestTier, usesGraal ? Compiler::Jvmci : Compiler::C2);
    contents.compilations = std::move(m_compilations);
    contents.deopts = std::move(m_deopts);
    contents.forcedDeopts = std::move(m_forcedDeopts);
}

} // namespace jitlens
