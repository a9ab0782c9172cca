#pragma once

namespace jitlens::agent {

// Graal's options know no %p, so all JVMs of a recording would write their decisions into the same files. Call it
// while the agent is loaded.
void giveGraalAFolderOfItsOwn();

} // namespace jitlens::agent
