#pragma once

#include "parsers/jfr/jfr_bytes.h"

#include <optional>
#include <string>
#include <unordered_map>
#include <vector>

namespace jitlens {

struct JfrType;

struct JfrField
{
    std::string name;
    const JfrType* type = nullptr;
    // The record holds only the key of one of the chunk's constants.
    bool isReference = false;
    bool isArray = false;
};

struct JfrType
{
    enum class Encoding : std::uint8_t { Fields, Byte, Int, Long, Float, Double, String };

    std::string name; // "jdk.ExecutionSample"
    Encoding encoding = Encoding::Fields;
    std::vector<JfrField> fields;
};

// By id. They point to each other, so the map can be moved but not copied.
using JfrTypes = std::unordered_map<std::uint64_t, JfrType>;

// All of these throw FormatError.

// From a chunk's metadata record, after its size and type.
JfrTypes readJfrTypes(JfrBytes in);
void skipJfrValue(JfrBytes& in, const JfrType& type, int depth = 0);
void skipJfrField(JfrBytes& in, const JfrField& field, int depth = 0);

struct JfrString
{
    std::string text; // UTF-8
    // Set where a constant holds the text.
    std::optional<std::uint64_t> key;
};

JfrString readJfrString(JfrBytes& in);

} // namespace jitlens
