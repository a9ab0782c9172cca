#include "views/code/painted_rows.h"

#include "views/text/display_text.h"

#include <QPainter>
#include <QStyledItemDelegate>

namespace jitlens {

class PaintedRows::Model : public QAbstractListModel
{
public:
    explicit Model(PaintedRows* view)
        : QAbstractListModel(view)
        , m_view(view)
    {
    }

    void change(const std::function<int()>& change)
    {
        beginResetModel();
        m_count = change();
        endResetModel();
    }

    int rowCount(const QModelIndex& parent) const override { return parent.isValid() ? 0 : m_count; }

    QVariant data(const QModelIndex& index, int role) const override
    {
        if (index.isValid() && role == Qt::DisplayRole)
            return m_view->textOf(index.row());
        return index.isValid() && role == Qt::ToolTipRole ? tooltipText(m_view->tooltipOf(index.row())) : QVariant();
    }

private:
    const PaintedRows* m_view;
    int m_count = 0;
};

class PaintedRows::Delegate : public QStyledItemDelegate
{
public:
    explicit Delegate(PaintedRows* view)
        : QStyledItemDelegate(view)
        , m_view(view)
    {
    }

    void paint(QPainter* painter, const QStyleOptionViewItem& option, const QModelIndex& index) const override
    {
        painter->save();
        painter->setClipRect(option.rect);
        m_view->paintBackground(*painter, option, index.row());
        painter->setRenderHint(QPainter::Antialiasing);
        m_view->placeRow(painter, index.row(),
                         {0, option.rect.top(), m_view->viewport()->width(), option.rect.height()});
        painter->restore();
    }

    QSize sizeHint(const QStyleOptionViewItem& /*option*/, const QModelIndex& index) const override
    {
        const int width = m_view->viewport()->width();
        return {width, m_view->placeRow(nullptr, index.row(), {0, 0, width, 1})};
    }

private:
    const PaintedRows* m_view;
};

PaintedRows::PaintedRows()
    : m_model(new Model(this))
{
    setItemDelegate(new Delegate(this));
}

void PaintedRows::changeRows(const std::function<int()>& change)
{
    // Not in the constructor, where the subclass could not answer yet.
    if (!model())
        setModel(m_model);
    m_model->change(change);
}

} // namespace jitlens
