#pragma once

#include "model/log/jit_log.h"
#include "parsers/jits/truffle_trace.h"

namespace jitlens {

// Gives Truffle's compilations in HotSpot's log their guest functions, and adds what the trace tells. Either can be
// empty.
std::shared_ptr<const JitLog> withGuestCode(const JitLog& log, const TruffleTrace& trace);

} // namespace jitlens
