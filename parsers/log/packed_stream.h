#pragma once

#include <QByteArray>
#include <QFile>

#include <memory>
#include <optional>
#include <string>

struct archive;

namespace jitlens {

// A file or standard input ("-") through libarchive, which unpacks it if it is packed.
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
    std::uint64_t packedSize() const { return m_file.size(); }

private:
    void noteProblem();

    QFile m_file;
    std::unique_ptr<archive, int (*)(archive*)> m_archive;
    std::optional<std::string> m_entryName;
    std::string m_problem;
};

} // namespace jitlens
