#include "app/recording/lambda_dump.h"

#include <QDirIterator>
#include <QTemporaryDir>

namespace jitlens {

LambdaDump::LambdaDump(const QString& workingFolder)
    : m_path(workingFolder + "/DUMP_LAMBDA_PROXY_CLASS_FILES")
    , m_wasThere(QFileInfo::exists(m_path))
    , m_isWritable(m_wasThere ? QTemporaryDir(m_path + u'/').isValid() : QDir().mkdir(m_path))
    , m_before(files())
{
}

QSet<QString> LambdaDump::files() const
{
    QSet<QString> names;
    for (QDirIterator each(m_path, QDir::Files, QDirIterator::Subdirectories); each.hasNext();)
        names += QDir(m_path).relativeFilePath(each.next());
    return names;
}

void LambdaDump::moveTo(const QString& target, const QSet<QString>& ours) const
{
    for (const auto& name : files() - m_before) {
        if (!ours.isEmpty() && !ours.contains(name))
            continue;
        QDir(target).mkpath(QFileInfo(name).path());
        QFile::rename(m_path + u'/' + name, target + u'/' + name);
        for (auto folder = QFileInfo(name).path(); folder != u"." && QDir(m_path).rmdir(folder);)
            folder = QFileInfo(folder).path();
    }
    // It goes only if it is empty. Files that were there and are gone were those of a run that ended before ours.
    if (!m_wasThere || !m_before.isEmpty())
        QDir().rmdir(m_path);
}

} // namespace jitlens
