#pragma once

#include "model/log/location.h"
#include "model/run/run.h"
#include "model/source/file_place.h"

#include <QDateTime>

#include <map>

namespace jitlens {

// Finds the user's own file and line for places in a run. One thread uses it at a time.
class FilePlaces
{
public:
    explicit FilePlaces(const Run& run);

    // The location's row. Without one, the head of its method.
    FilePlace of(const Location& location);
    // The path of the user's file that this one is, or is a copy of. Empty if there is none.
    std::string pathOf(const SourceFile& file, const std::string& className);
    // Forgets all if the user has saved one of the files since it was read, and says so.
    bool forgetIfSaved();

private:
    struct Original
    {
        std::string path;
        // As from unchangedLines.
        std::vector<int> lines;
        QDateTime saved;
    };

    const Original& originalFor(const SourceFile& file, const std::string& className);

    const Run& m_run;
    std::map<std::string, Original> m_originals;
};

} // namespace jitlens
