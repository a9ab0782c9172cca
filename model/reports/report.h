#pragma once

#include "model/chart/histogram.h"
#include "model/instrument/run_part.h"

namespace jitlens {

struct Report
{
    std::string_view name;
    std::string_view group;
    std::string_view title;
    Figures (*make)(RunPart& part);

    // With their titles, and holding on to the log.
    Figures figures(RunPart& part) const;
};

// That of the reports on samples.
constexpr std::string_view ProfileGroup = "Profile";

// In the order of a menu.
const std::vector<Report>& reports();
// Null if there is none.
const Report* findReport(std::string_view name);

// Each file of reports gives its own.
std::vector<Report> compilationReports();
std::vector<Report> decisionReports();
std::vector<Report> inspectionReports();
std::vector<Report> deoptReports();
std::vector<Report> totalReports();
std::vector<Report> sampledSiteReports();
std::vector<Report> profileReports();

} // namespace jitlens
