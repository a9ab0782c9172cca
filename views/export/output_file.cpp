#include "views/export/output_file.h"

#include <QFileInfo>
#include <QSaveFile>

namespace jitlens {
namespace {

class DeviceBuffer : public std::streambuf
{
public:
    explicit DeviceBuffer(QIODevice& device)
        : m_device(device)
    {
    }

protected:
    std::streamsize xsputn(const char* bytes, std::streamsize count) override
    {
        return std::max<std::streamsize>(m_device.write(bytes, count), 0);
    }

    int_type overflow(int_type byte) override
    {
        const auto character = traits_type::to_char_type(byte);
        return xsputn(&character, 1) == 1 ? byte : traits_type::eof();
    }

private:
    QIODevice& m_device;
};

bool writeTo(QFileDevice& file, const std::function<void(std::ostream&)>& write)
{
    if (!file.open(QIODevice::WriteOnly))
        return false;
    DeviceBuffer buffer(file);
    std::ostream out(&buffer);
    write(out);
    // QSaveFile::commit would not notice that its own flush failed.
    return out && file.flush();
}

} // namespace

QString writeWholeFile(const QString& path, const std::function<void(std::ostream&)>& write)
{
    const auto failure = [&](const QFileDevice& file) {
        return QStringLiteral("Cannot write %1: %2. Choose another place.").arg(path, file.errorString());
    };
    // A pipe or a device such as /dev/null must be written to, not replaced.
    if (const QFileInfo info(path); info.exists() && !info.isFile() && !info.isDir()) {
        QFile file(path);
        return writeTo(file, write) ? QString() : failure(file);
    }
    QSaveFile file(path);
    return writeTo(file, write) && file.commit() ? QString() : failure(file);
}

} // namespace jitlens
