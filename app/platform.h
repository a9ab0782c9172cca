#pragma once

// What differs between operating systems.
namespace jitlens {

bool standardOutputIsTerminal();

} // namespace jitlens
