#include "app/commands/command_line.h"

#include "app/recording/jvm_choice.h"
#include "model/base/failure.h"
#include "model/base/input_error.h"
#include "model/text/wording.h"
#include "parsers/library_versions.h"

#include <fmt/ostream.h>

#include <QFileInfo>
#include <QRegularExpression>

namespace jitlens {
namespace {

constexpr std::string_view LogHelp = "LOG can also be a JFR file. It can be packed, or - for standard input.\n";
constexpr std::string_view MethodHelp =
    "METHOD is Class::name or Class.name, with * wildcards, an optional package and an optional descriptor.\n";

const std::vector<Command>& commands()
{
    static const auto all = [] {
        auto list = logCommands();
        for (Command& command : analysisCommands())
            list.push_back(std::move(command));
        list.push_back(scriptCommand());
        list.push_back(recordCommand());
        list.push_back(attachCommand());
        list.push_back(diffCommand());
        list.push_back(checkCommand());
        list.push_back(exportCommand());
        for (Command& command : serverCommands())
            list.push_back(std::move(command));
        return list;
    }();
    return all;
}

QCommandLineOption helpOption()
{
    return {{"h", "help"}, "Show this help."};
}

void writeOptions(std::ostream& out, const QList<QCommandLineOption>& options)
{
    out << "\nOptions:\n";
    for (const auto& option : options) {
        QStringList names;
        for (const auto& name : option.names())
            names += (name.size() == 1 ? "-" : "--") + name;
        fmt::print(out, "  {:<24}{}\n", (names.join(", ") + u' ' + option.valueName()).toStdString(),
                   option.description().toStdString());
    }
}

void parse(QCommandLineParser& parser, const QList<QCommandLineOption>& options, const QStringList& arguments,
           const QString& program)
{
    parser.addOptions(options);
    if (!parser.parse(arguments))
        throw InputError(QStringLiteral("%1 See \"%2 --help\".").arg(parser.errorText(), program).toStdString());
}

ExitStatus execute(const Command& command, const QStringList& arguments, Console& console)
{
    const auto program = "jitlens " + command.name;
    auto options = command.options;
    if (!command.formats.isEmpty()) {
        options += {"format",
                    QStringLiteral("%1. The default is -o's ending, else %2.")
                        .arg(command.formats.join(", "), command.formats.front()),
                    "FORMAT"};
    }
    QCommandLineParser parser;
    if (command.wrapsProgram)
        parser.setOptionsAfterPositionalArgumentsMode(QCommandLineParser::ParseAsPositionalArguments);
    if (command.takesCommonOptions) {
        options += {{"o", "output"}, "Write to this file, whole or not at all.", "FILE"};
        if (command.logPosition() >= 0)
            options << jvmOption(command.readsAllJvms) << measurementOptions();
        options += classPathOptions();
    }
    options += helpOption();
    parse(parser, options, arguments, program);

    const auto usage = QString(command.wrapsProgram ? "%1 [OPTIONS] -- %2" : "%1 %2 [OPTIONS]")
                           .arg(program, command.synopsis)
                           .toStdString();
    if (parser.isSet("help")) {
        const bool takesMethods = command.takesCommonOptions || command.wrapsProgram;
        fmt::print(console.out, "Usage: {}\n\n{}\n{}{}", usage, command.purpose.toStdString(),
                   command.logPosition() >= 0 ? LogHelp : "", takesMethods ? MethodHelp : "");
        writeOptions(console.out, options);
        return ExitStatus::Done;
    }
    if (const auto first = command.impliedFirstArgument ? command.impliedFirstArgument(parser) : QString();
        !first.isEmpty())
        parser.parse(QStringList{arguments.front(), first} + arguments.mid(1));
    const auto most = command.synopsis.count(u' ') + 1;
    const auto given = parser.positionalArguments().size();
    if (given > most && !command.synopsis.contains("..."))
        throw InputError(fmt::format("Too many arguments; quote a pattern that has * or spaces. Usage: {}", usage));
    if (given < most - command.synopsis.count(u'['))
        throw InputError(fmt::format("An argument is missing. Usage: {}", usage));
    Invocation invocation(parser, command, console);
    const ExitStatus status = command.run(invocation);
    // A JVM can know a method that only another one ran.
    if (const auto method = command.synopsis.split(u' ').indexOf(QRegularExpression(R"(\[?METHOD\]?)"));
        method >= 0 && method < given)
        invocation.pointToOtherJvms(parser.positionalArguments().at(method).toStdString());
    return status;
}

void writeHelp(std::ostream& out, const QList<QCommandLineOption>& options)
{
    fmt::print(out,
               "JITLens shows what HotSpot's JIT compilers did. Get a log with either of\n  jitlens record -- java "
               "...\n  java {} ...\n\nUsage:\n",
               LoggingFlags);
    fmt::print(out, "  jitlens {:<24}{}\n", "[LOG [METHOD]]", "Open the window.");
    for (const Command& command : commands()) {
        fmt::print(out, "  jitlens {:<24}{}\n", (command.name + u' ' + command.synopsis).toStdString(),
                   command.purpose.toStdString());
    }
    out << '\n' << LogHelp << MethodHelp << "Each command has its own --help.\n";
    writeOptions(out, options);
}

std::variant<ExitStatus, WindowRequest> requestWindow(const QStringList& arguments, Console& console)
{
    const auto options = classPathOptions() << jvmOption(false) << measurementOptions()
                                            << QCommandLineOption("version", "Show the version.") << helpOption();
    QCommandLineParser parser;
    const auto first = arguments.value(1);
    static const QRegularExpression word(QStringLiteral("^[a-z]+$"));
    if (word.match(first).hasMatch() && first != u"help" && !QFileInfo::exists(first))
        throw InputError(
            fmt::format("\"{}\" is neither a command nor a file. See \"jitlens --help\".", first.toStdString()));
    parse(parser, options, arguments, "jitlens");
    if (parser.isSet("help") || first == u"help") {
        writeHelp(console.out, options);
        return ExitStatus::Done;
    }
    if (parser.isSet("version")) {
        console.out << "jitlens " JITLENS_VERSION "\n" << libraryVersions() << '\n';
        return ExitStatus::Done;
    }
    const auto given = parser.positionalArguments();
    if (given.size() > 2)
        throw InputError("Too many arguments. Usage: jitlens [LOG [METHOD]]");
    if (given.isEmpty() && parser.isSet("jvm"))
        throw InputError("--jvm picks a JVM of a recording. Give the recording's LOG too.");
    if (given.isEmpty() && parser.isSet("profile"))
        throw InputError("--profile adds samples to a log. Give the LOG too; a JFR file can be the LOG itself.");
    if (given.isEmpty() && parser.isSet("counts"))
        throw InputError("--counts adds counts to a log. Give the LOG too; a counted run can be the LOG itself.");
    return WindowRequest{logOfJvm(given.value(0), parser.values("jvm")), given.value(1), runAdditions(parser)};
}

} // namespace

std::variant<ExitStatus, WindowRequest> runCommandLine(const QStringList& arguments, Console& console)
{
    try {
        for (const Command& command : commands()) {
            if (command.name == arguments.value(1))
                return execute(command, arguments.mid(1), console);
            if (arguments.value(1) == u"help" && command.name == arguments.value(2))
                return execute(command, {command.name, "--help"}, console);
        }
        return requestWindow(arguments, console);
    } catch (const JvmChoiceError& error) {
        console.err << "jitlens: " << printable(error.what()) << '\n';
        for (const auto& line : error.jvms())
            console.err << printable(line) << '\n';
    } catch (const std::exception& error) {
        const auto text = failureText(error, "Out of memory. Try a machine with more, or a log of a shorter run.");
        console.err << "jitlens: " << printable(text) << '\n';
    }
    return ExitStatus::Unusable;
}

} // namespace jitlens
