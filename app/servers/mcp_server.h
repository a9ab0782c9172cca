#pragma once

#include "app/servers/served_log.h"

#include <iosfwd>

namespace jitlens {

// Speaks the Model Context Protocol, a message on each line, until the input ends.
void serveMcp(std::istream& in, std::ostream& out, const ServedLog& log);

} // namespace jitlens
