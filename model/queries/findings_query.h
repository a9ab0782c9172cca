#pragma once

#include "model/chart/chart.h"
#include "model/findings/finding.h"
#include "model/reports/key_figures.h"

namespace jitlens {

struct FindingsRequest
{
    Filter filter;
    // What else to give of the same part of the run: nothing, the Overview page's figures, or those of a whole report.
    enum class Context : std::uint8_t { None, Brief, Full } context = Context::None;
};

struct FindingsResult
{
    std::vector<Finding> findings;
    std::string whyEmpty;
    // Whether the JIT is the problem. Empty without samples.
    std::string verdict;
    bool isNarrowed = false;
    std::vector<KeyFigure> figures;
    // The timeline and, in full, the code cache's use.
    std::vector<Chart> charts;
    std::vector<std::string> warnings;
};

FindingsResult queryFindings(const Run& run, const FindingsRequest& request);

} // namespace jitlens
