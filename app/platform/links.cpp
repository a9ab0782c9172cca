#include "app/platform/links.h"

#include <QFile>

#include <filesystem>

namespace jitlens {

#ifdef Q_OS_WIN

// A symbolic link takes a privilege there.
bool makeLink(const QString& target, const QString& link)
{
    std::error_code error;
    std::filesystem::create_hard_link(QFile(target).filesystemFileName(), QFile(link).filesystemFileName(), error);
    return !error;
}

bool isLinkTo(const QString& target, const QString& link)
{
    std::error_code error;
    return std::filesystem::equivalent(QFile(target).filesystemFileName(), QFile(link).filesystemFileName(), error);
}

QString targetOfLink(const QString& /*link*/)
{
    return {};
}

#else

bool makeLink(const QString& target, const QString& link)
{
    return QFile::link(target, link);
}

bool isLinkTo(const QString& target, const QString& link)
{
    return targetOfLink(link) == target;
}

QString targetOfLink(const QString& link)
{
    return QFile::symLinkTarget(link);
}

#endif

} // namespace jitlens
