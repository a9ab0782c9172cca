#include "app/scripts/script_objects.h"

#include "model/base/hash_mix.h"

#include <fmt/format.h>

#include <QJSEngine>

namespace jitlens {

QJSValue callEngine(const QJSValue& function, const QJSValueList& arguments) noexcept
{
    return function.call(arguments);
}

std::size_t ScriptObjects::ShapeHash::operator()(const Shape& shape) const
{
    std::size_t hash = 0;
    for (const auto& [key, part] : shape)
        hash = hashOf(hash, reinterpret_cast<std::uintptr_t>(key), part);
    return hash;
}

ScriptObjects::ScriptObjects(QJSEngine& engine, const Probes& probes)
    : m_engine(engine)
    , m_probes(probes)
    , m_texts(engine.newArray())
{
}

void ScriptObjects::begin(const QJSValue& callback)
{
    m_shape.clear();
    m_arguments.clear();
    m_arguments += callback;
}

int ScriptObjects::numberOf(std::string_view text)
{
    if (const auto known = m_textNumbers.find(text); known != m_textNumbers.end())
        return known->second;
    const int number = static_cast<int>(m_textNumbers.size());
    m_texts.setProperty(number, QString::fromUtf8(QByteArrayView(text)));
    m_textNumbers.emplace(text, number);
    return number;
}

void ScriptObjects::add(const char* key, Part part, QJSValue value)
{
    m_shape.emplace_back(key, part);
    m_arguments += std::move(value);
}

void ScriptObjects::text(const char* key, std::string_view value)
{
    add(key, Part::Text, numberOf(value));
}

void ScriptObjects::method(const char* key, MethodId value)
{
    m_methodTexts.resize(m_probes.log().methodCount(), Unknown);
    int& number = m_methodTexts[toIndex(value)];
    if (number == Unknown)
        number = numberOf(m_probes.log().name(value).exact());
    add(key, Part::Text, number);
}

void ScriptObjects::integer(const char* key, std::int64_t value)
{
    add(key, Part::Value,
        std::in_range<int>(value) ? QJSValue(static_cast<int>(value)) : QJSValue(static_cast<double>(value)));
}

void ScriptObjects::real(const char* key, double value)
{
    add(key, Part::Value, value);
}

void ScriptObjects::boolean(const char* key, bool value)
{
    add(key, Part::Value, value);
}

// Only our own keys go into the code, and never a log's text.
QJSValue ScriptObjects::makerOfShape()
{
    std::string parameters = "callback";
    std::string fields;
    int argument = 0;
    bool isInItem = false;
    for (const auto& [key, part] : m_shape) {
        if (part == Part::Text || part == Part::Value) {
            const auto name = fmt::format("a{}", argument++);
            parameters += ", " + name;
            fields += fmt::format("{}: {}, ", key, part == Part::Text ? "texts[" + name + ']' : name);
        } else if (part == Part::List) {
            fields += fmt::format("{}: [", key);
        } else {
            fields += std::exchange(isInItem, part == Part::Item) ? "}, " : "";
            fields += part == Part::Item ? "{" : "], ";
        }
    }
    const auto source = fmt::format("(function (texts) {{ return function ({}) {{ return callback({{ {} }}); }}; }})",
                                    parameters, fields);
    return callEngine(m_engine.evaluate(QString::fromStdString(source)), {m_texts});
}

QJSValue ScriptObjects::finish()
{
    auto maker = m_makers.find(m_shape);
    if (maker == m_makers.end())
        maker = m_makers.emplace(m_shape, makerOfShape()).first;
    // The engine copies the arguments first, so the callback can come back here.
    return callEngine(maker->second, m_arguments);
}

} // namespace jitlens
