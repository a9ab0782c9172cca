#pragma once

#include "parsers/jfr/jfr_types.h"

#include <tsl/robin_map.h>

#include <functional>

namespace jitlens {

// What a chunk's events refer to by key: stacks, methods, threads. They are indexed when one is first needed.
class JfrConstants
{
public:
    // The checkpoint records, after their size and type. The types have to outlive this.
    JfrConstants(const JfrTypes& types, std::vector<std::string> checkpoints, bool isWhole);

    // Nothing for null. Where the chunk is damaged, a key that it lacks throws FormatError.
    std::optional<JfrBytes> find(const JfrType& type, std::uint64_t key);
    bool isWhole() const { return m_isWhole; }

private:
    struct KeyHash
    {
        std::size_t operator()(std::uint64_t key) const;
    };

    void index(JfrBytes checkpoint);

    const JfrTypes& m_types;
    std::vector<std::string> m_checkpoints;
    bool m_isWhole;
    bool m_isIndexed = false;
    std::unordered_map<const JfrType*, tsl::robin_map<std::uint64_t, JfrBytes, KeyHash>> m_pools;
};

// An event, or a field of one, decoded as far as it is asked for. What is null or missing reads as 0, or as empty.
// Damage throws FormatError.
class JfrValue
{
public:
    JfrValue() = default;
    JfrValue(JfrConstants& constants, const JfrType& type, JfrBytes bytes);

    JfrValue operator[](std::string_view fieldName) const;
    bool exists() const { return m_type != nullptr; }
    // Of a reference, its key, which holds within one chunk.
    std::int64_t number() const;
    // Also of a type that only wraps a string, such as a symbol.
    std::string text() const;
    void forEach(const std::function<void(const JfrValue&)>& visit) const;

private:
    JfrValue resolved() const;

    JfrConstants* m_constants = nullptr;
    const JfrType* m_type = nullptr;
    JfrBytes m_bytes;
    bool m_isReference = false;
    bool m_isArray = false;
};

} // namespace jitlens
