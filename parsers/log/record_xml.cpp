#include "parsers/log/record_xml.h"

#include <algorithm>
#include <climits>

namespace jitlens {
namespace {

bool isDigit(char c)
{
    return c >= '0' && c <= '9';
}

} // namespace

pugi::xml_parse_result RecordXml::load(std::string_view text)
{
    // Parsing in place destroys the text, which a second attempt needs.
    m_buffer = text;
    return m_document.load_buffer_inplace(m_buffer.data(), m_buffer.size(), pugi::parse_minimal | pugi::parse_escapes,
                                          pugi::encoding_utf8);
}

pugi::xml_node RecordXml::parse(std::string_view text)
{
    const auto result = load(text);
    m_wasWhole = result;
    if (!m_wasWhole) {
        // pugixml keeps the tree up to an error, but with the broken tag half built. Cut before that tag.
        const auto lastWholeTag = text.rfind('>', static_cast<std::size_t>(std::max<std::ptrdiff_t>(result.offset, 0)));
        load(std::string(text.substr(0, lastWholeTag + 1)) + '\n');
    }
    return m_document.document_element();
}

int toInteger(const char* text, int absent)
{
    const bool isNegative = *text == '-';
    text += isNegative ? 1 : 0;
    if (!isDigit(*text))
        return absent;
    std::int64_t value = 0;
    for (; isDigit(*text); ++text)
        value = std::min<std::int64_t>(value * 10 + (*text - '0'), INT_MAX);
    return static_cast<int>(isNegative ? -value : value);
}

Millis stampOf(pugi::xml_node node)
{
    const char* text = node.attribute("stamp").value();
    if (!isDigit(*text))
        return NoTime;
    Millis millis = Millis{toInteger(text)} * 1000;
    while (isDigit(*text))
        ++text;
    if (*text == '.' || *text == ',') {
        for (int unit = 100; unit > 0 && isDigit(*++text); unit /= 10)
            millis += Millis{*text - '0'} * unit;
    }
    return millis;
}

} // namespace jitlens
