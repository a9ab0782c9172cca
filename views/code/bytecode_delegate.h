#pragma once

#include "views/code/bytecode_model.h"

#include <QStyledItemDelegate>

class QAbstractItemView;

namespace jitlens {

// Paints a whole row: source line, jump arrows, nesting, the instruction, and the annotation column.
class BytecodeDelegate : public QStyledItemDelegate
{
    Q_OBJECT

public:
    BytecodeDelegate(const BytecodeModel& model, QAbstractItemView* view);

    // Call when the rows, the font or the view's width change.
    void measure();
    void setHighlight(const QString& text) { m_highlight = text; }
    // Whether a click at x hits the row's expander.
    bool isOnExpander(const ListingRow& row, int x) const;

    void paint(QPainter* painter, const QStyleOptionViewItem& option, const QModelIndex& index) const override;
    QSize sizeHint(const QStyleOptionViewItem& option, const QModelIndex& index) const override;

private:
    // Both lay out and give the height; with a painter they also paint.
    int placeCode(QPainter* painter, const ListingRow& row, int top) const;
    int placeAnnotations(QPainter* painter, const ListingRow& row, int top) const;
    void paintMargin(QPainter& painter, const ListingRow& row, const QRect& rect) const;
    void paintArrows(QPainter& painter, int row, const QRect& rect) const;
    int expanderLeft(const ListingRow& row) const { return m_gutterRight + row.depth * m_nestingStep; }
    int codeLeft(const ListingRow& row) const;

    const BytecodeModel& m_model;
    QAbstractItemView* m_view;
    QString m_highlight;
    QFont m_codeFont;
    int m_lineHeight = 0;
    int m_charWidth = 0;
    int m_indent = 0;
    int m_nestingStep = 0;
    int m_lineNumberRight = 0;
    int m_gutterRight = 0;
    int m_bciWidth = 0;
    int m_annotationLeft = 0;
    int m_width = 0;
};

} // namespace jitlens
