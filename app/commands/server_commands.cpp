#include "app/commands/command.h"

#include "app/platform/platform.h"
#include "app/servers/lsp_server.h"
#include "app/servers/mcp_server.h"
#include "model/base/input_error.h"

#include <QFileInfo>

#include <iostream>

namespace jitlens {
namespace {

ServedLog servedLogOf(const Invocation& call)
{
    const auto& arguments = call.arguments();
    const auto path = arguments.positionalArguments().value(0);
    if (path == u"-" || call.additions().profile == u"-" || arguments.isSet("output"))
        throw InputError("A server talks on standard input and output. Give files, and leave -o out.");
    makeStandardStreamsBinary();
    return {path, arguments.value("jvm"), call.additions()};
}

ExitStatus runMcp(Invocation& call)
{
    const ServedLog log = servedLogOf(call);
    call.output([&](std::ostream& out) { serveMcp(std::cin, out, log); });
    return ExitStatus::Done;
}

ExitStatus runLsp(Invocation& call)
{
    const ServedLog log = servedLogOf(call);
    bool wasShutDown = false;
    call.output([&](std::ostream& out) { wasShutDown = serveLsp(std::cin, out, log); });
    return wasShutDown ? ExitStatus::Done : ExitStatus::NotShutDown;
}

} // namespace

std::vector<Command> serverCommands()
{
    return {{.name = "lsp",
             .synopsis = "[LOG]",
             .purpose = "Show decisions and findings in an editor; by default those of the newest log.",
             .options = {{"stdio", "Changes nothing. Some editors pass it."}},
             .run = runLsp,
             .picksJvmItself = true},
            {.name = "mcp",
             .synopsis = "[LOG]",
             .purpose = "Answer a coding agent's questions about logs.",
             .run = runMcp,
             .picksJvmItself = true}};
}

} // namespace jitlens
