#include "views/compare/pair_view.h"

#include "views/code/bytecode_model.h"
#include "views/code/row_painting.h"
#include "views/common/run_layout.h"
#include "views/common/theme.h"
#include "views/export/paired_output.h"

#include <QPainter>
#include <QStyledItemDelegate>

namespace jitlens {

class PairModel : public QAbstractListModel
{
public:
    using QAbstractListModel::QAbstractListModel;

    const PairedListing& pair() const { return m_pair; }

    void setPair(PairedListing pair)
    {
        beginResetModel();
        m_pair = std::move(pair);
        endResetModel();
    }

    int rowCount(const QModelIndex& parent) const override
    {
        return parent.isValid() ? 0 : static_cast<int>(m_pair.rows.size());
    }

    QVariant data(const QModelIndex& index, int role) const override
    {
        if (!index.isValid() || role != Qt::DisplayRole)
            return {};
        const PairedRow& row = m_pair.rows[index.row()];
        const auto text = [&](int side) {
            return row.sides[side] ? plainText(*row.sides[side]).replace(u'\n', "  ") : "";
        };
        return text(Old) + u'\t' + displayText(differenceText(row)) + u'\t' + text(New);
    }

private:
    PairedListing m_pair;
};

class PairDelegate : public QStyledItemDelegate
{
public:
    PairDelegate(const PairModel& model, LinkedView* view)
        : QStyledItemDelegate(view)
        , m_model(model)
        , m_view(view)
    {
    }

    void measure()
    {
        m_metrics = CodeMetrics(*m_view);
        m_width = m_view->viewport()->width();
        m_middleWidth = m_view->fontMetrics().horizontalAdvance("only new") + 2 * CodeMetrics::Padding;
    }

    void paint(QPainter* painter, const QStyleOptionViewItem& option, const QModelIndex& index) const override
    {
        const PairedRow& row = m_model.pair().rows[index.row()];
        const QRect middle(sideWidth(), option.rect.top(), m_middleWidth, option.rect.height());
        painter->save();
        painter->setClipRect(option.rect);
        m_view->paintBackground(*painter, option, index.row());
        painter->fillRect(middle, colorOf(Ink::Dim, 0.08));
        if (row.difference != Difference::None) {
            const Ink ink = inkOf(row.difference);
            if (!(option.state & QStyle::State_Selected))
                painter->fillRect(option.rect, colorOf(ink, 0.06));
            painter->fillRect(middle, colorOf(ink, 0.16));
            painter->setPen(colorOf(ink));
            painter->setFont(m_metrics.textFont);
            painter->drawText(QRect(middle.topLeft(), QSize(m_middleWidth, m_metrics.lineHeight)), Qt::AlignCenter,
                              jitlens::displayText(differenceText(row)));
        }
        painter->setRenderHint(QPainter::Antialiasing);
        for (const int side : {Old, New})
            place(painter, row.sides[side], {side == Old ? 0 : middle.right() + 1, option.rect.top()});
        painter->restore();
    }

    QSize sizeHint(const QStyleOptionViewItem& /*option*/, const QModelIndex& index) const override
    {
        const PairedRow& row = m_model.pair().rows[index.row()];
        return {m_width, std::max(place(nullptr, row.sides[Old], {}), place(nullptr, row.sides[New], {}))};
    }

private:
    int sideWidth() const { return (m_width - m_middleWidth) / 2; }

    // Lays out and gives the height; with a painter it also paints.
    int place(QPainter* painter, const std::optional<ListingRow>& row, QPoint corner) const
    {
        if (!row)
            return 0;
        const int bciWidth = 5 * m_metrics.charWidth;
        const int indent = bciWidth + 3 * m_metrics.charWidth / 2;
        const RunLayout code(codeRuns(*row), m_metrics.codeFont, sideWidth() - indent - CodeMetrics::Padding,
                             m_metrics.lineHeight, RunLayout::Overflow::Wrap);
        if (painter) {
            code.paint(*painter, corner + QPoint(indent, 0));
            painter->setFont(m_metrics.codeFont);
            painter->setPen(colorOf(Ink::Dim));
            painter->drawText(QRect(corner, QSize(bciWidth, m_metrics.lineHeight)), Qt::AlignRight | Qt::AlignVCenter,
                              row->kind == ListingRow::Kind::Instruction ? QString::number(row->line->instruction.bci)
                                                                         : "");
        }
        const QRect room(corner + QPoint(indent, code.height()), QSize(sideWidth() - indent, 1));
        return code.height() + placeAnnotations(painter, m_metrics, room, row->annotations, {});
    }

    const PairModel& m_model;
    LinkedView* m_view;
    CodeMetrics m_metrics;
    int m_width = 0;
    int m_middleWidth = 0;
};

PairView::PairView()
    : m_model(new PairModel(this))
    , m_delegate(new PairDelegate(*m_model, this))
{
    setObjectName("pairView");
    setAccessibleName(tr("The old and the new listing"));
    setItemDelegate(m_delegate);
    setModel(m_model);
}

void PairView::setPair(PairedListing pair)
{
    m_model->setPair(std::move(pair));
}

const PairedListing& PairView::pair() const
{
    return m_model->pair();
}

void PairView::select(const Both<std::optional<int>>& bcis)
{
    const int side = bcis[New] ? New : Old;
    const auto& rows = pair().rows;
    const auto found = std::find_if(rows.begin(), rows.end(), [&](const PairedRow& row) {
        return row.sides[side] && row.sides[side]->line->instruction.bci == bcis[side];
    });
    if (found != rows.end())
        selectRow(static_cast<int>(found - rows.begin()));
}

void PairView::selectDifference(int step)
{
    const auto& rows = pair().rows;
    const auto count = static_cast<int>(rows.size());
    const int start = currentIndex().isValid() ? currentIndex().row() : step > 0 ? -1 : count;
    // Added or removed instructions count as one difference for each stretch.
    const auto isEdit = [&](int row) {
        return rows[row].difference == Difference::Added || rows[row].difference == Difference::Removed;
    };
    for (int distance = 1; distance <= count; ++distance) {
        const int row = (start + step * distance + count) % count;
        if (rows[row].difference != Difference::None && !(isEdit(row) && row > 0 && isEdit(row - 1)))
            return selectRow(row);
    }
}

void PairView::measure()
{
    m_delegate->measure();
}

void PairView::activateCurrent()
{
    emit rowActivated(pair().rows[currentIndex().row()]);
}

} // namespace jitlens
