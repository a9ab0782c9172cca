#pragma once

#include "parsers/input_file.h"
#include "parsers/log/log_kind.h"
#include "parsers/log/read_options.h"

#include <map>
#include <optional>

namespace jitlens {

// A log as plain bytes that can be read by offset.
struct LogInput
{
    std::shared_ptr<const InputFile> file;
    LogKind kind{};
    std::string name; // for messages
    // Unpacked or piped into a temporary file, which no JVM adds to.
    bool isCopy = false;
    // Compiler threads' files that were packed with the log, by name.
    std::map<QString, std::shared_ptr<const InputFile>> threadFiles;
    std::vector<std::string> warnings;
};

// Takes a file, packed or not, or "-" for standard input. Throws InputError and Cancelled.
LogInput openLogInput(const QString& path, const ReadOptions& options);

// How to know a file that is no log, by its first HeadBytes.
struct InputTest
{
    bool (*accepts)(std::string_view head);
    // Throws InputError.
    void (*refuse)(const std::string& name, std::string_view head);
};

// The same for such a file.
LogInput openOtherInput(const QString& path, const ReadOptions& options, const InputTest& test);
// The first HeadBytes, unpacked. Nothing for an archive, or for what is not a regular file. Throws InputError.
std::optional<std::string> headOfInput(const QString& path);

} // namespace jitlens
