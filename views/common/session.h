#pragma once

#include "model/analysis/method_index.h"
#include "model/bytecode/listing_builder.h"
#include "model/log/journal.h"

#include <QString>

namespace jitlens {

// An open log with all that the pages read on demand. It is made off the UI thread, and then belongs to it.
struct Session
{
    QString path;
    std::shared_ptr<const JitLog> log;
    std::shared_ptr<const JournalSource> journals;
    std::shared_ptr<const MethodIndex> methods;
    std::shared_ptr<ListingBuilder> listings;
    std::vector<std::string> classPathWarnings;
};

} // namespace jitlens
