#pragma once

#include <QByteArray>
#include <QString>

#include <array>
#include <memory>
#include <optional>
#include <string>

struct archive;
struct gzFile_s;

namespace jitlens {

// A file or standard input ("-"), unpacked if it is packed. zlib comes first and passes through all but gzip, whose
// checksum libarchive would not check.
class PackedStream
{
public:
    // Opens the first file in it. Throws InputError if the path cannot be opened.
    explicit PackedStream(const QString& path);

    bool isCompressed() const;
    // A zip or a tar, whose files have names.
    bool isArchive() const;

    const std::optional<std::string>& entryName() const { return m_entryName; }
    // Nothing after the last file.
    const std::optional<std::string>& nextEntry();
    // Fewer bytes only at the entry's end, or after a problem.
    QByteArray read(qsizetype count);
    const std::string& problem() const { return m_problem; }

    std::uint64_t packedBytesRead() const;
    // 0 for a pipe.
    std::uint64_t packedSize() const { return m_size; }

private:
    std::size_t fillBuffer();
    void fail();
    void noteProblem(const char* text);

    std::uint64_t m_size = 0;
    std::unique_ptr<gzFile_s, int (*)(gzFile_s*)> m_gzip;
    std::array<char, 16 << 10> m_buffer{};
    std::unique_ptr<archive, int (*)(archive*)> m_archive;
    std::optional<std::string> m_entryName;
    std::string m_problem;
    bool m_hasFailed = false;
};

} // namespace jitlens
