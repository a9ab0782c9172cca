#pragma once

#include <algorithm>
#include <optional>
#include <string>
#include <vector>

namespace jitlens {

// A multi-release jar has versions only for later ones.
constexpr int BaseRelease = 8;

struct ClassBytes
{
    std::string origin;
    std::string bytes;
    std::string problem; // set if the file is there but cannot be read
};

// "java.util.Map" gives "java/util/Map.class".
inline std::string entryOfClass(std::string className)
{
    std::ranges::replace(className, '.', '/');
    return className + ".class";
}

// A folder, an archive or a JDK image.
class ClassContainer
{
public:
    virtual ~ClassContainer() = default;
    // Takes a path such as "java/util/Map.class".
    virtual std::optional<ClassBytes> read(const std::string& entry) = 0;
    // Where read() would find it.
    virtual std::optional<std::string> originOf(const std::string& entry)
    {
        const auto found = read(entry);
        return found ? std::optional(found->origin) : std::nullopt;
    }
    // What read() takes for each class, in any order and perhaps twice.
    virtual std::vector<std::string> entries() const = 0;
};

} // namespace jitlens
