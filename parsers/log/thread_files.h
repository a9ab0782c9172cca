#pragma once

#include "parsers/input_file.h"
#include "parsers/log/log_assembler.h"

#include <QStringList>

namespace jitlens {

// Until a JVM exits, each compiler thread keeps its tasks in a file of its own, hs_c<thread>_pid<process>.log.
class ThreadFiles
{
public:
    using Files = std::map<QString, std::shared_ptr<const InputFile>>;

    ThreadFiles(QString logPath, Files packedWithLog);

    // Opens those that it has not opened before: packed with the log, beside it, or where it says.
    std::vector<std::shared_ptr<const InputFile>> openNew(const LogCondition& condition);

    std::size_t openedCount() const { return m_opened.size(); }
    // Named by the log, but not found.
    std::vector<std::string> missing(const LogCondition& condition) const;

private:
    QString m_logPath;
    Files m_packedWithLog;
    QStringList m_opened; // names without their endings
};

} // namespace jitlens
