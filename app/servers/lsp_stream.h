#pragma once

#include "app/servers/json_rpc.h"

// The Language Server Protocol's messages, each behind a header with its length.
namespace jitlens {

// Nothing at the end of the input. It skips what is no header, so that it finds the next message after a broken one.
// Throws RpcError for a message that is too long, which it has then skipped.
std::optional<std::string> readLspMessage(std::istream& in);
void writeLspMessage(std::ostream& out, const Json& message);

} // namespace jitlens
