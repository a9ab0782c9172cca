#pragma once

#include "parsers/classpath/class_container.h"
#include "parsers/input_file.h"

#include <unordered_map>
#include <vector>

namespace jitlens {

// A JDK's lib/modules file: a header, an index of resources, then their bytes.
class JdkImage : public ClassContainer
{
public:
    // Throws FormatError and InputError.
    explicit JdkImage(const QString& path);

    std::optional<ClassBytes> read(const std::string& entry) override;
    std::vector<std::string> entries() const override;

private:
    struct Resource
    {
        std::string_view module;
        std::uint64_t offset = 0;
        std::uint64_t compressedSize = 0; // 0: stored as it is
        std::uint64_t size = 0;
    };

    void addResource(std::string_view location);
    std::string_view stringAt(std::uint64_t offset) const;
    std::string contentOf(const Resource& resource) const;

    std::string m_origin;
    InputFile m_file;
    bool m_isBigEndian = false;
    std::string m_index;
    std::string_view m_strings;
    std::unordered_map<std::string, Resource> m_classes;
};

} // namespace jitlens
