#pragma once

#include "model/assembly/assembly_builder.h"
#include "model/bytecode/remark.h"
#include "model/escape/sampled_bytes.h"
#include "model/loops/loop_verdict.h"

#include <unordered_map>

namespace jitlens {

// What one of C2's compilations made of its loops, its allocations and its checks. The log tells none of it.
struct Inspection
{
    std::vector<LoopVerdict> loops;
    std::vector<Allocation> allocations;
    Remarks remarks;
    // The inlined methods whose loops and allocations are missing, since their bytecode is.
    std::vector<FrameId> unseenFrames;
    // The machine code shows each allocation that is left.
    bool settlesAllocations = false;
};

// Inspects each compilation once. It can be used from any thread.
class Inspector
{
public:
    Inspector(std::shared_ptr<const ListingBuilder> listings, std::shared_ptr<const AssemblyBuilder> assemblies,
              std::shared_ptr<const ProfileSource> profile);

    // Never null. It is empty for a compilation that cannot be inspected.
    std::shared_ptr<const Inspection> inspect(CompilationId id) const;
    // Whether that takes no more than a few milliseconds.
    bool isQuickToInspect(CompilationId id) const;
    bool hasMachineCode(const Compilation& compilation) const { return m_assemblies->source().holds(compilation); }
    const SampledBytes& sampledBytes() const;

private:
    Inspection read(CompilationId id) const;

    std::shared_ptr<const ListingBuilder> m_listings;
    std::shared_ptr<const AssemblyBuilder> m_assemblies;
    std::shared_ptr<const ProfileSource> m_profile;
    mutable std::once_flag m_indexing;
    mutable std::optional<SampledBytes> m_sampledBytes;
    mutable std::mutex m_mutex;
    mutable std::unordered_map<CompilationId, std::shared_ptr<const Inspection>> m_inspected;
};

// C2 compiled it, and the log has all its decisions.
bool isInspectable(const JitLog& log, const Compilation& compilation);

} // namespace jitlens
