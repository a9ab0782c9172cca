#pragma once

#include "app/recording/record_request.h"
#include "model/log/vm_info.h"

namespace jitlens {

// What would make a run again. It comes from files, so the user has to see it before it runs.
struct Rerun
{
    RecordRequest request;
    QString mainClass;
    // No recording has the command. It is put together from the log, which keeps no quotes.
    bool isRebuilt = false;
};

Rerun rerunOf(const VmInfo& vm, const QString& logFolder, const QStringList& addedOptions);

} // namespace jitlens
