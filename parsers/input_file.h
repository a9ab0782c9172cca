#pragma once

#include <QFile>

#include <memory>
#include <mutex>
#include <string>

namespace jitlens {

// A file read by offset, from any thread. It is never mapped: a rerun truncates the log that is open.
class InputFile
{
public:
    // Throws InputError.
    explicit InputFile(const QString& path);
    explicit InputFile(std::unique_ptr<QFile> opened);

    std::uint64_t size() const;
    // Fewer bytes at the end of the file. Throws InputError.
    std::size_t read(std::uint64_t offset, char* into, std::size_t length) const;
    std::string read(std::uint64_t offset, std::size_t length) const;

private:
    std::unique_ptr<QFile> m_file;
    mutable std::mutex m_mutex;
};

} // namespace jitlens
