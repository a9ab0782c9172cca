#pragma once

#include "model/listing/heat_column.h"
#include "model/run/run.h"

// Samples on the code of one method.
namespace jitlens {

struct SampledListing
{
    // With notices of what its heat cannot tell.
    std::shared_ptr<const Listing> listing;
    // Null in a run without samples.
    std::shared_ptr<const ListingHeat> heat;
    // The method's figures, and which samples they cover.
    std::string summary;
};

// The best compilation need not be the code that ran: a caller's copy or an OSR compilation can do all the work.
std::optional<FrameRef> copyThatRanInstead(const Run& run, std::optional<FrameRef> frame);
// Counts all of the method's samples.
SampledListing withSamples(const Run& run, Listing listing);
// Whether that takes no more than a few milliseconds, once the run has its heat.
bool isQuickToCount(const Run& run, const MethodName& method);

// Counts only those in the code of each listing's compilation, if the profile tells them apart.
class CompilationSamples
{
public:
    explicit CompilationSamples(const Run& run);

    SampledListing add(Listing listing);

private:
    const Run& m_run;
    // Counting takes a pass over all samples, and the next listing is most likely of the same compilation.
    CompilationId m_counted = CompilationId::None;
    std::optional<Heat> m_heat;
};

// Null in a run without samples.
std::shared_ptr<const CodeHeat> codeHeatOf(const Run& run, const MachineCode& code);
// In a compilation's code; for an inlined frame, in that code's copies of the frame's method.
std::int64_t samplesIn(const Run& run, FrameRef frame);

// Those with samples in their own code, the hottest first.
std::vector<CompilationId> sampledCompilations(const Run& run);

struct HotPlace
{
    FrameId frame = FrameId::None;
    int bci = EntryBci;
};

// In the listing and all that it inlined: by their own samples, and then the calls by those of their callees.
std::vector<HotPlace> hottestInstructions(const Run& run, const SampledListing& sampled);
// The same by source line, each as its hottest instruction. A callee without source counts for its call's line.
std::vector<HotPlace> hottestLines(const Run& run, const SampledListing& sampled);

// The Java methods that were sampled or counted, but that the JVM neither compiled nor inlined. By name.
std::vector<MethodName> ranButNotCompiled(const Run& run);
// A profile can lack descriptors. This adds one where the class file has only one method of the name.
MethodName withDescriptor(const Run& run, MethodName sampled);

} // namespace jitlens
