#pragma once

#include "model/base/ids.h"

#include <string>

namespace jitlens {

// Where code is, for an editor, a build server or an agent. It outlives its run.
struct FilePlace
{
    std::string method;   // as JSON spells it
    std::string fileName; // empty if the class file does not say
    // The user's own file, and neither a copy nor an archive's entry. Empty if there is none.
    std::string path;
    // In that file as it is now. Unknown if edits have taken the line away.
    int line = Unknown;
    int lineInRun = Unknown;
    // The file was saved after the run, which kept no copy of it.
    bool mayHaveMoved = false;
};

} // namespace jitlens
