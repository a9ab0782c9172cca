#pragma once

#include "model/compare/comparison.h"
#include "model/instrument/filter.h"

namespace jitlens {

struct DiffRequest
{
    // Limits the changes to the matching methods, and pairs those methods' listings.
    std::optional<std::string> pattern;
    // With either, two compilations are compared and not the runs.
    Both<std::optional<int>> compileIds;
    Filter filter;
    // A change counts only if it differs from these too. Each is opened when its turn comes.
    std::vector<std::function<SharedRun()>> otherBaselines;

    bool isOfCompilations() const { return compileIds[Old] || compileIds[New]; }
};

struct DiffResult
{
    // For further questions about the two runs, from one thread at a time.
    std::shared_ptr<Comparison> comparison;
    Diff diff;
    std::vector<FramePair> listings;
};

// Keeps the changes that pass in either run. A change's owner can be that of its callee.
void filterChanges(Diff& diff, const Run& before, const Run& after, Filter filter);

// Nothing if no method matches, or the compilations have none in common.
std::optional<DiffResult> queryDiff(const Run& before, const Run& after, const DiffRequest& request);

// Within one run: the method's best compilation, and the last other one that can be compared with it.
FramePair lastTwoCompilations(const Comparison& comparison, MethodId method);

} // namespace jitlens
