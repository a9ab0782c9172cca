#pragma once

#include <cstdint>
#include <string>

namespace jitlens {

struct Notice
{
    enum class Kind : std::uint8_t {
        Info,
        Doubt,
        NeedsPath, // the user can add the right class or source file
    };

    Kind kind = Kind::Info;
    std::string text;
};

} // namespace jitlens
