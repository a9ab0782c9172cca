#pragma once

#include "model/compare/comparison.h"
#include "views/export/formats.h"

#include <ostream>

namespace jitlens {

struct DiffReport
{
    Comparison& comparison;
    const Diff& diff;
    Both<std::string> logNames;
    // Shown side by side. HTML adds those of the first changes.
    std::vector<FramePair> listings;
    std::size_t limit = SIZE_MAX;
    // Otherwise text only counts them. JSON always lists them, and HTML folds them.
    bool listsSetApart = false;
};

void writeDiff(std::ostream& out, ListingFormat format, const DiffReport& report);
// "FreqInlineSize: not set, now -XX:FreqInlineSize=500"
std::string settingText(const SettingChange& setting);

} // namespace jitlens
