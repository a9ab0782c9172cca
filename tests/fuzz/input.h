#pragma once

#include <QTemporaryFile>

namespace jitlens {

// For the readers that take a path.
inline QString fileWith(const char* data, std::size_t size)
{
    static QTemporaryFile file;
    if (!file.open() || !file.seek(0) || file.write(data, static_cast<qint64>(size)) < 0
        || !file.resize(static_cast<qint64>(size)))
        qFatal("Cannot write the input to a file");
    return file.fileName();
}

} // namespace jitlens
