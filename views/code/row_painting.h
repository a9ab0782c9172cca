#pragma once

#include "model/analysis/annotation.h"
#include "model/analysis/jump_arrows.h"

#include <QFont>
#include <QRect>

class QPainter;
class QWidget;

// What the three code panes paint alike.
namespace jitlens {

struct CodeMetrics
{
    static constexpr int Padding = 8;

    CodeMetrics() = default;
    explicit CodeMetrics(const QWidget& view);

    QFont textFont;
    QFont codeFont;
    int lineHeight = 0;
    int charWidth = 0;
};

// One row's piece of each arrow, in a gutter that ends where the rectangle does.
void paintArrows(QPainter& painter, const CodeMetrics& metrics, const QRect& gutter, std::span<const JumpArrow> arrows,
                 int row, int currentRow);

// Lays the annotations out from the top of the room down, and gives their height. With a painter it also paints.
int placeAnnotations(QPainter* painter, const CodeMetrics& metrics, const QRect& room,
                     std::span<const Annotation> annotations, const QString& highlight);

} // namespace jitlens
