#include "app/servers/served_log.h"

#include <QDateTime>
#include <QFileInfo>

namespace jitlens {

QString stampOf(const QString& path)
{
    const QFileInfo file(path);
    return file.canonicalFilePath()
           + QStringLiteral(" %1 %2\n").arg(file.size()).arg(file.lastModified().toMSecsSinceEpoch());
}

} // namespace jitlens
