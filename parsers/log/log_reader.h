#pragma once

#include "model/log/journal.h"
#include "parsers/log/block_pipeline.h"
#include "parsers/log/log_input.h"
#include "parsers/log/thread_files.h"

namespace jitlens {

struct LoadedLog
{
    std::shared_ptr<const JitLog> log;
    std::shared_ptr<const JournalSource> journals;
    // Unpacked. Machine code is read from it when it is shown.
    std::shared_ptr<const InputFile> file;
    TextOpener openText;
};

// Reads a log, and then whatever its JVM adds. Of Truffle's and OpenJ9's it gives only the format: parsers/jits reads
// those. Everything here throws InputError and Cancelled.
class LogReader
{
public:
    enum class Change : std::uint8_t { None, Grown, Replaced };

    explicit LogReader(const QString& path, const ReadOptions& options = {});

    // Reads only what is new, and gives a snapshot of all so far. It shares its bulk with earlier ones, and keeps their
    // compilations' ids. Call it again only when change() says Grown.
    LoadedLog read(const ReadOptions& options = {});
    // The same with no copy kept for going on.
    LoadedLog readLast(const ReadOptions& options = {}) &&;
    Change change();

private:
    void readWhatIsNew(const ReadOptions& options);
    // These are not followed as they grow.
    bool isReadWhole() const { return m_input.kind >= LogKind::AgentFile && m_input.kind < LogKind::PrintedText; }
    LoadedLog readWhole(const ReadOptions& options);
    void addThreadFiles();
    LoadedLog snapshot(LogAssembler assembler) const;
    std::string fingerprint(const InputFile& file) const;

    QString m_path;
    LogInput m_input;
    std::vector<LogSource> m_sources; // the log first
    ThreadFiles m_threadFiles;
    LogAssembler m_assembler;
    bool m_isDone = false;
    std::string m_fingerprint;
};

LoadedLog loadLog(const QString& path, const ReadOptions& options = {});

} // namespace jitlens
