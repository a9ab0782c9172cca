#include "parsers/jfr/jfr_types.h"

#include "parsers/java_text.h"

#include <QString>

#include <charconv>
#include <map>

namespace jitlens {
namespace {

// Of types within types, and of the metadata's elements. The JDK's reach five.
constexpr int DeepestJfrNesting = 16;

enum class JfrStringForm : std::uint8_t { Null, Empty, Constant, Utf8, Utf16, Latin1 };

JfrType::Encoding encodingOfJfrType(std::string_view name)
{
    using enum JfrType::Encoding;
    static const std::map<std::string_view, JfrType::Encoding> primitives{
        {"boolean", Byte}, {"byte", Byte},     {"char", Int},
        {"short", Int},    {"int", Int},       {"long", Long},
        {"float", Float},  {"double", Double}, {"java.lang.String", String}};
    const auto found = primitives.find(name);
    return found == primitives.end() ? Fields : found->second;
}

// The metadata is a tree of elements with attributes, like XML. Only classes and their fields matter here.
class JfrMetadataReader
{
public:
    explicit JfrMetadataReader(JfrBytes in)
        : m_in(in)
    {
    }

    JfrTypes read() &&
    {
        // Its time, duration and version.
        for (int i = 0; i < 3; ++i)
            m_in.number();
        for (auto count = m_in.count(); count > 0; --count)
            m_strings.push_back(readJfrString(m_in).text);
        readElement(nullptr, 0);
        return std::move(m_types);
    }

private:
    std::string_view nextString()
    {
        const auto index = m_in.number();
        if (index >= m_strings.size())
            throw FormatError("the metadata has an unknown string");
        return m_strings[index];
    }

    JfrType& typeWithId(std::string_view digits)
    {
        std::uint64_t id = 0;
        if (std::from_chars(digits.data(), digits.data() + digits.size(), id).ec != std::errc())
            throw FormatError("a type has no id");
        return m_types[id];
    }

    void readElement(JfrType* enclosing, int depth)
    {
        constexpr std::size_t longestName = 256;
        if (depth > DeepestJfrNesting)
            throw FormatError("the metadata is nested too deeply");
        const auto element = nextString();
        std::map<std::string_view, std::string_view> attributes;
        for (auto count = m_in.count(); count > 0; --count) {
            const auto key = nextString().substr(0, longestName);
            attributes[key] = nextString().substr(0, longestName);
        }
        JfrType* type = nullptr;
        if (element == "class") {
            type = &typeWithId(attributes["id"]);
            type->name = attributes["name"];
            type->encoding = encodingOfJfrType(type->name);
        } else if (element == "field" && enclosing) {
            enclosing->fields.push_back({.name = std::string(attributes["name"]),
                                         .type = &typeWithId(attributes["class"]),
                                         .isReference = attributes["constantPool"] == "true",
                                         .isArray = attributes["dimension"] == "1"});
        }
        for (auto count = m_in.count(); count > 0; --count)
            readElement(type, depth + 1);
    }

    JfrBytes m_in;
    std::vector<std::string> m_strings;
    JfrTypes m_types;
};

void skipJfrString(JfrBytes& in)
{
    switch (static_cast<JfrStringForm>(in.byte())) {
    case JfrStringForm::Null:
    case JfrStringForm::Empty:
        return;
    case JfrStringForm::Constant:
        in.number();
        return;
    case JfrStringForm::Utf8:
    case JfrStringForm::Latin1:
        in.take(in.count());
        return;
    case JfrStringForm::Utf16:
        for (auto count = in.count(); count > 0; --count)
            in.number();
        return;
    }
    throw FormatError("a string has an unknown encoding");
}

} // namespace

JfrTypes readJfrTypes(JfrBytes in)
{
    return JfrMetadataReader(in).read();
}

void skipJfrValue(JfrBytes& in, const JfrType& type, int depth)
{
    switch (type.encoding) {
    case JfrType::Encoding::Byte:
        in.byte();
        return;
    case JfrType::Encoding::Int:
    case JfrType::Encoding::Long:
        in.number();
        return;
    case JfrType::Encoding::Float:
        in.take(sizeof(float));
        return;
    case JfrType::Encoding::Double:
        in.take(sizeof(double));
        return;
    case JfrType::Encoding::String:
        return skipJfrString(in);
    case JfrType::Encoding::Fields:
        break;
    }
    // So each value takes a byte, and the time is bounded by the record's size.
    if (type.fields.empty() || depth > DeepestJfrNesting)
        throw FormatError("a type is empty, or holds itself");
    for (const JfrField& field : type.fields)
        skipJfrField(in, field, depth + 1);
}

void skipJfrField(JfrBytes& in, const JfrField& field, int depth)
{
    for (auto count = field.isArray ? in.count() : 1; count > 0; --count) {
        if (field.isReference)
            in.number();
        else
            skipJfrValue(in, *field.type, depth);
    }
}

JfrString readJfrString(JfrBytes& in)
{
    switch (static_cast<JfrStringForm>(in.byte())) {
    case JfrStringForm::Null:
    case JfrStringForm::Empty:
        return {};
    case JfrStringForm::Constant:
        return {.key = in.number()};
    case JfrStringForm::Utf8:
        return {fromModifiedUtf8(in.take(in.count()))};
    case JfrStringForm::Latin1:
        return {QString::fromLatin1(QByteArrayView(in.take(in.count()))).toStdString()};
    case JfrStringForm::Utf16: {
        QString text;
        for (auto count = in.count(); count > 0; --count)
            text += QChar(static_cast<char16_t>(in.number()));
        return {text.toStdString()};
    }
    }
    throw FormatError("a string has an unknown encoding");
}

} // namespace jitlens
