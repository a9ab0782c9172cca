#include "model/base/failure.h"

#include "model/base/input_error.h"

#include <fmt/format.h>

#include <new>

namespace jitlens {

std::string failureText(const std::exception& error, std::string_view ifOutOfMemory)
{
    if (dynamic_cast<const InputError*>(&error))
        return error.what();
    if (dynamic_cast<const std::bad_alloc*>(&error))
        return std::string(ifOutOfMemory);
    return fmt::format("JITLens met a fault of its own ({}). Please report it, with the log.", error.what());
}

} // namespace jitlens
