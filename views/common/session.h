#pragma once

#include "model/analysis/method_index.h"
#include "model/assembly/assembly_builder.h"
#include "model/bytecode/listing_builder.h"
#include "model/instrument/replay.h"
#include "model/log/journal.h"
#include "model/source/source_file.h"

#include <QString>

namespace jitlens {

// An open log with all that the pages read on demand. It is made off the UI thread, and then belongs to it.
struct Session
{
    QString path;
    std::shared_ptr<const JitLog> log;
    std::shared_ptr<const JournalSource> journals;
    std::shared_ptr<const MachineCodeSource> machineCode;
    std::shared_ptr<const MethodIndex> methods;
    std::shared_ptr<ListingBuilder> listings;
    std::shared_ptr<AssemblyBuilder> assemblies;
    std::shared_ptr<SourceFinder> sources;
    std::vector<std::string> classPathWarnings;
    // Its JVM seems to be running still.
    bool isLive = false;

    // Each call gives another, for work on another thread.
    ClassOpener openClasses;
    std::function<std::shared_ptr<SourceFinder>()> openSources;
    TextOpener openText;
};

} // namespace jitlens
