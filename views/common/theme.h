#pragma once

#include "views/text/look.h"

#include <QColor>
#include <QFont>
#include <QIcon>

class QPainter;

namespace jitlens {

enum class Theme : std::uint8_t { System, Light, Dark };

void applyTheme(Theme theme);
// In the theme that is applied.
QColor colorOf(Ink ink, double opacity = 1);

QFont codeFont(const QFont& uiFont);
// Strokes an SVG path from a 16 by 16 box.
void paintGlyph(QPainter& painter, const QRectF& box, std::string_view path, const QColor& color);
// An icon that follows the theme.
QIcon glyphIcon(std::string_view path);

namespace Glyph {
constexpr std::string_view Left = "M10 3.5L5.5 8l4.5 4.5";
constexpr std::string_view Right = "M6 3.5L10.5 8 6 12.5";
constexpr std::string_view Up = "M3.5 10L8 5.5l4.5 4.5";
constexpr std::string_view Down = "M3.5 6L8 10.5 12.5 6";
constexpr std::string_view Close = "M4.5 4.5l7 7M11.5 4.5l-7 7";
constexpr std::string_view Loop = "M12.5 9a4.5 4.5 0 1 1-1.6-4.4M11.5 2v3h-3";
constexpr std::string_view Graph = "M5.5 2h5v3.5h-5zM1.5 10.5h5V14h-5zM9.5 10.5h5V14h-5zM7 5.5l-3 5M9 5.5l3 5";
constexpr std::string_view Folder = "M2.5 4h4l1.5 1.5h5.5v7h-11z";
constexpr std::string_view Export = "M8 10V2.5M5 5.2l3-3 3 3M3 9.5v4h10v-4";
} // namespace Glyph

} // namespace jitlens
