#include "parsers/log/packed_stream.h"

#include "parsers/input_error.h"

#include <archive.h>
#include <archive_entry.h>

namespace jitlens {

PackedStream::PackedStream(const QString& path)
    : m_file(path)
    , m_archive(archive_read_new(), archive_read_free)
{
    if (!(path == u"-" ? m_file.open(0, QIODevice::ReadOnly) : m_file.open(QIODevice::ReadOnly)))
        throw InputError(QStringLiteral("Cannot read %1: %2.").arg(path, m_file.errorString()).toStdString());
    // One by one: some of libarchive's other filters start programs, or would take a log's text for their own.
    for (const auto support :
         {archive_read_support_filter_gzip, archive_read_support_filter_zstd, archive_read_support_filter_xz,
          archive_read_support_filter_bzip2, archive_read_support_format_zip, archive_read_support_format_tar,
          archive_read_support_format_raw, archive_read_support_format_empty})
        support(m_archive.get());
    constexpr std::size_t blockBytes = 64 << 10;
    if (archive_read_open_fd(m_archive.get(), m_file.handle(), blockBytes) == ARCHIVE_OK)
        nextEntry();
    else
        noteProblem();
}

bool PackedStream::isCompressed() const
{
    return archive_filter_count(m_archive.get()) > 1;
}

bool PackedStream::isArchive() const
{
    const int format = archive_format(m_archive.get()) & ARCHIVE_FORMAT_BASE_MASK;
    return format == ARCHIVE_FORMAT_ZIP || format == ARCHIVE_FORMAT_TAR;
}

const std::optional<std::string>& PackedStream::nextEntry()
{
    m_entryName.reset();
    while (!m_entryName && m_problem.empty()) {
        archive_entry* entry = nullptr;
        const int status = archive_read_next_header(m_archive.get(), &entry);
        if (status == ARCHIVE_EOF)
            break;
        if (status != ARCHIVE_OK && status != ARCHIVE_WARN)
            noteProblem();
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
    while (filled < count && m_entryName && m_problem.empty()) {
        const auto got = archive_read_data(m_archive.get(), bytes.data() + filled, std::min(step, count - filled));
        if (got < 0)
            noteProblem();
        if (got <= 0)
            break;
        filled += got;
    }
    bytes.truncate(filled);
    return bytes;
}

std::uint64_t PackedStream::packedBytesRead() const
{
    return archive_filter_bytes(m_archive.get(), -1);
}

void PackedStream::noteProblem()
{
    const char* text = archive_error_string(m_archive.get());
    m_problem = QString::fromUtf8(text ? text : "it ends too early").trimmed().toStdString();
}

} // namespace jitlens
