#pragma once

#include "app/recording/recorded_jvms.h"
#include "model/base/input_error.h"
#include "model/run/run.h"

#include <QStringList>

// --jvm: picking one of a recording's JVMs, and telling the user how to.
namespace jitlens {

constexpr auto AllJvms = "all";

// The pattern picks no JVM, or several.
class JvmChoiceError : public InputError
{
public:
    JvmChoiceError(const std::string& message, std::vector<std::string> jvms);

    // A line for each to choose from.
    const std::vector<std::string>& jvms() const { return *m_jvms; }

private:
    // Copying an exception must not throw.
    std::shared_ptr<const std::vector<std::string>> m_jvms;
};

// The log of the JVM that the values of --jvm pick from this log's recording; with none, this log. Throws InputError.
QString logOfJvm(const QString& log, const QStringList& patterns);
// "Worker (app-pid412.log)"
std::string jvmName(const LoggedJvm& jvm);

// For a launcher of JMH: a line for each fork, with the option that picks it.
std::vector<std::string> benchmarksStartedBy(const QString& log);
// A sentence, then a line for each other JVM of the recording whose JIT had the method, with the option that picks it.
// Empty if there is none, or if the run's own JIT had it.
std::vector<std::string> otherJvmsWithMethod(const Run& run, const std::string& pattern);

} // namespace jitlens
