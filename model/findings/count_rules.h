#pragma once

#include "model/findings/rule.h"

namespace jitlens {

// The counted run shows that it does not go both ways equally often, whatever the profile says.
bool isUnevenInCountedRun(Observations& seen, Site branch);
// At a virtual call: the counted run's commonest class, if it has many of the calls and C2's profile does not name it.
const CountedReceiver* hiddenReceiverAt(Observations& seen, const EventView& call);

} // namespace jitlens
