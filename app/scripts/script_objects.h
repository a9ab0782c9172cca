#pragma once

#include "model/instrument/probes.h"
#include "views/export/event_fields.h"

#include <QJSValue>

#include <unordered_map>

class QJSEngine;

namespace jitlens {

// Gives a script's callbacks their objects. Qt's engine is quick at object literals, and slow at JSON and at setting
// properties from C++. So each shape of object gets a function with its literal, and only numbers cross: a text is
// sent once, and then known by its number.
class ScriptObjects : public FieldWriter
{
public:
    ScriptObjects(QJSEngine& engine, const Probes& probes);

    // The fields follow, and then finish().
    void begin(const QJSValue& callback);
    // Calls the callback with the object, and gives its result.
    QJSValue finish();
    // After the probes have moved on to a later snapshot.
    void forgetLog() { m_methodTexts.clear(); }

    void text(const char* key, std::string_view value) override;
    void method(const char* key, MethodId value) override;
    void integer(const char* key, std::int64_t value) override;
    void real(const char* key, double value) override;
    void boolean(const char* key, bool value) override;
    void beginList(const char* key) override { m_shape.push_back({key, Part::List}); }
    void beginItem() override { m_shape.push_back({nullptr, Part::Item}); }
    void endList() override { m_shape.push_back({nullptr, Part::ListEnd}); }

private:
    enum class Part : std::uint8_t { Text, Value, List, Item, ListEnd };
    using Shape = std::vector<std::pair<const char*, Part>>;

    struct ShapeHash
    {
        std::size_t operator()(const Shape& shape) const;
    };
    struct TextHash : std::hash<std::string_view>
    {
        using is_transparent = void;
    };

    int numberOf(std::string_view text);
    void add(const char* key, Part part, QJSValue value);
    QJSValue makerOfShape();

    QJSEngine& m_engine;
    const Probes& m_probes;
    QJSValue m_texts;
    std::unordered_map<std::string, int, TextHash, std::equal_to<>> m_textNumbers;
    std::vector<int> m_methodTexts;
    std::unordered_map<Shape, QJSValue, ShapeHash> m_makers;
    Shape m_shape;
    QJSValueList m_arguments;
};

// A C++ exception, such as bad_alloc, leaves the engine broken. It must end the process, not just detach a listener.
QJSValue callEngine(const QJSValue& function, const QJSValueList& arguments) noexcept;

} // namespace jitlens
