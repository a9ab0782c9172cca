#pragma once

#include "model/log/compilation.h"

#include <string>
#include <vector>

namespace jitlens {

struct JournalTag
{
    std::string name;
    std::string attributes; // as the log spells them
    std::string meaning;    // the names behind the tag's ids and opcodes
    int parent = Unknown;   // an index into Journal::tags
};

// One compilation's raw tag tree.
struct Journal
{
    std::vector<JournalTag> tags; // in the log's order
    std::string problem;          // why there are none
};

class JournalSource
{
public:
    virtual ~JournalSource() = default;
    virtual Journal journal(const Compilation& compilation) const = 0;
};

} // namespace jitlens
