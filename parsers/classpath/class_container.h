#pragma once

#include <optional>
#include <string>

namespace jitlens {

struct ClassBytes
{
    std::string origin;
    std::string bytes;
    std::string problem; // set if the file is there but cannot be read
};

// A folder, an archive or a JDK image.
class ClassContainer
{
public:
    virtual ~ClassContainer() = default;
    // Takes a path such as "java/util/Map.class".
    virtual std::optional<ClassBytes> read(const std::string& entry) = 0;
};

} // namespace jitlens
