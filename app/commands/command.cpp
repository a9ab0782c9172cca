#include "app/commands/command.h"

#include "app/recording/jvm_choice.h"
#include "model/base/input_error.h"
#include "model/log/counting.h"
#include "model/log/method_pattern.h"
#include "model/queries/events_query.h"
#include "model/text/wording.h"
#include "parsers/profile/profile_file.h"
#include "parsers/run/run_reader.h"
#include "views/export/output_file.h"

#include <QDeadlineTimer>
#include <QDir>
#include <QRegularExpression>

#include <algorithm>
#include <utility>

namespace jitlens {
namespace {

[[noreturn]] void refuse(const QString& message)
{
    throw InputError(message.toStdString());
}

// Appears on a terminal once a load has taken long enough to make the user wonder.
class ProgressLine
{
public:
    explicit ProgressLine(Console& console)
        : m_console(console)
    {
    }
    ~ProgressLine()
    {
        if (m_isShown)
            m_console.err << "\r              \r" << std::flush;
    }

    bool operator()(std::uint64_t done, std::uint64_t total)
    {
        if (m_console.errIsTerminal && total > 0 && m_nextUpdate.hasExpired()) {
            m_console.err << "\rReading " << 100 * std::min(done, total) / total << "%  " << std::flush;
            m_isShown = true;
            m_nextUpdate.setRemainingTime(100);
        }
        return true;
    }

private:
    Console& m_console;
    QDeadlineTimer m_nextUpdate{1000};
    bool m_isShown = false;
};

} // namespace

qsizetype Command::logPosition() const
{
    return synopsis.split(u' ').indexOf(QRegularExpression(R"(\[?LOG\]?|NEW)"));
}

Invocation::Invocation(const QCommandLineParser& arguments, const Command& command, Console& console)
    : m_arguments(arguments)
    , m_console(console)
    , m_logPath(arguments.positionalArguments().value(command.logPosition()))
    , m_additions(command.takesCommonOptions ? runAdditions(arguments) : RunAdditions())
{
    const QFileInfo output(arguments.value("output"));
    if (const QStringList& formats = command.formats; !formats.isEmpty()) {
        const QMap<QString, QString> formatsByEnding{{"xml", "junit"}, {"md", "markdown"}};
        const auto suffix = formatsByEnding.value(output.suffix().toLower(), output.suffix().toLower());
        m_format = formats.contains(suffix) ? suffix : formats.front();
        if (arguments.isSet("format"))
            m_format = arguments.value("format");
        else if (QStringList{"sarif", "markdown", "junit", "json", "csv", "html"}.contains(suffix)
                 && suffix != m_format)
            say(QStringLiteral("note: This command cannot write %1, so the file gets %2.")
                    .arg(suffix, m_format)
                    .toStdString());
        if (!formats.contains(m_format))
            refuse(QStringLiteral("There is no format \"%1\" here. Choose %2.").arg(m_format, formats.join(" or ")));
        if (m_format == u"png" && console.outIsTerminal && !arguments.isSet("output"))
            refuse("A PNG would garble the terminal. Give a file with -o.");
    }
    for (const auto& input : arguments.positionalArguments())
        refuseToReplace(input);
    if (!m_additions.profile.isEmpty()) {
        refuseToReplace(m_additions.profile);
        if (m_additions.profile == u"-" && arguments.positionalArguments().contains(u"-"))
            refuse("Only one file can come from standard input. Give the log or the profile as a file.");
        if (m_logPath.isEmpty() || wantsAllJvms())
            refuse("--profile adds samples to one log. Give that LOG, or pick its JVM with --jvm.");
    }
    if (!m_additions.counts.isEmpty()) {
        refuseToReplace(m_additions.counts);
        if (m_logPath.isEmpty() || wantsAllJvms())
            refuse("--counts adds counts to one log. Give that LOG, or pick its JVM with --jvm.");
    }
    for (const QString& path : {m_additions.optimizationLog, m_additions.truffleTrace}) {
        if (path.isEmpty())
            continue;
        refuseToReplace(path);
        if (m_logPath.isEmpty() || wantsAllJvms())
            refuse("--optimization-log and --truffle-trace add to one log. Give that LOG, or pick its JVM with --jvm.");
    }
    if (m_additions.skipsWarmUp && !command.picksJvmItself && (m_logPath.isEmpty() || wantsAllJvms()))
        refuse("--skip-warm-up is for one fork of JMH. Give its LOG, or pick it with --jvm.");
    if (!m_logPath.isEmpty() && !command.picksJvmItself && !(command.readsAllJvms && wantsAllJvms())) {
        m_logPath = logOfChosenJvm(m_logPath);
        refuseToReplace(m_logPath);
    }
}

QString Invocation::logOfChosenJvm(const QString& path) const
{
    return logOfJvm(path, m_arguments.values("jvm"));
}

bool Invocation::wantsAllJvms() const
{
    return m_arguments.values("jvm") == QStringList{AllJvms};
}

void Invocation::refuseToReplace(const QString& input) const
{
    if (const QFileInfo output(m_arguments.value("output"));
        output.exists() && output.canonicalFilePath() == QFileInfo(input).canonicalFilePath()) {
        refuse(QStringLiteral("Writing to %1 would replace the %2 itself. Choose another file.")
                   .arg(output.filePath(), input == m_logPath ? "log" : "input"));
    }
}

DataFormat Invocation::dataFormat() const
{
    if (m_format == u"text")
        return DataFormat::Text;
    return m_format == u"csv" ? DataFormat::Csv : DataFormat::Json;
}

Filter Invocation::filter() const
{
    Filter filter;
    for (const FilterTerm& term : filterTerms()) {
        const auto name = QString::fromUtf8(QByteArrayView(term.name));
        if (term.valueName.empty() && m_arguments.isSet(name))
            filter.add(term.name, "true");
        for (const auto& value : term.valueName.empty() ? QStringList() : m_arguments.values(name))
            filter.add(term.name, value.toStdString());
    }
    return filter;
}

std::optional<int> Invocation::number(const QString& option) const
{
    if (!m_arguments.isSet(option))
        return std::nullopt;
    bool isNumber = false;
    const int value = m_arguments.value(option).toInt(&isNumber);
    if (!isNumber || value < 0)
        refuse(QStringLiteral("--%1 takes a number, not \"%2\".").arg(option, m_arguments.value(option)));
    return value;
}

std::size_t Invocation::limit() const
{
    const auto limit = number("limit");
    return limit && *limit > 0 ? *limit : SIZE_MAX;
}

Syntax Invocation::syntax() const
{
    const auto name = m_arguments.value("syntax").toLower().toStdString();
    const auto* syntax = std::ranges::find(SyntaxNames, name);
    if (syntax == SyntaxNames.end())
        refuse(QStringLiteral("There is no syntax \"%1\". Choose intel or att.").arg(m_arguments.value("syntax")));
    return toId<Syntax>(syntax - SyntaxNames.begin());
}

ListingFormat Invocation::listingFormat() const
{
    if (m_format == u"html")
        return ListingFormat::Html;
    if (m_format == u"json")
        return ListingFormat::Json;
    const bool usesColor =
        m_console.outIsTerminal && !m_arguments.isSet("output") && qEnvironmentVariableIsEmpty("NO_COLOR");
    return usesColor ? ListingFormat::ColoredText : ListingFormat::Text;
}

SharedRun Invocation::openWithProgress(const QString& path, const RunAdditions& additions) const
{
    ProgressLine progress(m_console);
    return openRun(path, additions, {.progress = std::ref(progress)});
}

const SharedRun& Invocation::sharedRun()
{
    if (!m_run) {
        m_run = openWithProgress(m_logPath, m_additions);
        warn(m_run->log().warnings());
        tellOfMeasurements(*m_run);
        if (auto lines = m_arguments.isSet("jvm") ? std::vector<std::string>() : benchmarksStartedBy(m_logPath);
            !lines.empty()) {
            lines.insert(lines.begin(), "note: This JVM only started the benchmarks. Choose one of those:");
            sayLines(lines);
            m_hasAskedOtherJvms = true;
        }
    }
    return m_run;
}

SharedRun Invocation::openOther(const QString& path)
{
    if (path == m_logPath) {
        if (path == u"-")
            refuse("Only one log can come from standard input. Give the other as a file.");
        return sharedRun();
    }
    refuseToReplace(path);
    SharedRun other = openWithProgress(path, m_additions.withoutMeasurements());
    for (const auto& warning : other->log().warnings())
        warn({path.toStdString() + ": " + warning});
    if (isCountedRun(other->log().vm()))
        warn({path.toStdString() + " is a counted run, which has no C2. Compare ordinary runs."});
    return other;
}

void Invocation::warnOfClassPath(const ClassSource& classes)
{
    const auto warnings = classes.warnings();
    for (std::size_t& given = m_classPathWarningsGiven[&classes]; given < warnings.size(); ++given)
        warn({warnings[given]});
}

void Invocation::say(const std::string& message) const
{
    m_console.err << "jitlens: " << printable(message) << '\n';
}

void Invocation::sayLines(const std::vector<std::string>& lines) const
{
    for (const auto& line : lines)
        m_console.err << (&line == lines.data() ? "jitlens: " : "") << printable(line) << '\n';
}

void Invocation::warn(const std::vector<std::string>& warnings) const
{
    for (const auto& warning : warnings) {
        if (m_warningsGiven.insert(warning).second)
            say("warning: " + warning);
    }
}

void Invocation::tellOfMeasurements(const Run& run) const
{
    for (const Notice& notice : run.inputs().countNotices)
        say((notice.kind == Notice::Kind::Info ? "note: " : "warning: ") + notice.text);
    if (!run.inputs().hasProfileFile)
        return;
    warn(run.profile()->info().warnings);
    for (const auto& note : run.profile()->info().notes)
        say("note: " + note);
}

ExitStatus Invocation::reportNoMatch(const QString& message) const
{
    say(message.toStdString());
    return ExitStatus::NoMatch;
}

ExitStatus Invocation::reportUnknownMethod(const std::string& pattern)
{
    constexpr std::size_t suggestions = 5;
    m_hasAskedOtherJvms = true;
    if (const auto lines = otherJvmsWithMethod(run(), pattern); !lines.empty()) {
        say("No method in the log matches \"" + pattern + "\".");
        sayLines(lines);
        return ExitStatus::NoMatch;
    }
    const auto nearest = nearestMethods(run().log(), pattern, suggestions);
    reportNoMatch(QStringLiteral("No method in the log matches \"%1\".%2")
                      .arg(QString::fromStdString(pattern), nearest.empty() ? "" : " The nearest names are:"));
    for (const auto& name : nearest)
        m_console.err << "  " << printable(name.exact()) << '\n';
    return ExitStatus::NoMatch;
}

void Invocation::pointToOtherJvms(const std::string& pattern)
{
    if (m_run && !std::exchange(m_hasAskedOtherJvms, true))
        sayLines(otherJvmsWithMethod(*m_run, pattern));
}

bool Invocation::reportIfUnmatched(const Filter& filter)
{
    const auto term = unmatchedTerm(run(), filter);
    if (term && term->compileId)
        reportNoMatch(
            QStringLiteral("The log has no compilation %1. \"jitlens methods\" lists ids.").arg(*term->compileId));
    else if (term)
        reportUnknownMethod(term->methodPattern);
    return term.has_value();
}

void Invocation::output(const std::function<void(std::ostream&)>& write) const
{
    if (const auto path = m_arguments.value("output"); m_arguments.isSet("output") && path != u"-") {
        if (const auto failure = writeWholeFile(path, write); !failure.isEmpty())
            refuse(failure);
        return;
    }
    write(m_console.out);
    m_console.out.flush();
}

QList<QCommandLineOption> filterOptions()
{
    const auto text = [](std::string_view words) { return QString::fromUtf8(QByteArrayView(words)); };
    QList<QCommandLineOption> options;
    for (const FilterTerm& term : filterTerms())
        options += QCommandLineOption(text(term.name), text(term.help), text(term.valueName));
    return options;
}

QCommandLineOption syntaxOption()
{
    return {"syntax", "Of x86 machine code: intel, the default, or att.", "NAME", "intel"};
}

QCommandLineOption jvmOption(bool takesAll)
{
    const QString help = "Read the recording's JVM with this main class, JMH benchmark, part of its command, or pid.";
    return {"jvm", takesAll ? help + " \"all\" takes each." : help, "PATTERN"};
}

QList<QCommandLineOption> measurementOptions()
{
    return {{"profile", "Samples for the log: a JFR file, the text of perf script, or collapsed stacks.", "FILE"},
            {"counts", "Counts for the log: that of a \"record --count\" run of the same program.", "LOG"},
            {"optimization-log", "Graal's decisions for the log. A recording finds its own.", "DIR"},
            {"truffle-trace", "The trace of Truffle's engine, from the same run as the log.", "FILE"},
            {"skip-warm-up", "In a fork of JMH, count only the samples of the measurement."}};
}

QList<QCommandLineOption> classPathOptions()
{
    return {
        {"classpath", "More places with classes: folders and jars, separated as for java. Can be repeated.", "PATH"},
        {"jdk", "A JDK to read classes from, if the one that ran is not found.", "HOME"},
        {"class-load-log", "The output of -Xlog:class+load, which says where each class came from.", "FILE"},
        {"sourcepath", "More places with source files: folders and archives, separated likewise.", "PATH"},
        {"app",
         "Which classes are yours, such as com.acme.*. By default JITLens guesses; + or - in front adds to or takes "
         "from the guess.",
         "PATTERN"}};
}

RunAdditions runAdditions(const QCommandLineParser& arguments)
{
    RunAdditions additions;
    const auto pathsOf = [&](const QString& option) {
        QStringList paths;
        for (const auto& path :
             arguments.values(option).join(QDir::listSeparator()).split(QDir::listSeparator(), Qt::SkipEmptyParts))
            paths += QFileInfo(path).absoluteFilePath();
        return paths;
    };
    if (arguments.optionNames().contains(u"profile")) {
        if (arguments.values("profile").size() > 1)
            refuse("A log takes one --profile. Files of one format can be joined with cat.");
        const auto path = arguments.value("profile");
        checkProfileFile(path);
        additions.profile = path;
    }
    if (arguments.optionNames().contains(u"counts")) {
        if (arguments.values("counts").size() > 1 || arguments.value("counts") == u"-"
            || arguments.value("counts").isEmpty())
            refuse("--counts takes one file: the log of a \"jitlens record --count\" run.");
        additions.counts = QFileInfo(logOfJvm(arguments.value("counts"), arguments.values("jvm"))).absoluteFilePath();
    }
    for (auto [option, path] : {std::pair("optimization-log", &additions.optimizationLog),
                                std::pair("truffle-trace", &additions.truffleTrace)}) {
        if (!arguments.optionNames().contains(QLatin1String(option)))
            continue;
        if (arguments.values(option).size() > 1 || !QFileInfo::exists(arguments.value(option)))
            refuse(QStringLiteral("--%1 takes one path, which must exist.").arg(option));
        *path = QFileInfo(arguments.value(option)).absoluteFilePath();
    }
    additions.skipsWarmUp = arguments.optionNames().contains(u"skip-warm-up");
    additions.paths = pathsOf("classpath");
    additions.sourcePaths = pathsOf("sourcepath");
    additions.appPatterns = arguments.values("app");
    for (const auto& pattern : std::as_const(additions.appPatterns)) {
        if (pattern.isEmpty() || pattern.contains("::") || pattern.contains(u'(') || pattern.contains(u','))
            refuse(
                QStringLiteral("--app takes one class or package, such as com.acme.*, not \"%1\". Repeat it for more.")
                    .arg(pattern));
    }
    for (const auto& home : arguments.values("jdk")) {
        if (!jdkAt(home))
            refuse(
                QStringLiteral(
                    "%1 is not a JDK: it has no lib/modules, jmods or rt.jar. Give the folder that holds bin and lib.")
                    .arg(home));
        additions.paths += QFileInfo(home).absoluteFilePath();
    }
    for (const auto& path : arguments.values("class-load-log")) {
        readClassLoadLog(path);
        additions.classLoadLogs += QFileInfo(path).absoluteFilePath();
    }
    return additions;
}

} // namespace jitlens
