#pragma once

#include "app/servers/served_log.h"

#include <iosfwd>

namespace jitlens {

// Speaks the Language Server Protocol until "exit", or the end of the input. Gives whether "shutdown" came before.
bool serveLsp(std::istream& in, std::ostream& out, const ServedLog& log);

} // namespace jitlens
