#pragma once

#include "model/instrument/filter.h"
#include "model/run/run.h"
#include "parsers/classpath/class_path.h"
#include "views/export/formats.h"

#include <QCommandLineParser>

#include <functional>
#include <map>
#include <ostream>
#include <set>

namespace jitlens {

// "record" passes on any other.
enum class ExitStatus : int { Done = 0, NoMatch = 1, CheckFailed = 1, NotShutDown = 1, Unusable = 2 };

struct Console
{
    std::ostream& out;
    std::ostream& err;
    bool outIsTerminal = false;
    bool errIsTerminal = false;
};

struct Command;

// One run of a command: its arguments, its log and where its result goes. Mistakes throw InputError.
class Invocation
{
public:
    Invocation(const QCommandLineParser& arguments, const Command& command, Console& console);

    const QCommandLineParser& arguments() const { return m_arguments; }
    // LOG, or that of the JVM which --jvm picks.
    const QString& logPath() const { return m_logPath; }
    // The same for another log.
    QString logOfChosenJvm(const QString& path) const;
    // --jvm all
    bool wantsAllJvms() const;
    // The METHOD argument, or * without one.
    std::string pattern() const { return m_arguments.positionalArguments().value(1, "*").toStdString(); }
    const QString& format() const { return m_format; }
    DataFormat dataFormat() const;
    ListingFormat listingFormat() const;
    const RunAdditions& additions() const { return m_additions; }
    // An option's value, if it is given.
    std::optional<int> number(const QString& option) const;
    // From --limit.
    std::size_t limit() const;
    // From the filter options.
    Filter filter() const;

    // From --syntax.
    Syntax syntax() const;

    // Opens LOG on first use, and prints its warnings.
    const SharedRun& sharedRun();
    const Run& run() { return *sharedRun(); }
    // Another log, or LOG again. Its warnings name it. --profile is only LOG's.
    SharedRun openOther(const QString& path);
    // Of places that could not be read, and not told of before. There are none unless a class was needed.
    void warnOfClassPath(const ClassSource& classes);
    void say(const std::string& message) const;
    // Each only once.
    void warn(const std::vector<std::string>& warnings) const;
    // What is to be known of a profile from another tool.
    void tellOfMeasurements(const Run& run) const;
    // Names the recording's other JVMs that have the method, or else the nearest methods.
    ExitStatus reportUnknownMethod(const std::string& pattern);
    // Names them if the log is open, and its JVM compiled no such method. It does so once.
    void pointToOtherJvms(const std::string& pattern);
    ExitStatus reportNoMatch(const QString& message) const;
    // Reports a method pattern or compile id of the filter that the log does not have.
    bool reportIfUnmatched(const Filter& filter);
    void output(const std::function<void(std::ostream&)>& write) const;

private:
    SharedRun openWithProgress(const QString& path, const RunAdditions& additions) const;
    void sayLines(const std::vector<std::string>& lines) const;
    void refuseToReplace(const QString& input) const;

    const QCommandLineParser& m_arguments;
    Console& m_console;
    QString m_logPath;
    QString m_format;
    RunAdditions m_additions;
    SharedRun m_run;
    bool m_hasAskedOtherJvms = false;
    mutable std::set<std::string> m_warningsGiven;
    std::map<const ClassSource*, std::size_t> m_classPathWarningsGiven;
};

struct Command
{
    QString name;
    QString synopsis; // its arguments: "LOG [METHOD]"
    QString purpose;
    QStringList formats; // the default first; empty if there is no choice
    QList<QCommandLineOption> options;
    ExitStatus (*run)(Invocation&);
    // Its arguments are another program's.
    bool wrapsProgram = false;
    // -o for its result, --jvm, and the places of classes and sources.
    bool takesCommonOptions = true;
    // It takes --jvm all.
    bool readsAllJvms = false;
    // It reads its logs later, and applies --jvm to each.
    bool picksJvmItself = false;
    // Where an option can stand for the first argument, this gives it; empty if the argument is there.
    QString (*impliedFirstArgument)(const QCommandLineParser&) = nullptr;

    // Among its arguments; -1 if it reads no log.
    qsizetype logPosition() const;
};

// Each file of commands gives its own.
std::vector<Command> logCommands();
std::vector<Command> analysisCommands();
Command scriptCommand();
Command recordCommand();
Command attachCommand();
Command diffCommand();
Command checkCommand();
Command exportCommand();
std::vector<Command> serverCommands();

QList<QCommandLineOption> filterOptions();
QCommandLineOption syntaxOption();
QCommandLineOption jvmOption(bool takesAll);
QList<QCommandLineOption> measurementOptions();
// The options that say where classes and sources are. The window takes them too.
QList<QCommandLineOption> classPathOptions();
// Throws InputError for a JDK, a class-load log or a profile that is none.
RunAdditions runAdditions(const QCommandLineParser& arguments);

} // namespace jitlens
