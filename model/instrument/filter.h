#pragma once

#include "model/base/input_error.h"
#include "model/instrument/tags.h"
#include "model/log/compilation.h"
#include "model/log/owner.h"

#include <optional>
#include <string>

namespace jitlens {

// A filter's term or a scan's option. Its message names the mistake and what would be right.
struct OptionError : InputError
{
    using InputError::InputError;
};

// Both ends belong to it.
struct Range
{
    std::int64_t from = 0;
    std::int64_t to = INT64_MAX;

    bool contains(std::int64_t value) const { return from <= value && value <= to; }
    bool operator==(const Range&) const = default;
};

using EventKinds = std::bitset<EventKindNames.size()>;

EventKinds kindsOf(std::initializer_list<EventKind> kinds);

// What scripts, the events command and the window's filter bar select by. All terms must hold, and any one value of a
// term. An empty term lets everything pass.
struct Filter
{
    std::vector<std::string> methods;
    std::vector<std::string> excluded;
    bool isMineOnly = false;
    std::bitset<OwnerNames.size()> owners;
    std::vector<std::string> files;
    std::vector<Range> lines;
    Tags tags;
    EventKinds kinds;
    std::vector<std::string> reasons;
    std::bitset<CompilerNames.size()> compilers;
    std::bitset<TopTier + 1> tiers;
    std::vector<int> compileIds;
    std::vector<Range> times;
    // Only samples have them.
    std::vector<std::string> threads;
    // Of the Java threads' samples, from 0 to 1.
    std::optional<double> leastHeat;
    std::optional<std::int64_t> leastExecutions;

    // Throws OptionError.
    void add(std::string_view term, std::string_view value);

    bool operator==(const Filter&) const = default;
};

struct FilterTerm
{
    std::string_view name;
    std::string_view valueName; // empty for a switch
    std::string_view help;
};

std::span<const FilterTerm> filterTerms();
// Reads `acme.* tier:4 reason:"too big" mine`. A bare word is part of a method's name. Throws OptionError.
Filter parseFilter(std::string_view text);

} // namespace jitlens
