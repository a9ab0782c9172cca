#include "app/agent/allocation_samples.h"

#include "app/agent/libc.h"
#include "app/agent/stack_walk.h"
#include "app/agent/written.h"

#include <algorithm>
#include <atomic>

namespace jitlens::agent {
namespace {

// HotSpot's own default.
constexpr int LeastMeanBytes = 512 << 10;
constexpr int MostMeanBytes = 512 << 20;

std::atomic<int> meanBytes = LeastMeanBytes;
std::atomic<unsigned> allocationCount = 0;
std::atomic<std::uint64_t> batchStart = 0;
bool samplesAllocations = false;

std::uint64_t cpuMicros()
{
    timespec time{};
    clock_gettime(CLOCK_PROCESS_CPUTIME_ID, &time);
    return time.tv_sec * 1'000'000 + time.tv_nsec / 1000;
}

// However fast the program allocates, this keeps to between 16 and 64 samples in a second of its CPU time.
void adaptInterval()
{
    constexpr unsigned batch = 16;
    constexpr std::uint64_t shortestMicros = batch * 1'000'000 / 64;
    if (++allocationCount % batch != 0)
        return;
    const std::uint64_t now = cpuMicros();
    const std::uint64_t micros = now - batchStart.exchange(now);
    const int before = meanBytes;
    int after = before;
    if (micros < shortestMicros)
        after = std::min(2 * before, MostMeanBytes);
    else if (micros > 4 * shortestMicros)
        after = std::max(before / 2, LeastMeanBytes);
    if (after != before && jvm.jvmti->SetHeapSamplingInterval(after) == JVMTI_ERROR_NONE)
        meanBytes = after;
}

void JNICALL onAllocation(jvmtiEnv* jvmti, JNIEnv* /*jni*/, jthread /*thread*/, jobject /*object*/, jclass type,
                          jlong size)
{
    const std::uint64_t now = nowInMicros();
    const int mean = meanBytes;
    adaptInterval();
    jvmtiFrameInfo frames[MostFrames];
    jint depth = 0;
    if (jvmti->GetStackTrace(nullptr, 0, MostFrames, frames, &depth) != JVMTI_ERROR_NONE)
        depth = 0;
    Allocated<char> signature;
    jvmti->GetClassSignature(type, signature.out(), nullptr);

    const FileLock lock;
    std::uint32_t frame = 0;
    while (depth-- > 0)
        frame = frameNumber(lock, frame, frames[depth].method, static_cast<std::int32_t>(frames[depth].location));
    RecordWriter record(lock, AgentFormat::Record::Allocation);
    record.put<std::uint64_t>(now).put<std::uint32_t>(currentThreadId()).put<std::uint32_t>(frame);
    record.put<std::uint64_t>(size).put<std::uint32_t>(mean).text(signature.get());
}

jvmtiCapabilities allocationCapability()
{
    jvmtiCapabilities capabilities{};
    capabilities.can_generate_sampled_object_alloc_events = 1;
    return capabilities;
}

} // namespace

void listenForAllocations(jvmtiEventCallbacks& callbacks)
{
    callbacks.SampledObjectAlloc = onAllocation;
}

void startAllocationSamples()
{
    constexpr int firstJdk = 11;
    if (jvm.feature < firstJdk)
        return;
    const jvmtiCapabilities capability = allocationCapability();
    if (jvm.jvmti->AddCapabilities(&capability) != JVMTI_ERROR_NONE)
        return giveUp("There are no allocation samples, since another agent takes them. Run without it to get them.");
    samplesAllocations = true;
    meanBytes = LeastMeanBytes;
    batchStart = cpuMicros();
    jvm.jvmti->SetHeapSamplingInterval(LeastMeanBytes);
    jvm.jvmti->SetEventNotificationMode(JVMTI_ENABLE, JVMTI_EVENT_SAMPLED_OBJECT_ALLOC, nullptr);
}

void stopAllocationSamples()
{
    if (!samplesAllocations)
        return;
    samplesAllocations = false;
    jvm.jvmti->SetEventNotificationMode(JVMTI_DISABLE, JVMTI_EVENT_SAMPLED_OBJECT_ALLOC, nullptr);
    jvm.jvmti->SetHeapSamplingInterval(LeastMeanBytes);
    const jvmtiCapabilities capability = allocationCapability();
    jvm.jvmti->RelinquishCapabilities(&capability);
}

} // namespace jitlens::agent
