#include "app/agent/graal_log.h"

#include "app/agent/jvm.h"

#include <unistd.h>

#include <climits>
#include <cstdio>
#include <cstring>
#include <initializer_list>

namespace jitlens::agent {

void giveGraalAFolderOfItsOwn()
{
    for (const char* property : {"jdk.graal.OptimizationLogPath", "graal.OptimizationLogPath"}) {
        Allocated<char> shared;
        if (jvm.jvmti->GetSystemProperty(property, shared.out()) != JVMTI_ERROR_NONE
            || !std::strstr(shared.get(), ".jitlens/optimization-log"))
            continue;
        char own[PATH_MAX];
        if (std::snprintf(own, sizeof own, "%s/%d", shared.get(), getpid()) < PATH_MAX)
            jvm.jvmti->SetSystemProperty(property, own);
    }
}

} // namespace jitlens::agent
