// The agent's entry points, and the course of a recording.

#include "app/agent/allocation_samples.h"
#include "app/agent/classes.h"
#include "app/agent/cpu_samples.h"
#include "app/agent/exceptions.h"
#include "app/agent/graal_log.h"
#include "app/agent/jmh_fork.h"
#include "app/agent/libc.h"
#include "app/agent/machine_code.h"
#include "app/agent/options.h"
#include "app/agent/vm_layout.h"
#include "app/agent/written.h"

#include <atomic>
#include <cerrno>
#include <csignal>
#include <cstdio>
#include <cstring>
#include <initializer_list>

namespace jitlens::agent {
namespace {

using AgentFormat::AttachResult;

constexpr int WriteEveryMillis = 50;
constexpr jvmtiEvent Events[]{
    JVMTI_EVENT_CLASS_LOAD,           JVMTI_EVENT_CLASS_PREPARE,          JVMTI_EVENT_THREAD_START,
    JVMTI_EVENT_COMPILED_METHOD_LOAD, JVMTI_EVENT_COMPILED_METHOD_UNLOAD, JVMTI_EVENT_DYNAMIC_CODE_GENERATED};

Options options;
std::atomic<bool> isClaimed = false;
// The JVM's exit and the thread that writes both come to end a recording.
pthread_mutex_t courseMutex = PTHREAD_MUTEX_INITIALIZER;
bool isRecording = false;

void writeStart(bool isAttached)
{
#ifdef __x86_64__
    constexpr const char* cpu = "amd64";
#else
    constexpr const char* cpu = "aarch64";
#endif
    {
        const FileLock lock;
        RecordWriter record(lock, AgentFormat::Record::Start);
        record.put<std::uint64_t>(nowInMicros()).put<std::uint32_t>(getpid()).put<std::uint8_t>(isAttached);
        record.put<std::uint32_t>(1000 * options.intervalMillis).text(cpu);
    }
    // Not all of them: others can hold secrets.
    for (const char* key : {"java.vm.name", "java.vm.version", "java.vm.specification.version", "java.home",
                            "java.class.path", "jdk.module.path", "sun.boot.class.path", "sun.java.command"}) {
        if (Allocated<char> value; jvm.jvmti->GetSystemProperty(key, value.out()) == JVMTI_ERROR_NONE && value.get())
            writeProperty(key, value.get());
    }
    if (char folder[PATH_MAX]; getcwd(folder, sizeof folder))
        writeProperty("user.dir", folder);
    flushFile();
}

void setEvents(jvmtiEventMode mode)
{
    for (const jvmtiEvent event : Events)
        jvm.jvmti->SetEventNotificationMode(mode, event, nullptr);
}

void startRecording(JNIEnv* jni)
{
    readVmLayout();
    setEvents(JVMTI_ENABLE);
    writeLoadedClasses(jni);
    jvm.jvmti->GenerateEvents(JVMTI_EVENT_DYNAMIC_CODE_GENERATED);
    jvm.jvmti->GenerateEvents(JVMTI_EVENT_COMPILED_METHOD_LOAD);
    if (options.intervalMillis > 0)
        startAllocationSamples();
    pthread_mutex_lock(&courseMutex);
    isRecording = true;
    if (options.intervalMillis > 0)
        startCpuSamples(jni, options.intervalMillis);
    pthread_mutex_unlock(&courseMutex);
}

void endRecording()
{
    pthread_mutex_lock(&courseMutex);
    const std::uint32_t lostSamples = isRecording ? stopCpuSamples() : 0;
    isRecording = false;
    {
        const FileLock lock;
        RecordWriter(lock, AgentFormat::Record::End).put<std::uint64_t>(nowInMicros()).put<std::uint32_t>(lostSamples);
        forgetAll(lock);
    }
    closeFile();
    pthread_mutex_unlock(&courseMutex);
}

// False once there is nothing more to write.
bool writeOn()
{
    sleepMillis(WriteEveryMillis);
    pthread_mutex_lock(&courseMutex);
    const bool goesOn = isRecording && isFileWanted();
    if (goesOn) {
        writeCpuSamples();
        flushFile();
    }
    pthread_mutex_unlock(&courseMutex);
    return goesOn;
}

// The JVM does not know this thread, so the program cannot see it, and it gets none of the program's signals.
void startWritingThread()
{
    const auto write = [](void*) -> void* {
        while (writeOn()) {
        }
        endRecording();
        return nullptr;
    };
    sigset_t all;
    sigset_t earlier;
    sigfillset(&all);
    sigprocmask(SIG_BLOCK, &all, &earlier);
    pthread_t thread{};
    const bool hasStarted = pthread_create(&thread, nullptr, write, nullptr) == 0;
    sigprocmask(SIG_SETMASK, &earlier, nullptr);
    if (!hasStarted) {
        giveUp("The agent stopped recording: it cannot start a thread.");
        endRecording();
    }
}

void JNICALL onVmReady(jvmtiEnv* jvmti, JNIEnv* jni, jthread /*thread*/)
{
    // Any earlier, and this would make the JVM drop its archive of classes.
    jvmti->SetEventNotificationMode(JVMTI_ENABLE, JVMTI_EVENT_CLASS_FILE_LOAD_HOOK, nullptr);
    startRecording(jni);
    startWritingThread();
}

void JNICALL onVmExit(jvmtiEnv* /*jvmti*/, JNIEnv* /*jni*/)
{
    awaitQueuedCode();
    writeExceptions();
    endRecording();
}

int featureOfJvm()
{
    Allocated<char> name;
    Allocated<char> version;
    if (jvm.jvmti->GetSystemProperty("java.vm.name", name.out()) != JVMTI_ERROR_NONE || std::strstr(name.get(), "J9")
        || jvm.jvmti->GetSystemProperty("java.vm.specification.version", version.out()) != JVMTI_ERROR_NONE)
        return 0;
    int feature = 0;
    const char* digits = version.get() + (std::strncmp(version.get(), "1.", 2) == 0 ? 2 : 0);
    for (; *digits >= '0' && *digits <= '9'; ++digits)
        feature = 10 * feature + (*digits - '0');
    return feature;
}

bool connect(JavaVM* vm)
{
    constexpr int oldestJdk = 8;
    // A second attach uses the first one's environment: disposing of it would race with its last events.
    if (void* env = nullptr; !jvm.jvmti && vm->GetEnv(&env, JVMTI_VERSION_1_2) == JNI_OK) {
        jvm = {vm, static_cast<jvmtiEnv*>(env)};
        jvm.feature = featureOfJvm();
    }
    if (jvm.feature < oldestJdk)
        return false;
    // None of these changes what the compilers do.
    jvmtiCapabilities capabilities{};
    capabilities.can_generate_compiled_method_load_events = 1;
    capabilities.can_get_bytecodes = 1;
    capabilities.can_get_constant_pool = 1;
    capabilities.can_get_line_numbers = 1;
    capabilities.can_get_source_file_name = 1;
    jvmtiEventCallbacks callbacks{};
    callbacks.VMInit = onVmReady;
    callbacks.VMDeath = onVmExit;
    listenForClasses(callbacks);
    listenForMachineCode(callbacks);
    listenForThreads(callbacks);
    listenForAllocations(callbacks);
    listenForExceptions(callbacks);
    listenForJmh(callbacks);
    return jvm.jvmti->AddCapabilities(&capabilities) == JVMTI_ERROR_NONE
           && jvm.jvmti->SetEventCallbacks(&callbacks, sizeof callbacks) == JVMTI_ERROR_NONE;
}

AttachResult prepare(JavaVM* vm, const char* optionText, bool isAttached)
{
    options = {};
    if (!options.parse(optionText))
        return AttachResult::BadOptions;
    if (!connect(vm))
        return AttachResult::NotSupported;
    if (!openFile(options.file, static_cast<std::uint64_t>(options.limitMegabytes) << 20))
        return AttachResult::CannotWrite;
    if (!startRemembering(FileLock())) {
        closeFile();
        return AttachResult::CannotWrite;
    }
    writeStart(isAttached);
    jvm.jvmti->SetEventNotificationMode(JVMTI_ENABLE, JVMTI_EVENT_VM_DEATH, nullptr);
    return AttachResult::Done;
}

void sayWhyNot(AttachResult result)
{
    char text[400];
    if (result == AttachResult::CannotWrite)
        std::snprintf(text, sizeof text, "Nothing is recorded: cannot write %.250s: %s.", options.file,
                      std::strerror(errno));
    if (result == AttachResult::BadOptions)
        giveUp("Nothing is recorded: the options are interval=MS, limit=MB and, last, file=PATH.");
    else if (result == AttachResult::NotSupported)
        giveUp("Nothing is recorded: this is no HotSpot JVM of JDK 8 or later.");
    else if (result == AttachResult::Busy)
        giveUp("The agent is given twice, and only the first one records.");
    else
        giveUp(text);
}

void load(JavaVM* vm, const char* optionText)
{
    // A harness passes its own options on to its forks, which then get them from the environment too.
    if (Options again; isClaimed && again.parse(optionText) && std::strcmp(again.file, options.file) == 0)
        return;
    const AttachResult result = isClaimed.exchange(true) ? AttachResult::Busy : prepare(vm, optionText, false);
    if (result != AttachResult::Done)
        return sayWhyNot(result);
    // From now on, the compilers note a position for every instruction.
    jvm.jvmti->SetEventNotificationMode(JVMTI_ENABLE, JVMTI_EVENT_COMPILED_METHOD_LOAD, nullptr);
    jvm.jvmti->SetEventNotificationMode(JVMTI_ENABLE, JVMTI_EVENT_VM_INIT, nullptr);
    if (options.exceptions != 0)
        startWatchingExceptions();
    startWatchingJmh();
    giveGraalAFolderOfItsOwn();
}

// All on the JVM's attach thread, so that nothing stays behind if the one who asked goes away.
AttachResult attach(JavaVM* vm, const char* optionText)
{
    if (isClaimed.exchange(true))
        return AttachResult::Busy;
    const AttachResult result = prepare(vm, optionText, true);
    if (result == AttachResult::Done) {
        startRecording(jvm.jni());
        const std::uint64_t end = nowInMicros() + std::uint64_t{1'000'000} * options.seconds;
        while (nowInMicros() < end && writeOn()) {
        }
        stopAllocationSamples();
        setEvents(JVMTI_DISABLE);
        jvm.jvmti->SetEventNotificationMode(JVMTI_DISABLE, JVMTI_EVENT_VM_DEATH, nullptr);
        endRecording();
    }
    isClaimed = false;
    return result;
}

} // namespace
} // namespace jitlens::agent

// Any other result would end the JVM.
JNIEXPORT jint JNICALL Agent_OnLoad(JavaVM* vm, char* options, void* /*reserved*/)
{
    jitlens::agent::load(vm, options);
    return JNI_OK;
}

JNIEXPORT jint JNICALL Agent_OnAttach(JavaVM* vm, char* options, void* /*reserved*/)
{
    return static_cast<jint>(jitlens::agent::attach(vm, options));
}
