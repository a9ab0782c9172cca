#pragma once

#include "app/commands/command.h"

#include <variant>

namespace jitlens {

struct WindowRequest
{
    QString logPath;
    QString methodPattern;
    RunAdditions additions;
};

// Runs the command that the arguments name, or says what the window should open. arguments[0] is the program.
std::variant<ExitStatus, WindowRequest> runCommandLine(const QStringList& arguments, Console& console);

} // namespace jitlens
