#pragma once

#include <string>
#include <string_view>

namespace jitlens {

// The JVM's modified UTF-8 as UTF-8. Bytes that are neither become U+FFFD.
std::string fromModifiedUtf8(std::string_view bytes);
// A name from a log, where some JDKs spell control and non-ASCII characters as \uXXXX.
std::string fromLoggedName(std::string_view text);
// True if the two functions above would change nothing.
bool isPlainAscii(std::string_view text);
// A class as a profiler names it, spelled as in a log: with dots, and a slash before a hidden class's address.
std::string profiledClassName(std::string_view text);

} // namespace jitlens
