#pragma once

#include "model/log/journal.h"
#include "parsers/log/block_pipeline.h"

namespace jitlens {

struct LoadedLog
{
    std::shared_ptr<const JitLog> log;
    std::shared_ptr<const JournalSource> journals;
};

// Throws InputError and Cancelled.
LoadedLog loadLog(const QString& path, const ReadOptions& options = {});

} // namespace jitlens
