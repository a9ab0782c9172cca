#pragma once

#include "views/code/linked_view.h"
#include "views/code/row_painting.h"

namespace jitlens {

// A linked view that paints its own rows, with no model or delegate for its subclass to write.
class PaintedRows : public LinkedView
{
    Q_OBJECT

public:
    PaintedRows();

protected:
    // The change runs while the view has no rows, and gives their new number.
    void changeRows(const std::function<int()>& change);

    // What Find searches and a screen reader says.
    virtual QString textOf(int row) const = 0;
    virtual std::string tooltipOf(int row) const = 0;
    // Lays a row out and gives its height. With a painter it also paints.
    virtual int placeRow(QPainter* painter, int row, const QRect& rect) const = 0;

private:
    class Model;
    class Delegate;

    Model* m_model;
};

} // namespace jitlens
