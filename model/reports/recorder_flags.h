#pragma once

#include "model/log/vm_info.h"

namespace jitlens {

// A JVM's flags, in their order, with blanks between them.
struct FlagsByAuthor
{
    std::string users;
    // What "jitlens record" added. Empty for any other log.
    std::string recorders;
};

FlagsByAuthor flagsByAuthor(const VmInfo& vm);

} // namespace jitlens
