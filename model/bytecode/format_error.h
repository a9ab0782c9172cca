#pragma once

#include <stdexcept>

namespace jitlens {

// A class file, or the container it lies in, breaks its format.
class FormatError : public std::runtime_error
{
public:
    using std::runtime_error::runtime_error;
};

} // namespace jitlens
