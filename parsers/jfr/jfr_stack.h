#pragma once

#include "model/base/ids.h"
#include "model/log/method_name.h"
#include "parsers/jfr/jfr_value.h"

namespace jitlens {

enum class JfrFrameType : std::uint8_t {
    Unknown,
    Interpreted,
    Compiled,
    Inlined,
    Native,
    // Only async-profiler has these.
    C1,
    Cpp,
    Kernel,
};

struct JfrFrame
{
    JfrValue method;
    int bci = EntryBci;
    int line = Unknown;
    JfrFrameType type{};
};

// Decodes the stack traces of one chunk.
class JfrStacks
{
public:
    // Outermost first. They last until the next call.
    const std::vector<JfrFrame>& framesOf(const JfrValue& stackTrace);

private:
    JfrFrameType typeOf(const JfrValue& type);

    std::unordered_map<std::int64_t, JfrFrameType> m_types;
    std::vector<JfrFrame> m_frames;
};

// Spelled as in a log. Code that is not Java has no holder.
MethodName jfrMethodName(const JfrValue& method);

} // namespace jitlens
