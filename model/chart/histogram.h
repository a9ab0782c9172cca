#pragma once

#include "model/chart/figures.h"

namespace jitlens {

struct Measurement
{
    std::int64_t value = 0;
    std::size_t item = 0;
};

// Buckets that double in width, with percentiles by nearest rank. A bucket leads to its largest item.
Figures histogram(std::vector<Measurement> measurements, Unit unit, const std::string& noun,
                  const std::function<Location(std::size_t item)>& locate, const std::string& whyEmpty);

} // namespace jitlens
