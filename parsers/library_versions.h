#pragma once

#include <string>

namespace jitlens {

// "Qt 6.4.2, pugixml 1.13, Capstone 4.0, Zydis 4.0.0"
std::string libraryVersions();

} // namespace jitlens
