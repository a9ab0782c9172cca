#pragma once

#include "model/analysis/method_index.h"
#include "model/assembly/assembly_builder.h"
#include "model/bytecode/listing_builder.h"
#include "model/counts/run_counts.h"
#include "model/inspection/inspector.h"
#include "model/log/journal.h"
#include "model/profile/heat.h"
#include "model/profile/measured_profile.h"
#include "model/run/agent_source.h"
#include "model/source/source_file.h"

namespace jitlens {

// All that is known of one run of a JVM: its log, and what is read on demand beside it. It never changes, and any
// thread can read it. A log that grows, or another class path, gives a new Run.
class Run
{
public:
    // What readers supply.
    struct Inputs
    {
        std::string path; // "-" for standard input
        std::shared_ptr<const JitLog> log;
        // The reader's own: what the log's file gave, before class files or the run's other files added to it.
        std::shared_ptr<const void> loaded;
        std::shared_ptr<const JournalSource> journals;
        std::shared_ptr<const MachineCodeSource> machineCode;
        TextOpener openText;
        std::shared_ptr<ClassSource> classes;
        std::shared_ptr<SourceFinder> sources;
        // Its JVM seems to be running still.
        bool isLive = false;
        // The log's own bytes, unpacked. Fewer at its end.
        std::function<std::string(std::uint64_t offset, std::size_t length)> readBytes;
        std::shared_ptr<const AgentSource> agent;
        std::shared_ptr<const ProfileSource> profile;
        // The profile is not the agent's, and has been read already.
        bool hasProfileFile = false;
        // If it is set, only its samples count.
        std::optional<MeasuredTime> measurement;
        // Its own, if it is a counted run, or those of another.
        std::shared_ptr<const RunCounts> counts;
        std::string countsPath; // empty for its own
        // What a reader of the counts has to know, or why a counted run has none.
        std::vector<Notice> countNotices;
    };

    explicit Run(Inputs inputs);

    const Inputs& inputs() const { return m_inputs; }
    const std::string& path() const { return m_inputs.path; }
    std::string fileName() const;
    const JitLog& log() const { return *m_inputs.log; }
    // For results that point into the log.
    const std::shared_ptr<const JitLog>& sharedLog() const { return m_inputs.log; }
    ClassSource& classes() const { return *m_inputs.classes; }
    Owner ownerOf(const std::string& className) const { return classes().ownerOf(className); }
    // Nothing for native code and for generated classes, which have no lines.
    std::optional<Owner> ownerOfLines(const SampledMethod& method) const;
    SourceFinder& sources() const { return *m_inputs.sources; }
    Journal journal(CompilationId id) const { return m_inputs.journals->journal(log().compilation(id)); }
    const ListingBuilder& listings() const { return *m_listings; }
    const AssemblyBuilder& assemblies() const { return *m_assemblies; }
    // It can outlive the run.
    const std::shared_ptr<const Inspector>& inspector() const { return m_inspector; }
    AgentSummary agentSummary() const { return m_inputs.agent ? m_inputs.agent->summary() : AgentSummary(); }
    // Null if there is none. The first call can take long.
    std::shared_ptr<const Profile> profile() const { return m_profile ? m_profile->profile() : nullptr; }
    // All its samples, counted on first use. Null if there are none.
    const std::shared_ptr<const Heat>& heat() const;
    // Null if there are none.
    const RunCounts* counts() const { return m_inputs.counts.get(); }
    // Made on first use.
    const MethodIndex& methods() const;

private:
    Inputs m_inputs;
    std::shared_ptr<const ProfileSource> m_profile;
    std::shared_ptr<const ListingBuilder> m_listings;
    std::shared_ptr<const AssemblyBuilder> m_assemblies;
    std::shared_ptr<const Inspector> m_inspector;
    mutable std::once_flag m_indexing;
    mutable std::optional<MethodIndex> m_methods;
    mutable std::once_flag m_counting;
    mutable std::shared_ptr<const Heat> m_heat;
};

using SharedRun = std::shared_ptr<const Run>;

} // namespace jitlens
