#pragma once

#include "model/table/table.h"
#include "views/export/json_output.h"
#include "views/export/log_reports.h"

namespace jitlens {

// Methods by their exact names, and times in seconds.
Json toJson(const Table& table, std::size_t row);
void writeTable(std::ostream& out, DataFormat format, const Table& table, const RowOrder& rows,
                const std::vector<std::string>& warnings = {});

} // namespace jitlens
