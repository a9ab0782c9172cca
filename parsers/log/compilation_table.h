#pragma once

#include "parsers/log/batch.h"

#include <deque>

namespace jitlens {

// Joins the records of each compilation by compile id, and never those of two JVMs that shared a file.
class CompilationTable
{
public:
    void add(const Fact::Queued& fact, std::uint8_t& run);
    void add(const Fact::Installed& fact, std::uint8_t& run);
    void add(const Fact::Retired& fact, std::uint8_t& run);
    void add(const Fact::FiredTrap& fact, std::uint8_t& run);
    void add(const Fact::Printed& fact, std::uint8_t& run);
    void addTask(const Compilation& task, std::uint8_t run);

    void noteSecondJvm() { m_hasSecondJvm = true; }
    bool hasSecondJvm() const { return m_hasSecondJvm; }

    // Fills in what the records leave to be inferred: tiers, compilers and outcomes.
    void moveInto(LogContents& contents) &&;

private:
    static std::uint64_t keyOf(int compileId, CompileKind kind, std::uint8_t run);
    // The entry that the record belongs to. If the run's own cannot be it, the record is from a later run.
    template <typename Fits>
    CompilationId entryFor(const Compilation& record, std::uint8_t& run, Fits fits);
    Compilation& at(CompilationId id) { return m_compilations[toIndex(id)]; }

    std::deque<Compilation> m_compilations; // grows without a second copy at the peak
    std::vector<Deopt> m_deopts;
    tsl::robin_map<std::uint64_t, CompilationId> m_ids;
    bool m_hasSecondJvm = false;
};

} // namespace jitlens
