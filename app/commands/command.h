#pragma once

#include "model/assembly/assembly_builder.h"
#include "parsers/classpath/class_path.h"

#include <QCommandLineParser>

#include <functional>
#include <ostream>

namespace jitlens {

enum class ExitStatus : int { Done = 0, NoMatch = 1, Unusable = 2 };

struct Console
{
    std::ostream& out;
    std::ostream& err;
    bool outIsTerminal = false;
    bool errIsTerminal = false;
};

// One run of a command: its arguments, its log and where its result goes. Mistakes throw InputError.
class Invocation
{
public:
    Invocation(const QCommandLineParser& arguments, QStringList formats, Console& console);

    const QCommandLineParser& arguments() const { return m_arguments; }
    QString logPath() const { return m_arguments.positionalArguments().value(0); }
    // The METHOD argument, or * without one.
    std::string pattern() const { return m_arguments.positionalArguments().value(1, "*").toStdString(); }
    const QString& format() const { return m_format; }
    const ClassPathAdditions& additions() const { return m_additions; }
    std::optional<int> compileId() const;
    bool usesColor() const;

    // Loads the log on first use, and prints its warnings.
    const std::shared_ptr<const JitLog>& log();
    // The log's machine code, in the syntax that was asked for.
    AssemblyBuilder assembly();
    void warn(const std::vector<std::string>& warnings) const;
    // Names the nearest methods.
    ExitStatus reportNoMatch(const std::string& pattern);
    ExitStatus reportNoMatch(const QString& message) const;
    void output(const std::function<void(std::ostream&)>& write) const;

private:
    const QCommandLineParser& m_arguments;
    Console& m_console;
    QString m_format;
    ClassPathAdditions m_additions;
    std::shared_ptr<const JitLog> m_log;
    std::shared_ptr<const MachineCodeSource> m_machineCode;
};

struct Command
{
    QString name;
    QString synopsis; // its arguments: "LOG [METHOD]"
    QString purpose;
    QStringList formats; // the default first
    QList<QCommandLineOption> options;
    ExitStatus (*run)(Invocation&);
};

const std::vector<Command>& commands();

// The options that say where classes and sources are. The window takes them too.
QList<QCommandLineOption> classPathOptions();
// Throws InputError for a JDK or a class-load log that is none.
ClassPathAdditions classPathAdditions(const QCommandLineParser& arguments);

} // namespace jitlens
