#pragma once

#include "model/listing/heat_column.h"

#include <ostream>

namespace jitlens {

// The lines stand under the method's name.
void writeTextHead(std::ostream& out, const MethodName& method, std::string_view context,
                   const std::vector<std::string>& lines, const std::vector<Notice>& notices, bool useColor);
void writeTextPaneHead(std::ostream& out, std::string_view title, std::string_view line,
                       const std::vector<Notice>& notices, bool useColor);

void writeTextSource(std::ostream& out, const SourceListing& source, bool useColor, const HeatColumn& heat = {});
void writeTextBytecode(std::ostream& out, std::span<const ListingRow> rows, bool useColor, const HeatColumn& heat = {});
void writeTextRows(std::ostream& out, std::span<const ListingRow> rows, bool useColor, const HeatColumn& heat = {});
void writeTextAssembly(std::ostream& out, const MachineCode& code, std::span<const AssemblyRow> rows, bool useColor,
                       const HeatColumn& heat = {});

} // namespace jitlens
