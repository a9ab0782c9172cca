#pragma once

#include "parsers/run/run_reader.h"

namespace jitlens::test {

// A whole log around the given runtime events and tasks.
QByteArray logText(const QByteArray& runtimeEvents, const QByteArray& tasks, const QByteArray& properties = {});
std::shared_ptr<const JitLog> loadText(const QByteArray& text, const ReadOptions& options = {});

// "T.root@1>T.a@4 inline_fail T.b too big", with "(retry)" or the like after an overruled one.
QString describe(const JitLog& log, const EventView& event);
QStringList describeEvents(const JitLog& log);

// A line for each compilation, sorted: its name and life, the state of its task, then " | " and its decisions.
QStringList describeLog(const JitLog& log);
QString warningsOf(const JitLog& log);
// The message with which loading fails; empty if it does not.
QString refusalOf(const QByteArray& text);

// Empty if the file's packed and CRLF copies give what it does, and no cut copy gives a
// decision that it lacks. Otherwise what differs.
QString faultWithSavedCopies(const QString& file, const std::function<SharedRun(const QString& copy)>& open);

// A log with its classes.
class OpenLog
{
public:
    explicit OpenLog(const QString& path, const RunAdditions& additions = {});

    // Of the one method that matches.
    Listing listing(const std::string& pattern);
    std::shared_ptr<const MachineCode> code(const std::string& pattern);

    SharedRun run;
    std::shared_ptr<const JitLog> log;
    ClassSource& classes;
    const ListingBuilder& builder;
    const AssemblyBuilder& assemblies;
};

// A line for each annotation: "invokestatic: inlined Tour.distance  [13 bytes · inline (hot)]".
QString annotationsOf(const JitLog& log, const Listing& listing);
QString noticesOf(const Listing& listing);

} // namespace jitlens::test
