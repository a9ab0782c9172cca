#pragma once

#include "views/export/json_output.h"

#include <ostream>

namespace jitlens {

void writeCsvHeader(std::ostream& out, std::span<const std::string_view> columns);
// One row from an object's fields. Text that a spreadsheet would run as a formula gets a leading apostrophe.
void writeCsvRow(std::ostream& out, std::span<const std::string_view> columns, const Json& object);

} // namespace jitlens
