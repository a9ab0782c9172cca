#pragma once

#include "model/table/table.h"
#include "views/text/look.h"

#include <QAbstractTableModel>
#include <QStyledItemDelegate>

namespace jitlens {

struct Arrangement
{
    std::string search;
    int sortColumn = -1;
    bool isDescending = false;

    bool operator==(const Arrangement&) const = default;
};

// Some of a table's rows, in some order.
struct ArrangedTable
{
    std::shared_ptr<const Table> table = std::make_shared<const Table>();
    Arrangement arrangement;
    RowOrder rows;
    // For each column: the full length of its bars, and whether it holds numbers.
    std::vector<double> largest;
    std::vector<bool> isNumeric;
};

// It reads every row, so it belongs off the UI thread.
ArrangedTable arrange(std::shared_ptr<const Table> table, const Arrangement& arrangement);

class TableModel : public QAbstractTableModel
{
    Q_OBJECT

public:
    using QAbstractTableModel::QAbstractTableModel;

    void setContent(ArrangedTable content);
    const ArrangedTable& content() const { return m_content; }
    Value valueAt(const QModelIndex& index) const;
    // What tells a row from the others while its figures change.
    std::vector<Value> identityOf(int row) const;
    // The nearest to the hint; -1 if there is none.
    int rowWith(const std::vector<Value>& identity, int hint) const;

    int rowCount(const QModelIndex& parent = {}) const override;
    int columnCount(const QModelIndex& parent = {}) const override;
    QVariant data(const QModelIndex& index, int role) const override;
    QVariant headerData(int section, Qt::Orientation orientation, int role) const override;

private:
    ArrangedTable m_content;
};

// Paints a TableModel's cells: bars behind numbers, and methods with their parameters dim.
class TableDelegate : public QStyledItemDelegate
{
    Q_OBJECT

public:
    static constexpr int Padding = 8;

    using QStyledItemDelegate::QStyledItemDelegate;

    // Colours each row's first cell.
    std::function<Ink(std::size_t row)> inkOfRow;

    void paint(QPainter* painter, const QStyleOptionViewItem& option, const QModelIndex& index) const override;
};

} // namespace jitlens
