#pragma once

#include "model/assembly/assembly_builder.h"
#include "model/listing/heat_column.h"

#include <ostream>

// The panes of a listing, within its section of the page.
namespace jitlens {

void writeHtmlSource(std::ostream& out, const JitLog& log, const SourceListing& source, const HeatColumn& heat = {});
void writeHtmlBytecode(std::ostream& out, const JitLog& log, const std::vector<ListingRow>& rows,
                       const HeatColumn& heat = {});
void writeHtmlAssembly(std::ostream& out, const MachineCode& code, const std::vector<AssemblyRow>& rows,
                       const HeatColumn& heat);

} // namespace jitlens
