#include "app/platform.h"

#include <QtGlobal>

#ifdef Q_OS_WIN
#include <io.h>
#else
#include <unistd.h>
#endif

namespace jitlens {

bool isTerminal(int descriptor)
{
    return isatty(descriptor) != 0;
}

} // namespace jitlens
