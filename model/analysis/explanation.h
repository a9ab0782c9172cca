#pragma once

#include "model/analysis/annotation.h"

namespace jitlens {

// The long form of an annotation.
struct Explanation
{
    std::string meaning;
    std::vector<std::pair<std::string, std::string>> facts; // label, value
};

Explanation explain(const JitLog& log, const Annotation& annotation);
// Why a decision that the log holds did not take effect.
std::string_view overruledText(Overruled cause);
// Why a call or branch has no annotation; empty if it has one, or is neither.
std::string silenceText(const JitLog& log, const Listing& listing, const ListingLine& line);

} // namespace jitlens
