#pragma once

#include "model/log/vm_events.h"
#include "parsers/input_file.h"

namespace jitlens {

// The text between the tags of <tty>. Its next() throws InputError.
std::unique_ptr<VmTextCursor> openVmText(std::shared_ptr<const InputFile> log);

} // namespace jitlens
