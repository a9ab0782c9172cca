#include "tests/support/logs.h"

#include "model/analysis/annotation.h"
#include "model/analysis/compilation_text.h"
#include "model/base/input_error.h"
#include "model/log/method_pattern.h"
#include "tests/support/registry.h"
#include "tests/support/workspace.h"

namespace jitlens::test {

QByteArray logText(const QByteArray& runtimeEvents, const QByteArray& tasks, const QByteArray& properties)
{
    return "<?xml version='1.0' encoding='UTF-8'?>\n<hotspot_log version='160 1' process='100' time_ms='1'>\n"
           "<vm_version>\n<release>\n17.0.1+1\n</release>\n<info>\nVM (17.0.1+1) for linux-amd64 "
           "JRE\n</info>\n</vm_version>\n"
           "<vm_arguments>\n<properties>\n"
           + properties + "\n</properties>\n</vm_arguments>\n<tty>\n" + runtimeEvents
           + "\n<tty_done stamp='9.000'/>\n</tty>\n<compilation_log thread='7'>\n"
             "<start_compile_thread name='CompilerThread0' thread='7' process='100' stamp='0.001'/>\n"
           + tasks + "\n</compilation_log>\n<hotspot_log_done stamp='9.000'/>\n</hotspot_log>\n";
}

std::shared_ptr<const JitLog> loadText(const QByteArray& text, const ReadOptions& options)
{
    const Workspace folder;
    return loadLog(folder.write("test.log", text), options).log;
}

QString describe(const JitLog& log, const EventView& view)
{
    const Event& event = *view.event;
    auto sites = view.path();
    sites.push_back(view.site());
    QStringList path;
    for (const Site& site : sites)
        path += q(log.name(site.method).brief()) + u'@' + QString::number(site.bci);
    QStringList words{path.join(u'>'), q(EventKindNames[toIndex(event.kind)])};
    if (event.call())
        words += q(log.name(event.call()->callee).brief());
    if (view.profile() && view.profile()->guard != StringId::Empty)
        words += "for " + q(log.text(view.profile()->guard));
    words += q(log.text(event.reason));
    if (!event.isFinal())
        words += u'(' + q(OverruledNames[toIndex(event.overruled)]) + u')';
    words.removeAll("");
    return words.join(u' ');
}

QStringList describeEvents(const JitLog& log)
{
    QStringList lines;
    for (const Compilation& compilation : log.compilations())
        log.forEachEvent(log.idOf(compilation), [&](const EventView& event) { lines += describe(log, event); });
    return lines;
}

QStringList describeLog(const JitLog& log)
{
    QStringList lines;
    for (const Compilation& compilation : log.compilations()) {
        QStringList deopts;
        QStringList decisions;
        log.forEachEvent(log.idOf(compilation),
                         [&](const EventView& event) { (event.deopt ? deopts : decisions) += describe(log, event); });
        const std::array states{" absent ", " partial ", " whole "};
        lines += q(compilationLabel(compilation) + ' ' + log.name(compilation.method).exact() + ' '
                   + compilationLife(log, compilation))
                 + states[toIndex(compilation.taskState)] + deopts.join("; ") + " | " + decisions.join("; ");
    }
    lines.sort();
    return lines;
}

QString warningsOf(const JitLog& log)
{
    QString text;
    for (const auto& warning : log.warnings())
        text += q(warning) + u'\n';
    return text;
}

QString refusalOf(const QByteArray& text)
try {
    loadText(text);
    return {};
} catch (const InputError& error) {
    return error.what();
}

QString faultWithSavedCopies(const QString& file, const std::function<SharedRun(const QString& copy)>& open)
{
    const Workspace folder;
    const QByteArray bytes = readFile(file);
    const SharedRun whole = open(file);
    folder.run("gzip", {folder.write("packed", bytes)});
    folder.write("crlf", "\xef\xbb\xbf" + QByteArray(bytes).replace("\n", "\r\n"));
    for (const char* copy : {"packed.gz", "crlf"}) {
        const SharedRun run = open(folder.path(copy));
        if (describeLog(run->log()) != describeLog(whole->log()) || warningsOf(run->log()) != warningsOf(whole->log()))
            return QStringLiteral("%1 gives:\n%2\n%3")
                .arg(copy, describeLog(run->log()).join(u'\n'), warningsOf(run->log()));
    }
    constexpr int cuts = 23;
    const QStringList events = describeEvents(whole->log());
    for (int i = cuts / 3; i < cuts; ++i) {
        for (const QString& event :
             describeEvents(open(folder.write("cut", bytes.left(bytes.size() * i / cuts)))->log())) {
            if (!events.contains(event))
                return QStringLiteral("Cut after %1 bytes, it gives %2").arg(bytes.size() * i / cuts).arg(event);
        }
    }
    return {};
}

OpenLog::OpenLog(const QString& path, const RunAdditions& additions)
    : run(openRun(path, additions))
    , log(run->sharedLog())
    , classes(run->classes())
    , builder(run->listings())
    , assemblies(run->assemblies())
{
    classes.open();
}

Listing OpenLog::listing(const std::string& pattern)
{
    const auto methods = matchingMethods(*log, pattern);
    if (methods.size() != 1)
        throw std::runtime_error(pattern + " matches " + std::to_string(methods.size()) + " methods");
    return builder.build(methods.front());
}

std::shared_ptr<const MachineCode> OpenLog::code(const std::string& pattern)
{
    return assemblies.build(listing(pattern).frame.value().compilation);
}

QString annotationsOf(const JitLog& log, const Listing& listing)
{
    QString text;
    for (const Annotation& annotation : annotate(log, listing.entry))
        text += "entry: " + q(annotation.text()) + u'\n';
    for (const ListingLine& line : listing.lines) {
        for (const Annotation& annotation : annotate(log, line))
            text += q(line.instruction.mnemonic() + ": " + annotation.text()) + u'\n';
    }
    return text;
}

QString noticesOf(const Listing& listing)
{
    QString text;
    for (const Notice& notice : listing.notices)
        text += q(notice.text) + u'\n';
    return text;
}

} // namespace jitlens::test
