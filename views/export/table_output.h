#pragma once

#include "model/table/table.h"
#include "views/export/formats.h"
#include "views/export/json_output.h"

namespace jitlens {

// Methods by their exact names, and times in seconds.
Json toJson(const Table& table, std::size_t row);
void writeTable(std::ostream& out, DataFormat format, const Table& table, const RowOrder& rows);

} // namespace jitlens
