#pragma once

// What differs between operating systems.
namespace jitlens {

bool standardOutputIsTerminal();
// Without one, Qt would abort.
bool hasDisplay();

} // namespace jitlens
