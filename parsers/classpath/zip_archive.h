#pragma once

#include <QString>

#include <memory>
#include <string>
#include <vector>

struct zip;

namespace jitlens {

// A zip file through libzip. Everything here throws FormatError.
class ZipArchive
{
public:
    static ZipArchive fromFile(const QString& path);
    static ZipArchive fromBytes(std::string bytes);

    std::vector<std::string> entries() const;
    bool contains(const std::string& entry) const;
    std::string read(const std::string& entry, std::uint64_t mostBytes) const;
    // From the main section of a jar's manifest; empty if it is not there.
    QString manifestValue(const QString& key) const;

private:
    ZipArchive() = default;

    struct Close
    {
        void operator()(zip* archive) const;
    };

    std::unique_ptr<const std::string> m_bytes; // of an archive in memory
    std::unique_ptr<zip, Close> m_zip;
};

} // namespace jitlens
