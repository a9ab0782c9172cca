#pragma once

#include "model/log/source_names.h"

#include <optional>

namespace jitlens {

// What follows the verb in a line of Truffle's trace: "id=3 NAME |Tier 1|Time 5(4+1)ms|…". Releases differ in the
// fields and their order, and both a name and a reason can hold a bar.
class TruffleFields
{
public:
    explicit TruffleFields(std::string_view text);

    // The call target's, or else its name.
    std::string key() const { return std::string(m_ids.empty() ? m_name : m_ids); }
    std::string name() const { return std::string(m_name); }
    std::optional<std::string_view> text(std::string_view label) const;
    std::optional<std::int64_t> number(std::string_view label, int base = 10) const;
    // Its first line.
    std::string reason() const;
    // In milliseconds, from any origin.
    Millis time() const;
    SourcePlace source() const;

private:
    std::string_view m_ids;
    std::string_view m_name;
    std::string_view m_fields;
};

// "/a/tour.py:27" gives the file's name and the line.
SourcePlace placeInTrace(std::string_view text);

// A call target's name, taken apart.
struct TargetName
{
    // The same in each run, and for each split: "churn".
    std::string function;
    // With the hash that tells it from a namesake in this run.
    std::string identity;
    bool isOsr = false;
    int osrBci = Unknown;
};

TargetName partsOfTargetName(std::string_view name);

} // namespace jitlens
