#include "parsers/log/thread_files.h"

#include <QDir>

namespace jitlens {
namespace {

QFileInfo loggedFile(const std::string& path)
{
    return QFileInfo(QString::fromStdString(path).replace(u'\\', u'/'));
}

} // namespace

ThreadFiles::ThreadFiles(QString logFolder)
    : m_logFolder(std::move(logFolder))
{
}

std::vector<std::shared_ptr<const InputFile>> ThreadFiles::openNew(const LogCondition& condition)
{
    QStringList folders{m_logFolder};
    for (const auto& path : condition.threadFiles)
        folders += QDir(m_logFolder).absoluteFilePath(loggedFile(path).path());
    folders.removeDuplicates();

    // By pattern, since a killed JVM's log can end before it names its last thread.
    const auto pattern = QStringLiteral("hs_c*_pid%1.log").arg(condition.process);
    std::vector<std::shared_ptr<const InputFile>> files;
    for (const auto& folder : folders) {
        for (const auto& found : QDir(folder).entryInfoList({pattern}, QDir::Files, QDir::Name)) {
            auto file = std::make_unique<QFile>(found.filePath());
            if (!m_opened.contains(found.fileName()) && file->open(QIODevice::ReadOnly | QIODevice::Unbuffered)) {
                m_opened += found.fileName();
                files.push_back(std::make_shared<const InputFile>(std::move(file)));
            }
        }
    }
    return files;
}

std::vector<std::string> ThreadFiles::missing(const LogCondition& condition) const
{
    auto paths = condition.threadFiles;
    std::erase_if(paths, [&](const std::string& path) { return m_opened.contains(loggedFile(path).fileName()); });
    return paths;
}

} // namespace jitlens
