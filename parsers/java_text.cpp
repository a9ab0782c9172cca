#include "parsers/java_text.h"

#include "model/log/method_name.h"

#include <QString>

#include <charconv>

namespace jitlens {
namespace {

// Modified UTF-8 differs in two ways: NUL takes two bytes, and each half of a surrogate pair takes three.
std::string decode(std::string_view bytes, bool hasEscapes)
{
    QString text;
    std::size_t plainStart = 0;
    const auto byte = [&](std::size_t at) { return at < bytes.size() ? static_cast<unsigned char>(bytes[at]) : 0; };
    const auto appendPlain = [&](std::size_t end) {
        text += QString::fromUtf8(bytes.data() + plainStart, static_cast<qsizetype>(end - plainStart));
    };
    const auto appendUnit = [&](std::size_t at, std::size_t length, unsigned unit) {
        appendPlain(at);
        text += QChar(static_cast<char16_t>(unit));
        plainStart = at + length;
    };
    for (std::size_t at = 0; at < bytes.size(); at = std::max(at + 1, plainStart)) {
        if (byte(at) == 0xc0 && byte(at + 1) == 0x80) {
            appendUnit(at, 2, 0);
        } else if (byte(at) == 0xed && (byte(at + 1) & 0xe0) == 0xa0 && (byte(at + 2) & 0xc0) == 0x80) {
            appendUnit(at, 3, 0xd000 | (byte(at + 1) & 0x3f) << 6 | (byte(at + 2) & 0x3f));
        } else if (hasEscapes && byte(at) == '\\' && byte(at + 1) == 'u' && at + 6 <= bytes.size()) {
            unsigned unit = 0;
            const char* end = bytes.data() + at + 6;
            // The JVM never escapes printable ASCII and never doubles a backslash, so such a \u is literal.
            if (std::from_chars(end - 4, end, unit, 16).ptr == end && (unit < 0x20 || unit >= 0x7f))
                appendUnit(at, 6, unit);
        }
    }
    appendPlain(bytes.size());
    return text.toStdString();
}

} // namespace

bool isPlainAscii(std::string_view text)
{
    unsigned char special = 0;
    for (const char c : text)
        special |= static_cast<unsigned char>(c) | (c == '\\' ? 0x80 : 0);
    return special < 0x80;
}

std::string fromModifiedUtf8(std::string_view bytes)
{
    return isPlainAscii(bytes) ? std::string(bytes) : decode(bytes, false);
}

std::string fromLoggedName(std::string_view text)
{
    return isPlainAscii(text) ? std::string(text) : decode(text, true);
}

std::string profiledClassName(std::string_view text)
{
    std::string name(text);
    for (const std::string_view mark : {"+0x", ".0x", "/0x"}) {
        if (const auto at = name.find(mark); at != std::string::npos) {
            name[at] = '/';
            // Some JDKs' JFR adds a number.
            name.resize(std::min(name.find_first_of("./", at + 1), name.size()));
            break;
        }
    }
    dotClassName(name);
    return name;
}

} // namespace jitlens
