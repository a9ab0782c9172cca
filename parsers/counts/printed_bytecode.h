#pragma once

#include "model/counts/counters.h"

// Bytecode as HotSpot prints it, after the interpreter has rewritten it.
namespace jitlens {

class RecordXml;

// Skips the blanks before it, and leaves what follows it.
std::optional<std::int64_t> takeNumber(std::string_view& text);
// From a line such as "4 ifne 15", with its counters at 0. A branch's second side has no target yet.
std::optional<CountedInstruction> printedInstruction(std::string_view line, RecordXml& xml);
// 'acme/Point' gives "acme.Point", and {type array int}[] gives "[[I".
std::string printedClassName(std::string_view text);

} // namespace jitlens
