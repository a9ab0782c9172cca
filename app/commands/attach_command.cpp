#include "app/commands/command.h"

#include "app/attach/attach.h"
#include "app/platform/platform.h"
#include "model/base/input_error.h"

#include <fmt/format.h>

namespace jitlens {
namespace {

ExitStatus runAttach(Invocation& call)
{
    const auto& arguments = call.arguments();
    const auto pid = arguments.positionalArguments().front();
    const AttachRequest request{pid.toInt(), arguments.value("output"),
                                call.number("seconds").value_or(AttachRequest::DefaultSeconds)};
    if (request.process <= 0)
        throw InputError(fmt::format(R"("{}" is no process id. "jps" lists those of the JVMs.)", pid.toStdString()));
    if (request.file.isEmpty())
        throw InputError("Name the file to write, with -o FILE.");
    if (request.seconds > AttachRequest::MostSeconds)
        throw InputError(fmt::format("--seconds takes at most {}, a day.", AttachRequest::MostSeconds));

    // Ctrl+C must end the agent too, and leave no files.
    listenForEndRequests(SecondRequest::IsIgnored);
    const auto attached = attachTo(request, [](double /*seconds*/) { return !isAskedToEnd(); });
    if (!attached)
        throw InputError(fmt::format("Cancelled. {} was not written.", request.file.toStdString()));
    call.say(fmt::format("wrote {}  nmethods: {}, samples: {}", request.file.toStdString(), attached->nmethods,
                         attached->samples));
    for (const auto& warning : attached->warnings)
        call.warn({warning.toStdString()});
    return ExitStatus::Done;
}

} // namespace

Command attachCommand()
{
    return {.name = "attach",
            .synopsis = "PID",
            .purpose = "Take a running JVM's compiled code, and sample it for a while.",
            .options = {{{"o", "output"}, "The file to write, which opens as a LOG. Required.", "FILE"},
                        {"seconds", "How long to sample; 10 by default.", "N"}},
            .run = runAttach,
            .takesCommonOptions = false};
}

} // namespace jitlens
