#include "parsers/log/log_input.h"

#include "model/log/vm_info.h"
#include "parsers/input_error.h"

#include <fmt/core.h>

#include <QFileInfo>

namespace jitlens {

std::shared_ptr<const InputFile> openLogInput(const QString& path)
{
    const auto refuse = [&](std::string_view what) {
        return InputError(fmt::format("{} {}. JITLens reads the hotspot_pid<N>.log that a JVM writes when run with {}.",
                                      path.toStdString(), what, LoggingFlags));
    };
    const QFileInfo info(path);
    if (!info.exists())
        throw refuse("does not exist");
    if (info.isDir())
        throw refuse("is a folder");
    auto file = std::make_shared<const InputFile>(path);
    const auto start = file->read(0, 64 << 10);
    if (start.empty())
        throw refuse("is empty");
    if (start.find("<hotspot_log ") == std::string::npos)
        throw refuse("is not a compilation log");
    return file;
}

} // namespace jitlens
