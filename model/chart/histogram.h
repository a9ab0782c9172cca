#pragma once

#include "model/chart/chart.h"

namespace jitlens {

// What every report and scan gives.
struct Figures
{
    Table table;
    std::optional<Chart> chart;
};

struct Sample
{
    std::int64_t value = 0;
    std::size_t item = 0;
};

// Buckets that double in width, with percentiles by nearest rank. A bucket leads to its largest item.
Figures histogram(std::vector<Sample> samples, Unit unit, const std::string& noun,
                  const std::function<Location(std::size_t item)>& locate, const std::string& whyEmpty);

} // namespace jitlens
