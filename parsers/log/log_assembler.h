#pragma once

#include "parsers/log/compilation_table.h"

namespace jitlens {

// How much of a log's structure was seen. The warnings are made from this.
struct LogCondition
{
    bool hasStart = false;
    int process = Unknown;
    bool runtimeEventsDone = false;
    Millis exitTime = NoTime;
    bool isDone = false;
    bool hasSecondJvm = false;
    std::size_t damagedRecords = 0;
    std::uint64_t firstDamage = 0;
    // Where the compiler threads keep their tasks until the JVM exits.
    std::vector<std::string> threadFiles;
};

// Takes a log's batches in order and builds its model. A copy shares all that is large, and goes on independently.
class LogAssembler
{
public:
    void add(Batch batch, std::uint32_t source);
    LogCondition condition() const;
    LogContents finish() &&;

private:
    // Where the records of one file stand.
    struct SourceState
    {
        Compiler threadCompiler = Compiler::None;
        std::uint64_t thread = 0;
        std::uint8_t taskRun = 0;
    };

    void take(const Fact::LogStart& fact);
    void take(const Fact::Header& fact);
    void take(const Fact::Writer& fact);
    void take(const Fact::ThreadFile& fact);
    void take(const Fact::Installed& fact);
    void take(const Fact::CodeStart& fact);
    void take(const Fact::ThreadStart& fact);
    void take(const Fact::Task& fact);
    void take(const Fact::Printed& fact);
    void take(const Fact::PrintedVerdict& fact);
    void take(const ClassOrigin& fact);
    void take(const Fact::RuntimeEventsDone& fact);
    void take(const Fact::LogDone& fact);
    void take(const Fact::Damage& fact);
    void take(const Fact::Retired& fact);
    void take(const BrokenDependency& fact);
    void take(const GivenUp& fact);
    void take(const CodeCacheEvent& fact);
    void take(const Fact::Queued& fact);
    void take(const Fact::FiredTrap& fact);
    void take(const Fact::ForcedDeopt& fact);
    template <typename RuntimeEvent>
    void join(const RuntimeEvent& fact);

    void startSecondJvm();
    void releaseLateEvents();

    Symbols m_symbols;
    CompilationTable m_compilations;
    LogContents m_contents;
    LogCondition m_condition;
    std::map<std::uint32_t, SourceState> m_sources;
    std::uint32_t m_source = 0;
    Decisions m_unclaimed; // the current batch's, for its tasks to take in turn

    std::vector<int> m_processes; // by run
    std::uint8_t m_runtimeRun = 0;
    std::uint64_t m_writer = 0;
    bool m_hasPrintedStarts = false;
    bool m_isOnlyXlog = true;
    bool m_hasPrintedVerdicts = false;
    Millis m_lastStamp = NoTime; // of a runtime event
    // Runtime events after the end of <tty> are either a crashing JVM's own or a second JVM's. What follows tells.
    std::vector<
        std::variant<Fact::Queued, Fact::Installed, Fact::CodeStart, Fact::Retired, Fact::FiredTrap, Fact::ForcedDeopt>>
        m_lateEvents;
    bool m_holdsLateEvents = false;
};

} // namespace jitlens
