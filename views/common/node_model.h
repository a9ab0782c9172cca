#pragma once

#include "views/common/heat_gutter.h"
#include "views/text/row_text.h"

#include <QAbstractItemModel>
#include <QStyledItemDelegate>

namespace jitlens {

// What one cell of a tree shows.
struct Cell
{
    std::optional<Mark> mark;
    std::vector<TextRun> runs;
    std::vector<TextRun> badges; // at the right edge
    std::string tooltip;
    std::optional<HeatBar> heat;    // right of the badges
    Tone tone = Tone::Usual;        // of the mark
    std::vector<TextRun> shortRuns; // in place of runs that do not fit
};

// A tree of numbered nodes whose cells are made only when they are shown.
class NodeModel : public QAbstractItemModel
{
    Q_OBJECT

public:
    using CellMaker = std::function<Cell(int node)>;
    static constexpr int NoNode = -1;

    using QAbstractItemModel::QAbstractItemModel;

    // parents[node] is an earlier node, or NoNode at the top.
    void setNodes(std::vector<int> parents, CellMaker makeCell);
    // The new nodes get the next numbers.
    void addChildren(int parent, int count);

    int nodeCount() const { return static_cast<int>(m_parents.size()); }
    int nodeAt(const QModelIndex& index) const
    {
        return index.isValid() ? static_cast<int>(index.internalId()) : NoNode;
    }
    QModelIndex indexOf(int node) const;
    Cell cell(const QModelIndex& index) const { return m_makeCell(nodeAt(index)); }

    QModelIndex index(int row, int column, const QModelIndex& parent = {}) const override;
    QModelIndex parent(const QModelIndex& child) const override;
    int rowCount(const QModelIndex& parent = {}) const override;
    int columnCount(const QModelIndex& parent = {}) const override;
    QVariant data(const QModelIndex& index, int role) const override;

private:
    void attach(int node);

    std::vector<int> m_parents;
    std::vector<int> m_rows;
    std::vector<std::vector<int>> m_children{1}; // by node + 1, so that the top comes first
    CellMaker m_makeCell;
};

// Paints a NodeModel's cells.
class CellDelegate : public QStyledItemDelegate
{
    Q_OBJECT

public:
    using QStyledItemDelegate::QStyledItemDelegate;

    void paint(QPainter* painter, const QStyleOptionViewItem& option, const QModelIndex& index) const override;
    QSize sizeHint(const QStyleOptionViewItem& option, const QModelIndex& index) const override;
};

} // namespace jitlens
