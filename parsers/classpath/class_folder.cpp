#include "parsers/classpath/class_folder.h"

#include "parsers/input_limits.h"

#include <fmt/format.h>

#include <QDirIterator>
#include <QFileInfo>

namespace jitlens {

ClassFolder::ClassFolder(QString path)
    : m_path(std::move(path))
{
}

std::optional<ClassBytes> ClassFolder::read(const std::string& entry)
{
    const auto path = m_path + u'/' + QString::fromStdString(entry);
    return QFileInfo(path).isFile() ? std::optional(readClassBytes(path)) : std::nullopt;
}

std::optional<std::string> ClassFolder::originOf(const std::string& entry)
{
    const auto path = m_path + u'/' + QString::fromStdString(entry);
    return QFileInfo(path).isFile() ? std::optional(QDir::toNativeSeparators(path).toStdString()) : std::nullopt;
}

std::vector<std::string> ClassFolder::entries() const
{
    std::vector<std::string> all;
    for (QDirIterator each(m_path, {"*.class"}, QDir::Files, QDirIterator::Subdirectories); each.hasNext();)
        all.push_back(QDir(m_path).relativeFilePath(each.next()).toStdString());
    return all;
}

ClassBytes readClassBytes(const QString& path)
{
    ClassBytes result{.origin = QDir::toNativeSeparators(path).toStdString()};
    QFile file(path);
    if (!file.open(QIODevice::ReadOnly))
        result.problem = file.errorString().toStdString();
    else if (static_cast<std::uint64_t>(file.size()) > Limits::ClassBytes)
        result.problem = fmt::format("it is larger than {} MiB", Limits::ClassBytes / Limits::MiB);
    else
        result.bytes = file.readAll().toStdString();
    return result;
}

} // namespace jitlens
