#pragma once

#include "model/reports/time_spent.h"
#include "views/export/html_page.h"

#include <ostream>

namespace jitlens {

// One section of an HTML page.
void writeHtmlTimeSpent(std::ostream& out, const TimeSpent& spent, const HtmlPlaces& places);

} // namespace jitlens
