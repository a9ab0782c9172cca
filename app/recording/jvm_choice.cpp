#include "app/recording/jvm_choice.h"

#include "model/log/method_pattern.h"
#include "model/queries/check_query.h"
#include "model/text/wording.h"
#include "parsers/log/log_reader.h"

#include <fmt/format.h>

#include <QFileInfo>
#include <QRegularExpression>

#include <algorithm>

namespace jitlens {
namespace {

// Each word is the end of the benchmark's name, a parameter, the mode or the fork: "plain size=100 fork=2".
bool namesBenchmark(const QString& pattern, const LoggedJvm& jvm)
{
    const auto name = '.' + jvm.benchmark.name.toStdString();
    const QStringList details =
        jvm.benchmark.parameters + QStringList{jvm.benchmark.mode, "fork=" + QString::number(jvm.fork)};
    const auto detailWords = wordsOf(details.join(u' ').toStdString());
    return jvm.isBenchmark() && std::ranges::all_of(wordsOf(pattern.toStdString()), [&](const std::string& word) {
               return matchesGlob("*." + word, name) || std::ranges::any_of(detailWords, [&](const std::string& each) {
                          return matchesGlob(word, each);
                      });
           });
}

// The first way that finds any decides, since a launcher's arguments often name the class that it starts.
QList<LoggedJvm> matchingJvms(const QList<LoggedJvm>& jvms, const QString& pattern)
{
    const auto whole = pattern.toStdString();
    const auto part = '*' + whole + '*';
    const MethodPattern className(whole + "::*");
    const std::function<bool(const LoggedJvm&)> ways[]{
        [&](const LoggedJvm& jvm) { return pattern == QString::number(jvm.process); },
        [&](const LoggedJvm& jvm) { return className.namesClass(jvm.mainClass.toStdString()); },
        [&](const LoggedJvm& jvm) { return namesBenchmark(pattern, jvm); },
        [&](const LoggedJvm& jvm) { return jvm.isBenchmark() && matchesGlob(part, jvm.benchmark.name.toStdString()); },
        [&](const LoggedJvm& jvm) { return matchesGlob(whole, jvm.command.toStdString()); },
        [&](const LoggedJvm& jvm) { return matchesGlob(part, jvm.mainClass.toStdString()); },
        [&](const LoggedJvm& jvm) { return matchesGlob(part, jvm.command.toStdString()); }};
    QList<LoggedJvm> matches;
    for (const auto& way : ways) {
        if (matches.isEmpty())
            std::ranges::copy_if(jvms, std::back_inserter(matches), way);
    }
    // A benchmark's forks repeat each other, so the last stands for them: JMH runs its warm-up forks first.
    const auto repeatsFirst = [&](const LoggedJvm& jvm) {
        return jvm.isBenchmark() && jvm.benchmark == matches.front().benchmark;
    };
    return std::ranges::all_of(matches, repeatsFirst) ? matches.mid(matches.size() - 1) : matches;
}

// One that picks this JVM alone, and if possible will in the next recording too.
QString patternFor(const LoggedJvm& jvm, const QList<LoggedJvm>& jvms)
{
    // Words that a shell leaves alone between quotes.
    static const QRegularExpression simpleName(QStringLiteral(R"(^(\w+)\S*\.(?:jar|java)$|(\w+)$)"));
    static const QRegularExpression shortCommand(QStringLiteral(R"(^[\w .:=/-]{1,40}$)"));
    static const QRegularExpression plainTitle(QStringLiteral(R"(^[\w .:=/-]+$)"));
    const auto name = simpleName.match(jvm.mainClass);
    for (const auto& pattern : jvm.isBenchmark() ? QStringList{plainTitle.match(jvm.title).captured()}
                                                 : QStringList{name.captured(name.lastCapturedIndex()),
                                                               shortCommand.match(jvm.command).captured()}) {
        const auto matches = matchingJvms(jvms, pattern);
        if (!pattern.isEmpty() && pattern != AllJvms && matches.size() == 1 && matches.front().log == jvm.log)
            return pattern.contains(u' ') ? u'\'' + pattern + u'\'' : pattern;
    }
    return QString::number(jvm.process);
}

std::vector<std::string> jvmLines(const QList<LoggedJvm>& listed, const QList<LoggedJvm>& jvms)
{
    constexpr std::size_t mostCommandBytes = 100;
    std::vector<std::string> lines;
    for (const LoggedJvm& jvm : listed) {
        lines.push_back(fmt::format(
            "  --jvm {:<16}  {}  {}", patternFor(jvm, jvms).toStdString(), QFileInfo(jvm.log).fileName().toStdString(),
            shortened((jvm.isBenchmark() ? jvm.title : jvm.command).toStdString(), mostCommandBytes)));
    }
    return lines;
}

bool loggedJitHasMethod(const LoggedJvm& jvm, const std::string& pattern)
try {
    return jitHasMethod(*loadLog(jvm.log).log, pattern);
} catch (const InputError&) {
    return false; // The user did not ask for this log.
}

} // namespace

JvmChoiceError::JvmChoiceError(const std::string& message, std::vector<std::string> jvms)
    : InputError(message)
    , m_jvms(std::make_shared<const std::vector<std::string>>(std::move(jvms)))
{
}

QString logOfJvm(const QString& log, const QStringList& patterns)
{
    if (patterns.size() > 1)
        throw InputError("--jvm can be given once. Run one command for each JVM.");
    // Opening a log that does not exist says so.
    if (patterns.isEmpty() || (log != u"-" && !QFileInfo::exists(log)))
        return log;
    const auto jvms = jvmsBeside(log);
    const auto pattern = patterns.front().toStdString();
    const auto name = log == u"-" ? "Standard input" : log.toStdString();
    if (jvms.isEmpty()) {
        throw InputError(fmt::format("{} is not a file that starts with a JVM's log header, so --jvm has nothing to "
                                     "pick from. Give a recording's log, or leave --jvm out.",
                                     name));
    }
    if (pattern == AllJvms)
        throw JvmChoiceError("Only \"check\" takes --jvm all. Choose one:", jvmLines(jvms, jvms));
    const auto matches = matchingJvms(jvms, patterns.front());
    if (matches.size() > 1) {
        throw JvmChoiceError(fmt::format("{} JVMs of {} match \"{}\". Choose one:", matches.size(), name, pattern),
                             jvmLines(matches, jvms));
    }
    if (matches.isEmpty()) {
        throw JvmChoiceError(
            fmt::format("No JVM of {} matches \"{}\". {}", name, pattern,
                        jvms.size() > 1 ? "Choose one:" : "No fork's log lies beside it, so there is only this one:"),
            jvmLines(jvms, jvms));
    }
    return matches.front().log;
}

std::string jvmName(const LoggedJvm& jvm)
{
    const auto file = QFileInfo(jvm.log).fileName();
    return (jvm.title.isEmpty() ? file : jvm.title + " (" + file + u')').toStdString();
}

std::vector<std::string> benchmarksStartedBy(const QString& log)
{
    const auto jvms = jvmsBeside(log);
    QList<LoggedJvm> forks;
    std::ranges::copy_if(jvms, std::back_inserter(forks), &LoggedJvm::isBenchmark);
    if (std::ranges::count(forks, log, &LoggedJvm::log) > 0)
        return {};
    return jvmLines(forks, jvms);
}

std::vector<std::string> otherJvmsWithMethod(const Run& run, const std::string& pattern)
{
    if (jitHasMethod(run.log(), pattern))
        return {};
    const auto log = QString::fromStdString(run.path());
    const auto jvms = jvmsBeside(log);
    std::string ownName;
    QList<LoggedJvm> others;
    for (const LoggedJvm& jvm : jvms) {
        if (jvm.log == log)
            ownName = jvmName(jvm);
        else if (loggedJitHasMethod(jvm, pattern))
            others += jvm;
    }
    if (others.isEmpty())
        return {};
    constexpr std::size_t mostOptions = 3;
    std::vector<std::string> options;
    for (const LoggedJvm& jvm : std::as_const(others))
        options.push_back("--jvm " + patternFor(jvm, jvms).toStdString());
    auto lines = jvmLines(others, jvms);
    // Some outputs have room for one line, so that one holds the cure.
    lines.insert(lines.begin(), fmt::format("This JVM, {}, did not compile \"{}\". {} {}", ownName, pattern,
                                            others.size() == 1 ? "Another JVM of the recording has it: give"
                                                               : "Other JVMs of the recording have it: give one of",
                                            someOf(options, mostOptions)));
    return lines;
}

} // namespace jitlens
