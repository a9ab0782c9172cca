#pragma once

#include "model/listing/listing_heat.h"

#include <QFont>
#include <QRect>

class QPainter;

namespace jitlens {

// One row's heat, wherever the window shows it.
struct HeatBar
{
    RowHeat heat;
    std::int64_t base = 0;
    std::int64_t fullBar = 0;
};

int heatGutterWidth(const QFont& rowFont);
// A bar for the samples, a paler one for those with calls, and the share on top.
void paintHeat(QPainter& painter, const QRect& room, const QFont& rowFont, const HeatBar& bar);
int executionsGutterWidth(const QFont& rowFont);
void paintExecutions(QPainter& painter, const QRect& room, const QFont& rowFont, const Count& executions);

} // namespace jitlens
