#include "views/tables/table_model.h"

#include "model/text/wording.h"
#include "views/common/text_run_layout.h"
#include "views/common/theme.h"
#include "views/text/display_text.h"

#include <QPainter>

namespace jitlens {

namespace {

// Later ones, such as a compilation's state, change while a log grows.
constexpr std::size_t NamingColumns = 3;
// Rows are looked for on the UI thread.
constexpr int FarthestMove = 5000;

} // namespace

ArrangedTable arrange(std::shared_ptr<const Table> table, const Arrangement& arrangement)
{
    ArrangedTable result{.table = std::move(table), .arrangement = arrangement};
    const auto& columns = result.table->columns;
    result.rows = rowsContaining(*result.table, arrangement.search);
    if (arrangement.sortColumn >= 0 && arrangement.sortColumn < std::ssize(columns))
        sortRows(result.rows, columns[arrangement.sortColumn], arrangement.isDescending);
    for (const Column& column : columns) {
        double largest = 0;
        for (std::size_t row = 0; column.hasBar && row < result.table->rowCount; ++row)
            largest = std::max(largest, numberOf(column.value(row)));
        result.largest.push_back(largest);
        result.isNumeric.push_back(holdsNumbers(*result.table, column));
    }
    return result;
}

void TableModel::setContent(ArrangedTable content)
{
    beginResetModel();
    m_content = std::move(content);
    endResetModel();
}

Value TableModel::valueAt(const QModelIndex& index) const
{
    return m_content.table->columns[index.column()].value(m_content.rows[index.row()]);
}

std::vector<Value> TableModel::identityOf(int row) const
{
    std::vector<Value> cells;
    for (const Column& column : m_content.table->columns) {
        if (column.unit == Unit::None && cells.size() < NamingColumns)
            cells.push_back(column.value(m_content.rows[row]));
    }
    return cells;
}

int TableModel::rowWith(const std::vector<Value>& identity, int hint) const
{
    for (int distance = 0; distance < FarthestMove; ++distance) {
        for (const int row : {hint + distance, hint - distance}) {
            if (row >= 0 && row < rowCount() && identityOf(row) == identity)
                return row;
        }
    }
    return -1;
}

int TableModel::rowCount(const QModelIndex& parent) const
{
    return parent.isValid() ? 0 : static_cast<int>(m_content.rows.size());
}

int TableModel::columnCount(const QModelIndex& parent) const
{
    return parent.isValid() ? 0 : static_cast<int>(m_content.table->columns.size());
}

QVariant TableModel::data(const QModelIndex& index, int role) const
{
    if (!index.isValid() || (role != Qt::DisplayRole && role != Qt::ToolTipRole))
        return {};
    const Value value = valueAt(index);
    const auto text = cellText(value, m_content.table->columns[index.column()].unit);
    if (role == Qt::DisplayRole)
        return QString::fromStdString(text);
    if (const auto* method = std::get_if<MethodName>(&value))
        return tooltipText(method->holder + '.' + method->javaMember());
    return isNumber(value) || text.empty() ? QVariant() : tooltipText(text);
}

QVariant TableModel::headerData(int section, Qt::Orientation orientation, int role) const
{
    if (orientation != Qt::Horizontal || section >= columnCount())
        return {};
    if (role == Qt::TextAlignmentRole)
        return QVariant::fromValue(Qt::AlignVCenter | (m_content.isNumeric[section] ? Qt::AlignRight : Qt::AlignLeft));
    // A style sheet drops the header's own arrow.
    const Arrangement& order = m_content.arrangement;
    const char* arrow = order.sortColumn != section ? "" : order.isDescending ? " ▾" : " ▴";
    return role == Qt::DisplayRole ? displayText(m_content.table->columns[section].title + arrow) : QVariant();
}

void TableDelegate::paint(QPainter* painter, const QStyleOptionViewItem& option, const QModelIndex& index) const
{
    const auto& model = *static_cast<const TableModel*>(index.model());
    const Column& column = model.content().table->columns[index.column()];
    const Value value = model.valueAt(index);
    const bool isSelected = option.state & QStyle::State_Selected;
    painter->fillRect(option.rect,
                      isSelected ? colorOf(Ink::Selection) : colorOf(Ink::Dim, index.row() % 2 ? 0.05 : 0));
    const QRect room = option.rect.adjusted(Padding, 0, -Padding, 0);
    if (const double largest = model.content().largest[index.column()]; largest > 0) {
        QRectF bar = option.rect.adjusted(Padding / 2, 3, -Padding / 2, -3);
        bar.setLeft(bar.right() - bar.width() * std::max(numberOf(value), 0.0) / largest);
        painter->fillRect(bar, colorOf(Ink::Accent, 0.2));
    }

    const auto text = cellText(value, column.unit);
    std::vector<TextRun> runs{
        {text, inkOfRow && index.column() == 0 ? inkOfRow(model.content().rows[index.row()]) : Ink::Text}};
    if (const auto* method = std::get_if<MethodName>(&value)) {
        const auto name = printable(method->brief());
        if (text.starts_with(name))
            runs = {{name}, {text.substr(name.size()), Ink::Dim}};
    }
    const TextRunLayout layout(runs, option.font, room.width() + 2, room.height(), TextRunLayout::Overflow::Elide);
    const int indent =
        model.content().isNumeric[index.column()] ? std::max(room.width() - layout.naturalWidth(), 0) : 0;
    layout.paint(*painter, room.topLeft() + QPoint(indent, 0));
}

} // namespace jitlens
