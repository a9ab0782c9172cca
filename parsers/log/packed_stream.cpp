#include "parsers/log/packed_stream.h"

#include "model/base/input_error.h"

#include <archive.h>
#include <archive_entry.h>
#include <zlib.h>

#include <QFileInfo>

namespace jitlens {

PackedStream::PackedStream(const QString& path)
    : m_size(path == u"-" ? 0 : QFileInfo(path).size())
    , m_gzip(path == u"-" ? gzdopen(0, "rb") : gzopen(QFile::encodeName(path).constData(), "rb"), gzclose)
    , m_archive(archive_read_new(), archive_read_free)
{
    if (!m_gzip)
        throw InputError(QStringLiteral("Cannot read %1: %2.").arg(path, qt_error_string(errno)).toStdString());
    // One by one: some of libarchive's other filters start programs, or would take a log's text for their own.
    for (const auto support :
         {archive_read_support_filter_zstd, archive_read_support_filter_xz, archive_read_support_filter_bzip2,
          archive_read_support_format_zip, archive_read_support_format_tar, archive_read_support_format_raw,
          archive_read_support_format_empty})
        support(m_archive.get());
    const auto supply = [](archive* /*reader*/, void* stream, const void** bytes) {
        auto* self = static_cast<PackedStream*>(stream);
        *bytes = self->m_buffer.data();
        return static_cast<la_ssize_t>(self->fillBuffer());
    };
    if (archive_read_open(m_archive.get(), this, nullptr, supply, nullptr) == ARCHIVE_OK)
        nextEntry();
    else
        fail();
}

std::size_t PackedStream::fillBuffer()
{
    const int count = gzread(m_gzip.get(), m_buffer.data(), m_buffer.size());
    int status = Z_OK;
    // zlib's message starts with the file's name.
    if (const char* message = gzerror(m_gzip.get(), &status); status != Z_OK)
        noteProblem(qPrintable(QString::fromLocal8Bit(message).section(": ", -1)));
    return std::max(count, 0);
}

bool PackedStream::isCompressed() const
{
    return archive_filter_count(m_archive.get()) > 1 || gzdirect(m_gzip.get()) == 0;
}

bool PackedStream::isArchive() const
{
    const int format = archive_format(m_archive.get()) & ARCHIVE_FORMAT_BASE_MASK;
    return format == ARCHIVE_FORMAT_ZIP || format == ARCHIVE_FORMAT_TAR;
}

const std::optional<std::string>& PackedStream::nextEntry()
{
    m_entryName.reset();
    while (!m_entryName && !m_hasFailed) {
        archive_entry* entry = nullptr;
        const int status = archive_read_next_header(m_archive.get(), &entry);
        if (status == ARCHIVE_EOF) {
            // A tar ends in padding, and gzip's checksum comes after that.
            for (int blocks = 0; blocks < 64 && fillBuffer() > 0; ++blocks) {
            }
            break;
        }
        if (status != ARCHIVE_OK && status != ARCHIVE_WARN)
            fail();
        else if (const char* name = archive_entry_pathname_utf8(entry); archive_entry_filetype(entry) == AE_IFREG)
            m_entryName = name ? name : "?";
    }
    return m_entryName;
}

QByteArray PackedStream::read(qsizetype count)
{
    // A read that fails gives nothing, so small ones lose least before the damage.
    constexpr qsizetype step = 4096;
    QByteArray bytes(count, Qt::Uninitialized);
    qsizetype filled = 0;
    while (filled < count && m_entryName && !m_hasFailed) {
        const auto got = archive_read_data(m_archive.get(), bytes.data() + filled, std::min(step, count - filled));
        if (got < 0)
            fail();
        if (got <= 0)
            break;
        filled += got;
    }
    bytes.truncate(filled);
    return bytes;
}

std::uint64_t PackedStream::packedBytesRead() const
{
    // A pipe has no offset, and then counts with what zlib gave.
    const auto offset = gzoffset(m_gzip.get());
    return offset >= 0 ? offset : archive_filter_bytes(m_archive.get(), -1);
}

void PackedStream::fail()
{
    m_hasFailed = true;
    noteProblem(archive_error_string(m_archive.get()));
}

void PackedStream::noteProblem(const char* text)
{
    if (m_problem.empty())
        m_problem = QString::fromUtf8(text ? text : "it ends too early").trimmed().toStdString();
}

} // namespace jitlens
