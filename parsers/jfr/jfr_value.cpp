#include "parsers/jfr/jfr_value.h"

#include "model/base/hash_mix.h"

#include <utility>

namespace jitlens {

std::size_t JfrConstants::KeyHash::operator()(std::uint64_t key) const
{
    return hashOf(key, key >> 32);
}

JfrConstants::JfrConstants(const JfrTypes& types, std::vector<std::string> checkpoints, bool isWhole)
    : m_types(types)
    , m_checkpoints(std::move(checkpoints))
    , m_isWhole(isWhole)
{
}

void JfrConstants::index(JfrBytes checkpoint)
try {
    // Its time, its duration, the distance to the one before, and its kind.
    for (int i = 0; i < 3; ++i)
        checkpoint.number();
    checkpoint.byte();
    for (auto pools = checkpoint.count(); pools > 0; --pools) {
        const auto type = m_types.find(checkpoint.number());
        if (type == m_types.end())
            throw FormatError("constants have an unknown type");
        auto& pool = m_pools[&type->second];
        for (auto count = checkpoint.count(); count > 0; --count) {
            const auto key = checkpoint.number();
            const JfrBytes value = checkpoint;
            skipJfrValue(checkpoint, type->second);
            pool.emplace(key, value);
        }
    }
} catch (const FormatError&) {
    m_isWhole = false;
}

std::optional<JfrBytes> JfrConstants::find(const JfrType& type, std::uint64_t key)
{
    if (!std::exchange(m_isIndexed, true)) {
        for (const std::string& checkpoint : m_checkpoints)
            index(JfrBytes(checkpoint));
    }
    const auto& pool = m_pools[&type];
    if (const auto found = pool.find(key); found != pool.end())
        return found->second;
    if (!m_isWhole && key != 0)
        throw FormatError("a constant is missing");
    return std::nullopt;
}

JfrValue::JfrValue(JfrConstants& constants, const JfrType& type, JfrBytes bytes)
    : m_constants(&constants)
    , m_type(&type)
    , m_bytes(bytes)
{
}

JfrValue JfrValue::resolved() const
{
    if (m_isArray)
        return {};
    if (!m_isReference)
        return *this;
    const auto bytes = m_constants->find(*m_type, JfrBytes(m_bytes).number());
    return bytes ? JfrValue(*m_constants, *m_type, *bytes) : JfrValue();
}

JfrValue JfrValue::operator[](std::string_view fieldName) const
{
    JfrValue value = resolved();
    if (!value.exists())
        return {};
    for (const JfrField& field : value.m_type->fields) {
        if (field.name == fieldName) {
            value.m_type = field.type;
            value.m_isReference = field.isReference;
            value.m_isArray = field.isArray;
            return value;
        }
        skipJfrField(value.m_bytes, field);
    }
    return {};
}

std::int64_t JfrValue::number() const
{
    if (!exists() || m_isArray)
        return 0;
    JfrBytes in = m_bytes;
    if (m_isReference || m_type->encoding == JfrType::Encoding::Long)
        return static_cast<std::int64_t>(in.number());
    if (m_type->encoding == JfrType::Encoding::Int)
        return static_cast<std::int32_t>(in.number());
    return m_type->encoding == JfrType::Encoding::Byte ? in.byte() : 0;
}

std::string JfrValue::text() const
{
    // A symbol wraps a string, which can stand for a constant one.
    constexpr int mostSteps = 4;
    JfrValue value = resolved();
    for (int step = 0; step < mostSteps && value.exists(); ++step) {
        if (value.m_type->encoding == JfrType::Encoding::String) {
            JfrString string = readJfrString(value.m_bytes);
            const auto constant = string.key ? m_constants->find(*value.m_type, *string.key) : std::nullopt;
            if (!constant)
                return std::move(string.text);
            value.m_bytes = *constant;
        } else if (value.m_type->fields.size() == 1) {
            value = value[value.m_type->fields.front().name].resolved();
        } else {
            break;
        }
    }
    return {};
}

void JfrValue::forEach(const std::function<void(const JfrValue&)>& visit) const
{
    if (!m_isArray)
        return;
    JfrValue element = *this;
    element.m_isArray = false;
    const JfrField single{.type = m_type, .isReference = m_isReference};
    for (auto count = element.m_bytes.count(); count > 0; --count) {
        visit(element);
        skipJfrField(element.m_bytes, single);
    }
}

} // namespace jitlens
