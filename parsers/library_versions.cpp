#include "parsers/library_versions.h"

#include <Zydis/Zydis.h>
#include <capstone.h>
#include <fmt/format.h>
#include <pugixml.hpp>

#include <QtGlobal>

namespace jitlens {

std::string libraryVersions()
{
    int capstoneMajor = 0;
    int capstoneMinor = 0;
    cs_version(&capstoneMajor, &capstoneMinor);
    const auto zydis = ZydisGetVersion();
    // pugixml tells only the version that it was built against, as 1130 for 1.13.
    return fmt::format("Qt {}, pugixml {}.{}, Capstone {}.{}, Zydis {}.{}.{}", qVersion(), PUGIXML_VERSION / 1000,
                       PUGIXML_VERSION % 1000 / 10, capstoneMajor, capstoneMinor, ZYDIS_VERSION_MAJOR(zydis),
                       ZYDIS_VERSION_MINOR(zydis), ZYDIS_VERSION_PATCH(zydis));
}

} // namespace jitlens
