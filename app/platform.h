#pragma once

// What differs between operating systems.
namespace jitlens {

// 1 is standard output, 2 standard error.
bool isTerminal(int descriptor);

} // namespace jitlens
