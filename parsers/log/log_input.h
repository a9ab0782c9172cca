#pragma once

#include "parsers/input_file.h"

namespace jitlens {

// Throws InputError unless the file is a compilation log.
std::shared_ptr<const InputFile> openLogInput(const QString& path);

} // namespace jitlens
