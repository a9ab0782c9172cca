#pragma once

#include "model/base/hash_mix.h"
#include "parsers/log/batch.h"

#include <tsl/robin_set.h>

namespace jitlens {

// Joins the records of each compilation by compile id, and never those of two JVMs that shared a file.
class CompilationTable
{
public:
    void add(const Fact::Queued& fact, std::uint8_t& run);
    void add(const Fact::Installed& fact, std::uint8_t& run);
    void add(const Fact::CodeStart& fact, std::uint8_t& run);
    void add(const Fact::Retired& fact, std::uint8_t& run);
    void add(const Fact::FiredTrap& fact, std::uint8_t& run);
    void add(const Fact::ForcedDeopt& fact, std::uint8_t& run);
    void add(const Fact::Printed& fact, std::uint8_t& run);
    void addTask(const Compilation& task, std::uint8_t run);

    // What the thread retires next does not follow from its last trap or nmethod.
    void noteOtherWork(std::uint64_t thread) { m_lastWork.erase(thread); }
    void noteSecondJvm() { m_hasSecondJvm = true; }
    bool hasSecondJvm() const { return m_hasSecondJvm; }

    // Fills in what the records leave to be inferred: tiers, compilers and outcomes.
    void moveInto(LogContents& contents) &&;

private:
    struct Key
    {
        int compileId = 0;
        bool isOsr = false; // JDK 7 counts these on their own
        std::uint8_t run = 0;

        bool operator==(const Key&) const = default;
    };
    struct KeyHash
    {
        std::size_t operator()(const Key& key) const { return hashOf(key.compileId, key.isOsr, key.run); }
    };

    // A thread retires code right after it has trapped in it, or installed its successor.
    struct Work
    {
        CompilationId compilation{};
        bool isTrap = false;
    };

    void explainRetirement(CompilationId id, std::uint64_t thread);
    void addDeopt(std::vector<Deopt>& to, Deopt deopt, CompilationId id, bool retiresCode);
    // The entry that the record belongs to. If the run's own cannot be it, the record is from a later run.
    template <typename Fits>
    CompilationId entryFor(const Compilation& record, std::uint8_t& run, Fits fits);
    Compilation& at(CompilationId id) { return m_compilations[toIndex(id)]; }

    std::vector<Compilation> m_compilations;
    std::vector<Deopt> m_deopts;
    std::vector<Deopt> m_forcedDeopts;
    tsl::robin_map<std::uint64_t, Work> m_lastWork; // by thread
    tsl::robin_map<std::uint64_t, CompilationId> m_lastRetired;
    // Code whose loss has been counted as a deoptimisation.
    tsl::robin_set<CompilationId> m_lost;
    tsl::robin_map<Key, CompilationId, KeyHash> m_ids;
    // By thread: code that was printed before its <nmethod>, as on JDK 8.
    std::map<std::uint64_t, Fact::CodeStart> m_earlyCode;
    bool m_hasSecondJvm = false;
    std::uint8_t m_lastRun = 0;
    // One JVM can print a start in both forms, but in each at only one time.
    std::array<tsl::robin_map<Key, Millis, KeyHash>, 2> m_printedStarts;
};

} // namespace jitlens
