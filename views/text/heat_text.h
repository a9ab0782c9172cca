#pragma once

#include "model/listing/heat_column.h"

// Heat in words, for the window and the exports.
namespace jitlens {

// What the gutter says: "38%", "3 samples", or "(60%)" where all are in callees. Empty for none.
std::string gutterText(const RowHeat& heat, std::int64_t base);
// A row's counts in sentences, for a tooltip. The compilation is the one that is shown, such as "#12", if the profile
// tells compilations apart. Empty for a row without samples.
std::vector<std::string> heatSentences(const HeatColumn& column, int row, std::string_view compilation = {});
// The same for its executions. Empty for a row without counts.
std::vector<std::string> executionSentences(const HeatColumn& column, int row);
// What a reader of the machine code's heat has to know.
std::vector<Notice> heatNotices(const CodeHeat& heat);
// How much of a bar the samples fill, from 0 to 1.
double barShare(std::int64_t samples, std::int64_t fullBar);

} // namespace jitlens
