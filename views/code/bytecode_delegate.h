#pragma once

#include "views/code/bytecode_model.h"
#include "views/code/linked_view.h"
#include "views/code/row_painting.h"

#include <QStyledItemDelegate>

namespace jitlens {

// Paints a whole row: source line, jump arrows, nesting, the instruction, and the annotation column.
class BytecodeDelegate : public QStyledItemDelegate
{
    Q_OBJECT

public:
    BytecodeDelegate(const BytecodeModel& model, LinkedView* view);

    // Call when the rows, the font or the view's width change.
    void measure();
    // Whether a click at x hits the row's expander.
    bool isOnExpander(const ListingRow& row, int x) const;

    void paint(QPainter* painter, const QStyleOptionViewItem& option, const QModelIndex& index) const override;
    QSize sizeHint(const QStyleOptionViewItem& option, const QModelIndex& index) const override;

private:
    // Lays out and gives the height; with a painter it also paints.
    int placeCode(QPainter* painter, const ListingRow& row, int top) const;
    void paintMargin(QPainter& painter, const ListingRow& row, const QRect& rect) const;
    int expanderLeft(const ListingRow& row) const { return m_gutterRight + row.depth * m_nestingStep; }
    int codeLeft(const ListingRow& row) const;

    const BytecodeModel& m_model;
    LinkedView* m_view;
    CodeMetrics m_metrics;
    int m_indent = 0;
    int m_nestingStep = 0;
    int m_lineNumberRight = 0;
    int m_gutterRight = 0;
    int m_bciWidth = 0;
    int m_annotationLeft = 0; // 0: under their instruction
    int m_width = 0;
};

} // namespace jitlens
