// JMH's BaseRunner.runBenchmark reads System.currentTimeMillis three times: before the warm-up, before the measurement
// and after it. The agent stands in for that native method. Compiled code has an intrinsic, and never comes here.

#include "app/agent/jmh_fork.h"

#include "app/agent/agent_file.h"
#include "app/agent/libc.h"

#include <cstdio>
#include <cstring>

namespace jitlens::agent {
namespace {

using Clock = jlong(JNICALL*)(JNIEnv*, jclass);

Clock jvmClock = nullptr;
// The one that loads the agent goes on to run main.
pthread_t mainThread;
int clockReadings = 0;

bool isCalledByRunBenchmark()
{
    jmethodID caller = nullptr;
    jlocation location = 0;
    jclass holder = nullptr;
    Allocated<char> name;
    Allocated<char> signature;
    return jvm.jvmti->GetFrameLocation(nullptr, 1, &caller, &location) == JVMTI_ERROR_NONE
           && jvm.jvmti->GetMethodName(caller, name.out(), nullptr, nullptr) == JVMTI_ERROR_NONE
           && std::strcmp(name.get(), "runBenchmark") == 0
           && jvm.jvmti->GetMethodDeclaringClass(caller, &holder) == JVMTI_ERROR_NONE
           && jvm.jvmti->GetClassSignature(holder, signature.out(), nullptr) == JVMTI_ERROR_NONE
           && std::strcmp(signature.get(), "Lorg/openjdk/jmh/runner/BaseRunner;") == 0;
}

// The right to read local variables would change what C2 does, so the object is found among the heap's roots.
jobject paramsOnStack()
{
    constexpr jlong classTag = 1;
    static constexpr jlong paramsTag = 2;
    jvmtiHeapCallbacks callbacks{};
    callbacks.heap_reference_callback = [](jvmtiHeapReferenceKind kind, const jvmtiHeapReferenceInfo*, jlong tagOfClass,
                                           jlong, jlong, jlong* tag, jlong*, jint, void*) -> jint {
        if (kind == JVMTI_HEAP_REFERENCE_STACK_LOCAL && tagOfClass == classTag)
            *tag = paramsTag;
        return 0;
    };
    jclass paramsClass = jvm.loadedClass("Lorg/openjdk/jmh/infra/BenchmarkParams;");
    if (!paramsClass)
        return nullptr;
    jint count = 0;
    Allocated<jobject> objects;
    const bool isFound =
        jvm.jvmti->SetTag(paramsClass, classTag) == JVMTI_ERROR_NONE
        && jvm.jvmti->FollowReferences(0, nullptr, nullptr, &callbacks, nullptr) == JVMTI_ERROR_NONE
        && jvm.jvmti->GetObjectsWithTags(1, &paramsTag, &count, objects.out(), nullptr) == JVMTI_ERROR_NONE;
    return isFound && count == 1 ? objects[0] : nullptr;
}

// Null once an earlier call has failed.
template <typename... Arguments>
jobject callJava(JNIEnv* jni, jobject receiver, const char* name, const char* descriptor, Arguments... arguments)
{
    if (!receiver || jni->ExceptionCheck())
        return nullptr;
    jmethodID method = jni->GetMethodID(jni->GetObjectClass(receiver), name, descriptor);
    jobject result = method ? jni->CallObjectMethod(receiver, method, arguments...) : nullptr;
    return jni->ExceptionCheck() ? nullptr : result;
}

void writeJavaText(JNIEnv* jni, const char* key, jobject text)
{
    if (const char* value = text ? jni->GetStringUTFChars(static_cast<jstring>(text), nullptr) : nullptr) {
        writeProperty(key, value);
        jni->ReleaseStringUTFChars(static_cast<jstring>(text), value);
    }
}

void writeBenchmark(JNIEnv* jni)
{
    constexpr auto givesText = "()Ljava/lang/String;";
    jobject params = paramsOnStack();
    writeJavaText(jni, "jmh.benchmark", callJava(jni, params, "getBenchmark", givesText));
    jobject mode = callJava(jni, params, "getMode", "()Lorg/openjdk/jmh/annotations/Mode;");
    writeJavaText(jni, "jmh.mode", callJava(jni, mode, "shortLabel", givesText));
    jobject keys = callJava(jni, params, "getParamsKeys", "()Ljava/util/Collection;");
    auto* names = static_cast<jobjectArray>(callJava(jni, keys, "toArray", "()[Ljava/lang/Object;"));
    constexpr int mostParameters = 32;
    for (int i = 0; names && !jni->ExceptionCheck() && i < jni->GetArrayLength(names) && i < mostParameters; ++i) {
        auto* name = static_cast<jstring>(jni->GetObjectArrayElement(names, i));
        const char* text = jni->GetStringUTFChars(name, nullptr);
        if (!text)
            return;
        char key[200];
        std::snprintf(key, sizeof key, "jmh.param.%s", text);
        jni->ReleaseStringUTFChars(name, text);
        writeJavaText(jni, key, callJava(jni, params, "getParam", "(Ljava/lang/String;)Ljava/lang/String;", name));
    }
}

void noteClockReading(JNIEnv* jni, jlong millis)
{
    char text[24];
    std::snprintf(text, sizeof text, "%lld", static_cast<long long>(millis));
    ++clockReadings;
    if (clockReadings == 1)
        writeBenchmark(jni);
    else
        writeProperty(clockReadings == 2 ? "jmh.measurement.start" : "jmh.measurement.end", text);
}

jlong JNICALL readClock(JNIEnv* jni, jclass system)
{
    constexpr int readingsInFork = 3;
    constexpr int mostReferences = 256;
    const jlong millis = jvmClock(jni, system);
    if (pthread_equal(pthread_self(), mainThread) && clockReadings < readingsInFork && isCalledByRunBenchmark()) {
        if (jni->EnsureLocalCapacity(mostReferences) == JNI_OK)
            noteClockReading(jni, millis);
        jni->ExceptionClear();
    }
    return millis;
}

void JNICALL onNativeBind(jvmtiEnv* /*jvmti*/, JNIEnv* /*jni*/, jthread /*thread*/, jmethodID /*method*/, void* address,
                          void** newAddress)
{
    if (address == reinterpret_cast<void*>(jvmClock))
        *newAddress = reinterpret_cast<void*>(readClock);
}

} // namespace

void listenForJmh(jvmtiEventCallbacks& callbacks)
{
    callbacks.NativeMethodBind = onNativeBind;
}

void startWatchingJmh()
{
    Allocated<char> command;
    if (jvm.jvmti->GetSystemProperty("sun.java.command", command.out()) != JVMTI_ERROR_NONE || !command.get()
        || !std::strstr(command.get(), "org.openjdk.jmh.runner.ForkedMain "))
        return;
    mainThread = pthread_self();
    jvmClock = reinterpret_cast<Clock>(jvm.symbol("JVM_CurrentTimeMillis"));
    // Neither changes what the compilers do.
    jvmtiCapabilities capabilities{};
    capabilities.can_generate_native_method_bind_events = 1;
    capabilities.can_tag_objects = 1;
    if (jvmClock && jvm.jvmti->AddCapabilities(&capabilities) == JVMTI_ERROR_NONE)
        jvm.jvmti->SetEventNotificationMode(JVMTI_ENABLE, JVMTI_EVENT_NATIVE_METHOD_BIND, nullptr);
}

} // namespace jitlens::agent
