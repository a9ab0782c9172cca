#include "parsers/log/code_header.h"

#include "model/assembly/instruction_text.h"
#include "model/text/wording.h"

#include <charconv>

namespace jitlens {

std::optional<CodeHeaderLine> readCodeHeader(std::string_view line)
{
    CodeHeaderLine header;
    if (line.starts_with(HeaderWithAddress)) {
        line.remove_prefix(HeaderWithAddress.size());
        header.address = toAddress(line.substr(0, line.find(':'))).value_or(0);
        return header.address == 0 ? std::nullopt : std::optional(header);
    }
    if (!line.starts_with(HeaderWithId))
        return std::nullopt;
    // "(c2) 150  113 %  4  W::t1 @ 5 (9 bytes)": the milliseconds, then the id.
    line.remove_prefix(line.find(')') + 1);
    for (int numbers = 0; numbers < 2; ++numbers) {
        line = trimmed(line);
        const auto [end, error] = std::from_chars(line.data(), line.data() + line.size(), header.compileId);
        if (end == line.data())
            return std::nullopt;
        line.remove_prefix(end - line.data());
    }
    header.isOsr = trimmed(line).starts_with('%');
    return header;
}

} // namespace jitlens
