#pragma once

#include "app/agent/jvm.h"

// For a counted run: at which instructions exceptions left the code, and where they were caught.
namespace jitlens::agent {

void listenForExceptions(jvmtiEventCallbacks& callbacks);
// Only while the JVM loads the agent. It changes the compiled code, and makes each throw slow.
void startWatchingExceptions();
// When the JVM exits. Does nothing unless they were watched.
void writeExceptions();

} // namespace jitlens::agent
