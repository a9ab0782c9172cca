#pragma once

#include "parsers/run_additions.h"

namespace jitlens {

// What a server's command line says.
struct ServedLog
{
    QString path; // empty if none is given
    QString jvm;  // the value of --jvm
    RunAdditions additions;
};

// It differs once the file has been written or replaced.
QString stampOf(const QString& path);

} // namespace jitlens
