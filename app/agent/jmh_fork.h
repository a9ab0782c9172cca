#pragma once

#include "app/agent/jvm.h"

// In a fork of JMH: which benchmark it runs, and when its measurement begins and ends. Nothing else tells: the fork
// gets its orders through a socket.
namespace jitlens::agent {

void listenForJmh(jvmtiEventCallbacks& callbacks);
// Only while the JVM loads the agent. In any other JVM it does nothing.
void startWatchingJmh();

} // namespace jitlens::agent
