#pragma once

#include <QString>

#include <functional>
#include <ostream>

namespace jitlens {

// Writes the file whole or not at all: after a failure, an existing file is as it was.
// Gives the message for the user, or nothing if all went well.
QString writeWholeFile(const QString& path, const std::function<void(std::ostream&)>& write);

} // namespace jitlens
