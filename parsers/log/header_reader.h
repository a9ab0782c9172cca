#pragma once

#include "model/log/vm_info.h"

#include <pugixml.hpp>

namespace jitlens {

// The fields that a <vm_version> or a <vm_arguments> element gives.
VmInfo readHeader(pugi::xml_node element);

} // namespace jitlens
