#pragma once

#include "model/log/ids.h"

#include <pugixml.hpp>

#include <string>
#include <string_view>

namespace jitlens {

// The tag tree of one record at a time.
class RecordXml
{
public:
    // Of a damaged record, the tags before the damage: after a lost <bc>, later ones would land on the wrong bci.
    // The nodes live until the next call.
    pugi::xml_node parse(std::string_view text);
    // Of text between tags. It lives as long.
    const char* unescaped(std::string_view text) { return parse("<a>" + std::string(text) + "</a>").text().get(); }
    bool wasWhole() const { return m_wasWhole; }

private:
    pugi::xml_parse_result load(std::string_view text);

    pugi::xml_document m_document;
    std::string m_buffer;
    bool m_wasWhole = false;
};

// Calls enter(node, depth) and leave(node) for each element and text under root, in order, without recursion.
// Stops where enter returns false, and then gives false.
template <typename Enter, typename Leave>
bool walkTags(pugi::xml_node root, Enter enter, Leave leave)
{
    int depth = 1;
    for (auto node = root.first_child(); node;) {
        if (!enter(node, depth))
            return false;
        if (const auto child = node.first_child()) {
            node = child;
            ++depth;
            continue;
        }
        auto next = node.next_sibling();
        for (leave(node); !next && --depth > 0; leave(node)) {
            node = node.parent();
            next = node.next_sibling();
        }
        node = next;
    }
    return true;
}

inline std::string_view textOf(pugi::xml_node node, const char* attribute)
{
    return node.attribute(attribute).value();
}

// The leading digits, within the range of int; `absent` if there are none.
int toInteger(const char* text, int absent = Unknown);

inline int integerOf(pugi::xml_node node, const char* attribute, int absent = Unknown)
{
    return toInteger(node.attribute(attribute).value(), absent);
}

// For the most frequent tags: each search starts where the last one ended, so asking in the log's order is quick.
class AttributeCursor
{
public:
    explicit AttributeCursor(pugi::xml_node node)
        : m_node(node)
    {
    }

    const char* text(const char* name) { return m_node.attribute(name, m_hint).value(); }
    int integer(const char* name, int absent = Unknown) { return toInteger(text(name), absent); }

private:
    pugi::xml_node m_node;
    pugi::xml_attribute m_hint;
};

// A code length, or 0 if the number is none.
constexpr std::uint16_t toCodeBytes(int bytes)
{
    return bytes > 0 && bytes <= UINT16_MAX ? bytes : 0;
}

// Reads a decimal point or a decimal comma.
Millis toMillis(const char* text);

inline Millis stampOf(pugi::xml_node node)
{
    return toMillis(node.attribute("stamp").value());
}

} // namespace jitlens
