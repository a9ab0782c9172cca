#pragma once

#include "views/export/findings_output.h"
#include "views/export/time_spent_html.h"

// The parts that the findings' report and the export of a whole run share. Charts take a QGuiApplication.
namespace jitlens {

void writeHtmlOverview(std::ostream& out, const JitLog& log, const FindingsResult& result, const HtmlPlaces& places);
void writeHtmlFindings(std::ostream& out, const Run& run, const FindingsResult& result, FindingsShown shown,
                       const HtmlPlaces& places);
void writeHtmlCharts(std::ostream& out, const std::vector<Chart>& charts);

// One page with all of these, and the listings concerned.
void writeFindingsReport(std::ostream& out, const Run& run, const FindingsResult& result, FindingsShown shown);

} // namespace jitlens
