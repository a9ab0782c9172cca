#pragma once

#include "parsers/jits/printed_steps.h"

// Only its column tells a verdict's depth, and loggers, mail programs and editors all move columns.
namespace jitlens {

// What a logger or a quotation has put before each line, such as "app-1  |". Throws InputError.
std::size_t widthOfCommonPrefix(const LogInput& input);
std::string withTabsExpanded(std::string_view line);
// In place of each verdict's column. False if the text has lost its indentation.
bool turnColumnsIntoDepths(std::span<PrintedStep> steps);

} // namespace jitlens
