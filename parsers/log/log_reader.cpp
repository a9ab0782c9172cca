#include "parsers/log/log_reader.h"

#include "parsers/log/agent_log.h"
#include "parsers/log/jfr_log.h"
#include "parsers/log/journal_reader.h"
#include "parsers/log/log_warnings.h"
#include "parsers/log/printed_line.h"
#include "parsers/log/vm_text_reader.h"

#include <QFileInfo>

#include <algorithm>

namespace jitlens {
namespace {

RecordCutter cutterFor(const LogInput& input)
{
    if (!hasTags(input.kind))
        return cutPrintedLines;
    return isOnlyVmOutput(input.file->read(0, HeadBytes)) ? cutVmOutput : cutRecords;
}

LogContents wholeContentsOf(const LogInput& input, const ReadOptions& options)
{
    if (input.kind == LogKind::AgentFile)
        return readAgentAsLog(input, options);
    if (input.kind == LogKind::FlightRecording)
        return readJfrAsLog(input, options);
    return {.strings = {""},
            .isClosed = true,
            .format = {.text = input.kind == LogKind::TruffleTrace ? LogText::Truffle : LogText::OpenJ9}};
}

} // namespace

LogReader::LogReader(const QString& path, const ReadOptions& options)
    : m_path(path)
    , m_input(openLogInput(path, options))
    , m_sources{{.file = m_input.file, .cutRecords = cutterFor(m_input)}}
    , m_threadFiles(path, m_input.threadFiles)
{
}

LoadedLog LogReader::read(const ReadOptions& options)
{
    if (isReadWhole())
        return readWhole(options);
    readWhatIsNew(options);
    return m_isDone ? snapshot(std::move(m_assembler)) : snapshot(m_assembler);
}

LoadedLog LogReader::readLast(const ReadOptions& options) &&
{
    if (isReadWhole())
        return readWhole(options);
    readWhatIsNew(options);
    return snapshot(std::move(m_assembler));
}

LoadedLog LogReader::readWhole(const ReadOptions& options)
{
    m_sources.front().size = m_input.file->size();
    m_fingerprint = fingerprint(*m_input.file);
    LogContents contents = wholeContentsOf(m_input, options);
    contents.warnings.insert(contents.warnings.begin(), m_input.warnings.begin(), m_input.warnings.end());
    return {std::make_shared<const JitLog>(std::move(contents)),
            std::make_shared<JournalReader>(std::vector{m_input.file}),
            m_input.file,
            {}};
}

void LogReader::readWhatIsNew(const ReadOptions& options)
{
    LogSource& log = m_sources.front();
    log.size = std::max(log.file->size(), log.size);
    // Taken first, so that a rerun during the read shows as a change.
    m_fingerprint = fingerprint(*log.file);
    readWholeRecords(log, m_assembler, options);
    m_isDone = m_assembler.condition().isDone;
    // By then the JVM has moved its threads' tasks into the log, where they replace those read before.
    if (m_isDone)
        return;
    addThreadFiles();
    for (LogSource& source : std::span(m_sources).subspan(1)) {
        source.size = std::max(source.file->size(), source.size);
        readWholeRecords(source, m_assembler, options);
    }
}

void LogReader::addThreadFiles()
{
    if (const auto condition = m_assembler.condition(); condition.hasStart) {
        for (auto& file : m_threadFiles.openNew(condition))
            m_sources.push_back({.file = std::move(file),
                                 .index = static_cast<std::uint32_t>(m_sources.size()),
                                 .cutRecords = cutRecords});
    }
}

LoadedLog LogReader::snapshot(LogAssembler assembler) const
{
    std::vector<std::shared_ptr<const InputFile>> files;
    for (const LogSource& source : m_sources) {
        if (source.index == 0 || !m_isDone)
            readCutRecord(source, assembler);
        files.push_back(source.file);
    }
    const auto condition = assembler.condition();
    auto contents = std::move(assembler).finish();

    contents.warnings = warningsAbout(contents, condition, m_threadFiles);
    contents.warnings.insert(contents.warnings.begin(), m_input.warnings.begin(), m_input.warnings.end());
    return {std::make_shared<const JitLog>(std::move(contents)), std::make_shared<JournalReader>(std::move(files)),
            m_input.file, [file = m_input.file] { return openVmText(file); }};
}

// The start, which names the process and its time, and the last bytes that were read.
std::string LogReader::fingerprint(const InputFile& file) const
{
    const auto size = m_sources.front().size;
    const auto length = std::min<std::uint64_t>(size, 256);
    return file.read(0, length) + file.read(size - length, length);
}

LogReader::Change LogReader::change()
{
    if (m_input.isCopy || !QFileInfo(m_path).isFile())
        return Change::None;
    // By its path, since a rerun can truncate the file or make a new one.
    const InputFile now(m_path);
    if (fingerprint(now) != m_fingerprint)
        return Change::Replaced;
    if (isReadWhole())
        return Change::None;
    // All that follows the mark of the end is the closing tag.
    constexpr std::uint64_t closingBytes = 32;
    if (m_isDone)
        return now.size() > m_sources.front().size + closingBytes ? Change::Replaced : Change::None;
    if (const auto sizeByPath = now.size(); sizeByPath > m_input.file->size())
        return Change::Replaced;
    addThreadFiles();
    const bool hasGrown =
        std::ranges::any_of(m_sources, [](const LogSource& source) { return source.file->size() > source.size; });
    return hasGrown ? Change::Grown : Change::None;
}

LoadedLog loadLog(const QString& path, const ReadOptions& options)
{
    return LogReader(path, options).readLast(options);
}

} // namespace jitlens
