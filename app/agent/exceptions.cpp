#include "app/agent/exceptions.h"

#include "app/agent/written.h"

#include <algorithm>
#include <cstdlib>
#include <cstring>

namespace jitlens::agent {
namespace {

constexpr std::size_t ExitSlots = 1 << 18;

struct InstructionExits
{
    jmethodID method;
    jlocation bci;
    std::uint64_t left;
    std::uint64_t mayHaveLeft;
    std::uint64_t caught;
    std::uint64_t overflows;
};

// A thread's stack at its last throw, innermost first, until a handler shows how far that unwound it.
struct Throw
{
    jint depth;
    jvmtiFrameInfo* frames;
};

// All under the file's lock.
InstructionExits* exitTable = nullptr;
std::uint32_t usedExitSlots = 0;
bool hasMissedExits = false;

InstructionExits& exitsAt(const FileLock& /*lock*/, const jvmtiFrameInfo& frame)
{
    static InstructionExits unkept;
    if (frame.location < 0)
        return unkept;
    for (std::uint64_t slot = hashOfBytes(&frame, sizeof frame);; ++slot) {
        InstructionExits& exits = exitTable[slot % ExitSlots];
        if (exits.method == frame.method && exits.bci == frame.location)
            return exits;
        if (exits.method)
            continue;
        if (usedExitSlots > ExitSlots / 4 * 3) {
            hasMissedExits = true;
            return unkept;
        }
        ++usedExitSlots;
        return exits = {frame.method, frame.location, 0, 0, 0, 0};
    }
}

// The caller frees it. Null if the JVM does not give it.
Throw* stackOf(jthread thread)
{
    jint depth = 0;
    if (jvm.jvmti->GetFrameCount(thread, &depth) != JVMTI_ERROR_NONE)
        return nullptr;
    auto* stack = static_cast<Throw*>(std::malloc(sizeof(Throw) + depth * sizeof(jvmtiFrameInfo)));
    if (!stack)
        return nullptr;
    *stack = {0, reinterpret_cast<jvmtiFrameInfo*>(stack + 1)};
    if (depth > 0 && jvm.jvmti->GetStackTrace(thread, 0, depth, stack->frames, &stack->depth) != JVMTI_ERROR_NONE) {
        std::free(stack);
        return nullptr;
    }
    return stack;
}

Throw* exchangeLastThrow(Throw* next)
{
    void* last = nullptr;
    jvm.jvmti->GetThreadLocalStorage(nullptr, &last);
    jvm.jvmti->SetThreadLocalStorage(nullptr, next);
    return static_cast<Throw*>(last);
}

bool isStackOverflow(JNIEnv* jni, jobject exception)
{
    Allocated<char> signature;
    return jvm.jvmti->GetClassSignature(jni->GetObjectClass(exception), signature.out(), nullptr) == JVMTI_ERROR_NONE
           && std::strcmp(signature.get(), "Ljava/lang/StackOverflowError;") == 0;
}

// Native code or the JVM can end an exception, and no event tells where. So each frame may be left, until a catch.
void JNICALL onThrow(jvmtiEnv* /*jvmti*/, JNIEnv* jni, jthread /*thread*/, jmethodID /*method*/, jlocation /*bci*/,
                     jobject exception, jmethodID /*catcher*/, jlocation /*handler*/)
{
    Throw* thrown = stackOf(nullptr);
    std::free(exchangeLastThrow(thrown));
    const bool isOverflow = isStackOverflow(jni, exception);
    const FileLock lock;
    hasMissedExits |= !thrown;
    if (isOverflow && thrown && thrown->depth > 0)
        ++exitsAt(lock, thrown->frames[0]).overflows;
    for (jint i = 0; thrown && i < thrown->depth; ++i)
        ++exitsAt(lock, thrown->frames[i]).mayHaveLeft;
}

void JNICALL onCatch(jvmtiEnv* jvmti, JNIEnv* /*jni*/, jthread /*thread*/, jmethodID method, jlocation handler,
                     jobject /*exception*/)
{
    Throw* thrown = exchangeLastThrow(nullptr);
    jint depth = 0;
    jvmti->GetFrameCount(nullptr, &depth);
    const jint catcher = thrown && depth > 0 ? thrown->depth - depth : -1;
    const bool isOfThatThrow = catcher >= 0 && thrown->frames[catcher].method == method;
    {
        const FileLock lock;
        ++exitsAt(lock, {method, handler}).caught;
        for (jint i = 0; isOfThatThrow && i < thrown->depth; ++i) {
            InstructionExits& exits = exitsAt(lock, thrown->frames[i]);
            --exits.mayHaveLeft;
            exits.left += i <= catcher ? 1 : 0;
        }
    }
    std::free(thrown);
}

// The exiting thread's calls never return. Another thread's still may, before the JVM prints its counters.
void addUnfinishedCalls(const jthread* threads, jint count)
{
    jthread exiting = nullptr;
    jvm.jvmti->GetCurrentThread(&exiting);
    for (jint i = 0; i < count; ++i) {
        const bool isExiting = jvm.jni()->IsSameObject(threads[i], exiting) == JNI_TRUE;
        Throw* stack = stackOf(threads[i]);
        const FileLock lock;
        for (jint frame = 0; stack && frame < stack->depth; ++frame) {
            InstructionExits& exits = exitsAt(lock, stack->frames[frame]);
            ++(isExiting ? exits.left : exits.mayHaveLeft);
        }
        std::free(stack);
    }
}

void addCallsOfPlatformThreads()
{
    jint count = 0;
    Allocated<jthread> threads;
    jvm.jvmti->GetAllThreads(&count, threads.out());
    addUnfinishedCalls(threads.get(), count);
}

// The JVM lists no virtual threads, so they are looked for in the heap.
void addCallsOfVirtualThreads()
{
    static constexpr jlong threadTag = 100;
    jclass virtualThread = jvm.loadedClass("Ljava/lang/VirtualThread;");
    if (!virtualThread)
        return;
    jvmtiCapabilities capability{};
    capability.can_tag_objects = 1;
    jvmtiHeapCallbacks callbacks{};
    callbacks.heap_iteration_callback = [](jlong, jlong, jlong* tag, jint, void*) -> jint {
        *tag = threadTag;
        return 0;
    };
    jint count = 0;
    Allocated<jobject> threads;
    if (jvm.jvmti->AddCapabilities(&capability) == JVMTI_ERROR_NONE
        && jvm.jvmti->IterateThroughHeap(0, virtualThread, &callbacks, nullptr) == JVMTI_ERROR_NONE
        && jvm.jvmti->GetObjectsWithTags(1, &threadTag, &count, threads.out(), nullptr) == JVMTI_ERROR_NONE)
        return addUnfinishedCalls(threads.get(), count);
    const FileLock lock;
    hasMissedExits = true;
}

} // namespace

void listenForExceptions(jvmtiEventCallbacks& callbacks)
{
    callbacks.Exception = onThrow;
    callbacks.ExceptionCatch = onCatch;
}

void startWatchingExceptions()
{
    jvmtiCapabilities capability{};
    capability.can_generate_exception_events = 1;
    if (jvm.jvmti->AddCapabilities(&capability) == JVMTI_ERROR_NONE)
        exitTable = static_cast<InstructionExits*>(std::calloc(ExitSlots, sizeof(InstructionExits)));
    if (!exitTable)
        return giveUp("This JVM does not let the agent watch exceptions, so fewer counts are exact.");
    jvm.jvmti->SetEventNotificationMode(JVMTI_ENABLE, JVMTI_EVENT_EXCEPTION, nullptr);
    jvm.jvmti->SetEventNotificationMode(JVMTI_ENABLE, JVMTI_EVENT_EXCEPTION_CATCH, nullptr);
}

void writeExceptions()
{
    if (!exitTable)
        return;
    addCallsOfPlatformThreads();
    addCallsOfVirtualThreads();
    if (const FileLock lock; !hasMissedExits) {
        RecordWriter record(lock, AgentFormat::Record::Exceptions);
        record.put<std::uint32_t>(usedExitSlots);
        std::for_each(exitTable, exitTable + ExitSlots, [&](const InstructionExits& exits) {
            if (!exits.method)
                return;
            record.pointer(exits.method).put<std::uint16_t>(exits.bci);
            record.put<std::uint64_t>(exits.left)
                .put<std::uint64_t>(exits.mayHaveLeft)
                .put<std::uint64_t>(exits.caught)
                .put<std::uint64_t>(exits.overflows);
        });
        return;
    }
    giveUp("The agent could not keep up with the program's exceptions, so fewer counts are exact.");
}

} // namespace jitlens::agent
