#pragma once

#include "model/findings/rule.h"

namespace jitlens {

// At a virtual call: the counted run's commonest class, if it has many of the calls and C2's profile does not name it.
const CountedReceiver* hiddenReceiverAt(Observations& seen, const EventView& call);

} // namespace jitlens
