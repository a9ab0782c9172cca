#pragma once

#include "model/queries/check_query.h"

namespace jitlens {

// One JVM of a recording. Its runs are opened in turn, so that the recording need not fit into memory.
struct CheckedJvm
{
    std::string name;
    // Empty for a JVM that only a baseline has.
    std::function<SharedRun()> open;
    // For each baseline, the JVM's counterpart there. Empty if it has none.
    std::vector<std::function<SharedRun()>> openBaselines;
};

// One result for each rule: it holds if it concerns some JVM, and holds in each that it concerns. The rules' own
// openBaselines are not used. onJudged sees each run before it is closed.
std::vector<CheckResult> queryRecordingCheck(const std::vector<CheckedJvm>& jvms, const CheckRequest& request,
                                             const std::function<void(const Run&)>& onJudged);

} // namespace jitlens
