#include "views/common/node_model.h"

#include "views/common/text_run_layout.h"
#include "views/common/theme.h"
#include "views/text/display_text.h"

#include <QPainter>

namespace jitlens {

void NodeModel::setNodes(std::vector<int> parents, CellMaker makeCell)
{
    beginResetModel();
    m_parents = std::move(parents);
    m_makeCell = std::move(makeCell);
    m_rows.clear();
    m_children.assign(m_parents.size() + 1, {});
    for (int node = 0; node < nodeCount(); ++node)
        attach(node);
    endResetModel();
}

void NodeModel::addChildren(int parent, int count)
{
    const int first = nodeCount();
    if (count == 0)
        return;
    const int firstRow = rowCount(indexOf(parent));
    beginInsertRows(indexOf(parent), firstRow, firstRow + count - 1);
    m_parents.resize(first + count, parent);
    m_children.resize(m_parents.size() + 1);
    for (int node = first; node < nodeCount(); ++node)
        attach(node);
    endInsertRows();
}

void NodeModel::attach(int node)
{
    auto& siblings = m_children[m_parents[node] + 1];
    m_rows.push_back(static_cast<int>(siblings.size()));
    siblings.push_back(node);
}

QModelIndex NodeModel::indexOf(int node) const
{
    return node == NoNode ? QModelIndex() : createIndex(m_rows[node], 0, node);
}

QModelIndex NodeModel::index(int row, int column, const QModelIndex& parent) const
{
    return hasIndex(row, column, parent) ? createIndex(row, column, m_children[nodeAt(parent) + 1][row])
                                         : QModelIndex();
}

QModelIndex NodeModel::parent(const QModelIndex& child) const
{
    return child.isValid() ? indexOf(m_parents[nodeAt(child)]) : QModelIndex();
}

int NodeModel::rowCount(const QModelIndex& parent) const
{
    return static_cast<int>(m_children[nodeAt(parent) + 1].size());
}

int NodeModel::columnCount(const QModelIndex& /*parent*/) const
{
    return 1;
}

QVariant NodeModel::data(const QModelIndex& index, int role) const
{
    if (!index.isValid() || (role != Qt::DisplayRole && role != Qt::ToolTipRole))
        return {};
    const Cell content = cell(index);
    if (role == Qt::DisplayRole)
        return QString::fromStdString(joined(content.runs));
    return tooltipText(content.tooltip.empty() ? joined(content.runs) : content.tooltip);
}

void CellDelegate::paint(QPainter* painter, const QStyleOptionViewItem& option, const QModelIndex& index) const
{
    const Cell cell = static_cast<const NodeModel*>(index.model())->cell(index);
    painter->save();
    painter->setClipRect(option.rect);
    painter->setRenderHint(QPainter::Antialiasing);
    if (option.state & QStyle::State_Selected)
        painter->fillRect(option.rect, colorOf(Ink::Selection));

    QRect room = option.rect.adjusted(4, 0, -6, 0);
    const int size = option.fontMetrics.height();
    if (cell.mark) {
        const MarkLook look = lookOf(*cell.mark, cell.tone);
        const int side = size - 2;
        paintGlyph(*painter, QRect(room.left(), room.center().y() - side / 2 + 1, side, side), look.path,
                   colorOf(look.ink));
        room.setLeft(room.left() + side + 5);
    }

    if (cell.heat) {
        const int width = heatGutterWidth(option.font);
        room.setRight(option.rect.right() - width - 2);
        paintHeat(*painter, {room.right(), room.top(), width, room.height()}, option.font, *cell.heat);
    }

    QFont badgeFont = option.font;
    badgeFont.setPointSizeF(badgeFont.pointSizeF() * 0.82);
    painter->setFont(badgeFont);
    for (size_t left = cell.badges.size(); left > 0; --left) {
        const auto* badge = &cell.badges[left - 1];
        const auto text = QString::fromStdString(badge->text);
        const int width = painter->fontMetrics().horizontalAdvance(text) + 10;
        const QRect box(room.right() - width, room.center().y() - size / 2 + 1, width, size);
        painter->setPen(Qt::NoPen);
        painter->setBrush(colorOf(badge->ink, badge->isBold ? 0.16 : 0));
        painter->drawRoundedRect(box, 4, 4);
        painter->setPen(colorOf(badge->ink));
        painter->drawText(box, Qt::AlignCenter, text);
        room.setRight(box.left() - 4);
    }
    const bool isShortened =
        !cell.shortRuns.empty()
        && option.fontMetrics.horizontalAdvance(QString::fromStdString(joined(cell.runs))) > room.width();
    TextRunLayout(isShortened ? cell.shortRuns : cell.runs, option.font, room.width(), room.height(),
                  TextRunLayout::Overflow::Elide)
        .paint(*painter, room.topLeft());
    painter->restore();
}

QSize CellDelegate::sizeHint(const QStyleOptionViewItem& option, const QModelIndex& /*index*/) const
{
    return {option.fontMetrics.averageCharWidth() * 10, option.fontMetrics.height() + 6};
}

} // namespace jitlens
