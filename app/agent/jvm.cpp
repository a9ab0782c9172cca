#include "app/agent/jvm.h"

#include "app/agent/libc.h"

#include <cstring>

namespace jitlens::agent {

void* Jvm::symbol(const char* name) const
{
    // An embedding program may not have loaded the library into the global scope.
    Dl_info library{};
    if (dladdr(reinterpret_cast<void*>(jvmti->functions->GetVersionNumber), &library) == 0)
        return nullptr;
    void* handle = dlopen(library.dli_fname, RTLD_LAZY | RTLD_NOLOAD);
    return dlsym(handle ? handle : RTLD_DEFAULT, name);
}

JNIEnv* Jvm::jni() const
{
    void* env = nullptr;
    return vm->GetEnv(&env, JNI_VERSION_1_6) == JNI_OK ? static_cast<JNIEnv*>(env) : nullptr;
}

jclass Jvm::loadedClass(const char* signature) const
{
    jint count = 0;
    Allocated<jclass> classes;
    jclass found = nullptr;
    if (jvmti->GetLoadedClasses(&count, classes.out()) != JVMTI_ERROR_NONE)
        return nullptr;
    for (int i = 0; i < count; ++i) {
        if (Allocated<char> own; jvmti->GetClassSignature(classes[i], own.out(), nullptr) == JVMTI_ERROR_NONE
                                 && std::strcmp(own.get(), signature) == 0)
            found = classes[i];
        else
            jni()->DeleteLocalRef(classes[i]);
    }
    return found;
}

} // namespace jitlens::agent
