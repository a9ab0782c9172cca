#pragma once

#include "app/agent/jvm.h"
#include "parsers/agent/agent_format.h"

#include <ucontext.h>

namespace jitlens::agent {

using AgentFormat::MostFrames;

// As AsyncGetCallTrace fills it.
struct CallFrame
{
    jint bci;
    jmethodID method;
};

struct JavaStack
{
    AgentFormat::StackSource source;
    int depth;
    CallFrame frames[MostFrames]; // innermost first
};

// On a Java thread. False if this JVM's stacks cannot be walked.
bool prepareStackWalks(JNIEnv* jni);
// Of the current thread, from a signal handler.
void walkStack(const ucontext_t& context, JavaStack& stack);
const void* programCounterOf(const ucontext_t& context);

} // namespace jitlens::agent
