#include "parsers/classpath/zip_archive.h"

#include "model/bytecode/format_error.h"
#include "parsers/input_limits.h"

#include <fmt/format.h>
#include <zip.h>

#include <QFile>
#include <QRegularExpression>
#include <QtEndian>

#include <algorithm>

namespace jitlens {
namespace {

template <typename MakeSource>
zip_t* openZip(MakeSource makeSource)
{
    zip_error_t error;
    zip_error_init(&error);
    zip_source_t* source = makeSource(&error);
    zip_t* archive = source ? zip_open_from_source(source, ZIP_RDONLY, &error) : nullptr;
    const std::string problem = archive ? "" : zip_error_strerror(&error);
    zip_error_fini(&error);
    if (!archive) {
        zip_source_free(source);
        throw FormatError(problem);
    }
    return archive;
}

// By the record that ends the zip, since a launcher has any length and can hold any bytes. 0 if there is none.
qint64 startOfZip(QFile& file)
{
    constexpr qsizetype endBytes = 22;
    constexpr qsizetype zip64EndBytes = 76; // with its locator
    constexpr qsizetype longestComment = 0xffff;
    const qint64 tailAt = std::max<qint64>(file.size() - zip64EndBytes - endBytes - longestComment, 0);
    const auto tail = file.seek(tailAt) ? file.readAll() : QByteArray();
    for (qsizetype end = tail.size() - endBytes; end >= 0; --end) {
        const char* record = tail.constData() + end;
        if (!QByteArrayView(record, endBytes).startsWith("PK\5\6"))
            continue;
        auto directoryEnd = static_cast<quint64>(tailAt + end);
        quint64 size = qFromLittleEndian<quint32>(record + 12);
        quint64 offset = qFromLittleEndian<quint32>(record + 16);
        if (end >= zip64EndBytes && QByteArrayView(record - zip64EndBytes, zip64EndBytes).startsWith("PK\6\6")) {
            directoryEnd -= zip64EndBytes;
            size = qFromLittleEndian<quint64>(record - zip64EndBytes + 40);
            offset = qFromLittleEndian<quint64>(record - zip64EndBytes + 48);
        }
        if (size > directoryEnd || offset > directoryEnd - size)
            continue;
        if (file.seek(static_cast<qint64>(directoryEnd - size)) && file.read(4) == "PK\1\2")
            return static_cast<qint64>(directoryEnd - size - offset);
    }
    return 0;
}

} // namespace

void ZipArchive::Close::operator()(zip* archive) const
{
    zip_discard(archive);
}

ZipArchive ZipArchive::fromFile(const QString& path)
{
    QFile file(path);
    if (!file.open(QIODevice::ReadOnly))
        throw FormatError(file.errorString().toStdString());
    const auto openAt = [&](zip_uint64_t start) {
        return openZip([&](zip_error_t* error) {
            return zip_source_file_create(QFile::encodeName(path).constData(), start, -1, error);
        });
    };
    ZipArchive archive;
    try {
        archive.m_zip.reset(openAt(0));
    } catch (const FormatError&) {
        // A jmod has a header before its zip, and an executable jar a launch script. Offsets count from the zip.
        const auto start = startOfZip(file);
        if (start == 0)
            throw;
        archive.m_zip.reset(openAt(start));
    }
    return archive;
}

ZipArchive ZipArchive::fromBytes(std::string bytes)
{
    ZipArchive archive;
    archive.m_bytes = std::make_unique<const std::string>(std::move(bytes));
    archive.m_zip.reset(openZip([&](zip_error_t* error) {
        return zip_source_buffer_create(archive.m_bytes->data(), archive.m_bytes->size(), 0, error);
    }));
    return archive;
}

std::vector<std::string> ZipArchive::entries() const
{
    std::vector<std::string> names;
    for (zip_int64_t i = 0, count = zip_get_num_entries(m_zip.get(), 0); i < count; ++i) {
        if (const char* name = zip_get_name(m_zip.get(), i, 0))
            names.emplace_back(name);
    }
    return names;
}

bool ZipArchive::contains(const std::string& entry) const
{
    return zip_name_locate(m_zip.get(), entry.c_str(), 0) >= 0;
}

std::string ZipArchive::read(const std::string& entry, std::uint64_t mostBytes) const
{
    zip_stat_t status;
    const std::unique_ptr<zip_file_t, int (*)(zip_file_t*)> file(zip_fopen(m_zip.get(), entry.c_str(), 0), zip_fclose);
    if (!file || zip_stat(m_zip.get(), entry.c_str(), 0, &status) != 0)
        throw FormatError(zip_strerror(m_zip.get()));
    if (status.size > mostBytes)
        throw FormatError(fmt::format("it is larger than {} MiB", mostBytes / Limits::MiB));

    std::string bytes(status.size, '\0');
    const auto count = zip_fread(file.get(), bytes.data(), bytes.size());
    // Only a read past the end makes libzip compare the checksum.
    char extra = 0;
    const auto extraCount = count < 0 ? count : zip_fread(file.get(), &extra, 1);
    if (extraCount < 0)
        throw FormatError(zip_file_strerror(file.get()));
    if (extraCount > 0 || static_cast<std::uint64_t>(count) != status.size)
        throw FormatError("its size is not the one that the archive declares");
    return bytes;
}

QString ZipArchive::manifestValue(const QString& key) const
{
    const std::string entry = "META-INF/MANIFEST.MF";
    // Lines wrap at 72 bytes, even inside a character, and go on after one space.
    auto bytes = QByteArray::fromStdString(contains(entry) ? read(entry, Limits::ClassBytes) : "");
    bytes.replace("\r\n", "\n").replace('\r', '\n').replace("\n ", "");
    const auto mainSection = QString::fromUtf8(bytes).section(QStringLiteral("\n\n"), 0, 0);
    const QRegularExpression line(QStringLiteral("^%1: (.*)$").arg(key),
                                  QRegularExpression::MultilineOption | QRegularExpression::CaseInsensitiveOption);
    return line.match(mainSection).captured(1).trimmed();
}

} // namespace jitlens
