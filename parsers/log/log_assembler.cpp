#include "parsers/log/log_assembler.h"

#include "parsers/log/code_history.h"
#include "parsers/log/renumbering.h"

#include <algorithm>
#include <utility>

namespace jitlens {
namespace {

template <typename Item>
std::span<const Item> takeFirst(std::span<const Item>& items, std::size_t count)
{
    const auto first = items.first(count);
    items = items.subspan(count);
    return first;
}

void fillIfEmpty(std::string& field, const std::string& value)
{
    if (field.empty())
        field = value;
}

} // namespace

void LogAssembler::add(Batch batch, std::uint32_t source)
{
    renumber(batch, m_symbols);
    // A copy has no spare capacity.
    const auto chunk = std::make_shared<const DecisionChunk>(batch.decisions);
    if (!chunk->frames.empty())
        m_contents.storage.push_back(chunk);
    m_unclaimed = {chunk->frames,   chunk->events, chunk->instructions,
                   chunk->profiles, chunk->phases, chunk->assumptions};
    m_source = source;
    for (const auto& fact : batch.facts)
        std::visit([&](const auto& each) { take(each); }, fact);
}

LogCondition LogAssembler::condition() const
{
    LogCondition condition = m_condition;
    condition.hasSecondJvm = m_compilations.hasSecondJvm();
    return condition;
}

LogContents LogAssembler::finish() &&
{
    releaseLateEvents();
    m_contents.isClosed = m_condition.isDone;
    if (m_hasPrintedStarts || m_hasPrintedVerdicts) {
        m_contents.format = {.marksItsEnd = m_condition.hasStart,
                             .text = m_condition.hasStart ? LogText::HotSpotInXml : LogText::HotSpot,
                             .textHasInlining = m_hasPrintedVerdicts,
                             .textLacksCompilations = !m_hasPrintedStarts,
                             .textLacksFailures = m_hasPrintedStarts && m_isOnlyXlog};
    }
    std::move(m_symbols).moveInto(m_contents);
    std::move(m_compilations).moveInto(m_contents);
    for (Compilation& each : m_contents.compilations)
        each.inlinedBytes = m_contents.format.isText() ? Unknown : each.inlinedBytes;
    inferCodeHistory(m_contents);
    return std::move(m_contents);
}

void LogAssembler::take(const Fact::LogStart& fact)
{
    if (std::exchange(m_condition.hasStart, true)) {
        // One log was appended to another.
        releaseLateEvents();
        m_compilations.noteSecondJvm();
        m_runtimeRun = static_cast<std::uint8_t>(std::min<std::size_t>(m_processes.size(), UINT8_MAX));
        m_condition.runtimeEventsDone = false;
        m_condition.isDone = false;
    }
    m_processes.push_back(fact.process);
    m_condition.process = fact.process;
    m_contents.vm.process = m_processes.front();
    if (m_processes.size() == 1)
        m_contents.vm.startTime = std::max<std::int64_t>(fact.time, 0);
    m_condition.threadFiles.clear();
}

void LogAssembler::take(const Fact::Header& fact)
{
    VmInfo& vm = m_contents.vm;
    fillIfEmpty(vm.name, fact.vm->name);
    fillIfEmpty(vm.javaVersion, fact.vm->javaVersion);
    fillIfEmpty(vm.os, fact.vm->os);
    fillIfEmpty(vm.cpu, fact.vm->cpu);
    fillIfEmpty(vm.arguments, fact.vm->arguments);
    fillIfEmpty(vm.command, fact.vm->command);
    vm.properties.insert(fact.vm->properties.begin(), fact.vm->properties.end());
}

void LogAssembler::take(const Fact::Writer& fact)
{
    m_writer = fact.thread;
}

void LogAssembler::take(const Fact::Installed& fact)
{
    Fact::Installed byWriter = fact;
    byWriter.compilation.thread = m_writer;
    m_lastStamp = fact.compilation.installed;
    join(byWriter);
}

void LogAssembler::take(const Fact::Queued& fact)
{
    m_lastStamp = fact.compilation.queued;
    join(fact);
}

void LogAssembler::take(const Fact::Retired& fact)
{
    Fact::Retired byWriter = fact;
    byWriter.thread = m_writer;
    m_lastStamp = fact.time;
    join(byWriter);
}

void LogAssembler::take(const Fact::FiredTrap& fact)
{
    m_lastStamp = fact.deopt.time;
    join(Fact::FiredTrap{fact.compilation, fact.deopt, m_writer});
}

void LogAssembler::take(const Fact::ForcedDeopt& fact)
{
    Fact::ForcedDeopt stamped = fact;
    stamped.deopt.time = m_lastStamp;
    stamped.thread = m_writer;
    join(stamped);
}

void LogAssembler::take(const BrokenDependency& fact)
{
    m_lastStamp = fact.time;
    m_compilations.noteOtherWork(m_writer);
    m_contents.vmEvents.brokenDependencies.push_back(fact);
}

void LogAssembler::take(const GivenUp& fact)
{
    m_contents.vmEvents.givenUp.push_back(fact);
}

void LogAssembler::take(const CodeCacheEvent& fact)
{
    auto& events = m_contents.vmEvents.codeCache;
    // In a text, the warning has no time, and stands once for each output stream.
    if (fact.time != NoTime)
        events.push_back(fact);
    else if (events.empty())
        events.push_back({std::max<Millis>(m_lastStamp, 0), fact.kind});
}

void LogAssembler::take(const Fact::CodeStart& fact)
{
    if (m_source == 0)
        join(Fact::CodeStart{fact.header, fact.offset, m_writer});
}

void LogAssembler::take(const Fact::ThreadFile& fact)
{
    m_condition.threadFiles.emplace_back(m_symbols.strings()[toIndex(fact.path)]);
}

void LogAssembler::take(const Fact::ThreadStart& fact)
{
    const auto known = std::find(m_processes.rbegin(), m_processes.rend(), fact.process);
    auto run = static_cast<std::size_t>(m_processes.rend() - known) - 1;
    if (known == m_processes.rend()) {
        run = m_processes.size();
        if (run < UINT8_MAX)
            m_processes.push_back(fact.process);
        if (run > 0)
            startSecondJvm();
    }
    // An exiting JVM moves it from the thread's file into the log, so it can be read twice.
    auto& threads = m_contents.vmEvents.threads;
    if (std::ranges::find(threads, fact.thread) == threads.end())
        threads.push_back(fact.thread);
    m_sources[m_source] = {fact.thread.compiler, fact.thread.thread,
                           static_cast<std::uint8_t>(std::min<std::size_t>(run, UINT8_MAX))};
}

void LogAssembler::take(const Fact::Task& fact)
{
    const SourceState& source = m_sources[m_source];
    Compilation task = fact.compilation;
    task.thread = source.thread;
    if (source.threadCompiler != Compiler::None)
        task.compiler = source.threadCompiler;
    task.decisions = {takeFirst(m_unclaimed.frames, fact.frames),
                      takeFirst(m_unclaimed.events, fact.events),
                      takeFirst(m_unclaimed.instructions, fact.instructions),
                      takeFirst(m_unclaimed.profiles, fact.profiles),
                      takeFirst(m_unclaimed.phases, fact.phases),
                      takeFirst(m_unclaimed.assumptions, fact.assumptions)};
    if (source.taskRun > 0)
        m_compilations.noteSecondJvm();
    m_compilations.addTask(task, source.taskRun);
}

void LogAssembler::take(const Fact::Printed& fact)
{
    m_hasPrintedStarts = true;
    m_isOnlyXlog = m_isOnlyXlog && fact.isFromXlog;
    m_lastStamp = std::max({m_lastStamp, fact.compilation.time(), fact.compilation.retired});
    Fact::Printed byWriter = fact;
    byWriter.compilation.thread = fact.isCodeHeader ? m_writer : 0;
    m_compilations.add(byWriter, m_runtimeRun);
}

void LogAssembler::take(const Fact::PrintedVerdict& /*fact*/)
{
    m_hasPrintedVerdicts = true;
}

void LogAssembler::take(const ClassOrigin& fact)
{
    m_contents.classOrigins.push_back(fact);
}

void LogAssembler::take(const Fact::RuntimeEventsDone& fact)
{
    m_condition.exitTime = fact.time;
    if (std::exchange(m_condition.runtimeEventsDone, true))
        startSecondJvm();
    else
        m_holdsLateEvents = true;
}

void LogAssembler::take(const Fact::LogDone& /*fact*/)
{
    m_condition.isDone = true;
    // This JVM has written its last task. Any that still follows is left over from another.
    m_sources[m_source] = {.taskRun = std::max<std::uint8_t>(m_runtimeRun, 1)};
}

void LogAssembler::take(const Fact::Damage& fact)
{
    if (m_condition.damagedRecords++ == 0)
        m_condition.firstDamage = fact.offset;
}

template <typename RuntimeEvent>
void LogAssembler::join(const RuntimeEvent& fact)
{
    if (m_holdsLateEvents) {
        m_lateEvents.emplace_back(fact);
        return;
    }
    if (m_runtimeRun > 0)
        m_compilations.noteSecondJvm();
    m_compilations.add(fact, m_runtimeRun);
}

void LogAssembler::startSecondJvm()
{
    m_compilations.noteSecondJvm();
    if (m_holdsLateEvents)
        m_runtimeRun = std::max<std::uint8_t>(m_runtimeRun, 1);
    releaseLateEvents();
}

void LogAssembler::releaseLateEvents()
{
    m_holdsLateEvents = false;
    for (const auto& event : std::exchange(m_lateEvents, {}))
        std::visit([&](const auto& fact) { join(fact); }, event);
}

} // namespace jitlens
