#include "app/platform.h"

#include <QtGlobal>

#ifdef Q_OS_WIN
#include <io.h>
#else
#include <unistd.h>
#endif

namespace jitlens {

bool standardOutputIsTerminal()
{
    return isatty(1) != 0;
}

} // namespace jitlens
