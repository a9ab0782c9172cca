#pragma once

#include "model/instrument/run_part.h"
#include "model/table/table.h"
#include "model/text/notice.h"

namespace jitlens {

// Leads from a sampled frame to its code. Immutable.
class SampledCode
{
public:
    // The part must have heat.
    explicit SampledCode(RunPart& part);

    const Heat& heat() const { return *m_heat; }
    const Profile& profile() const { return m_heat->profile(); }
    MethodName nameOf(SampledMethodId method) const { return m_log->named(profile().method(method).name); }
    // Its instruction: in the copy that ran, if samples tell that, else in the method's best. Nothing if it is not
    // Java.
    std::optional<Location> locate(StackId frame) const;
    // Of two frames that one row sums, the one that it should lead to. Either can be None.
    StackId hotter(StackId left, StackId right) const;

private:
    std::optional<FrameRef> copyOf(StackId frame) const;

    std::shared_ptr<const JitLog> m_log;
    std::shared_ptr<const Heat> m_heat;
    // By frame: the compilation of the hottest instruction in it, or in what is inlined into it.
    std::vector<CompilationId> m_compilations;
};

using SharedSampledCode = std::shared_ptr<const SampledCode>;

// Null if the run has no samples.
SharedSampledCode sampledCodeOf(RunPart& part);

// Empty where the samples are too few for a share.
Value shareCell(std::int64_t samples, std::int64_t base);
// "1,200 samples of CPU time, 800 of them on Java threads."
std::string samplesInWords(const Heat& heat);
// What the profile says of itself.
std::vector<Notice> noticesOf(const ProfileInfo& info);
// Adds those, and what the samples are, to the table's note and warnings.
void addProfileNotes(Table& table, const Heat& heat);

} // namespace jitlens
