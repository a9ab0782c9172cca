#pragma once

#include "model/source/source_file.h"

#include <optional>

namespace jitlens {

// The one condition on a line of Java, where each of its operands is one branch.
struct Condition
{
    // As the source spells them. There are several if && or || joins them, which never mix.
    std::vector<std::string> operands;
    bool isDisjunction = false;
    // The whole statement is a break or a continue, which some compilers fold into the branch.
    bool guardsJump = false;
    bool isOfLoop = false;
};

// Nothing unless the line's own text makes it certain. A loop's head is passed over if its test is told otherwise.
std::optional<Condition> conditionOn(const SourceFile& file, int line, bool skipsLoop);
// The line has a for or a while with one test.
bool isLoopHeadOn(const SourceFile& file, int line);

} // namespace jitlens
