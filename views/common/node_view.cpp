#include "views/common/node_view.h"

#include "views/common/theme.h"

#include <QClipboard>
#include <QGuiApplication>
#include <QKeyEvent>
#include <QPainter>

namespace jitlens {

NodeView::NodeView()
    : m_nodes(new NodeModel(this))
{
    setModel(m_nodes);
    setItemDelegate(new CellDelegate(this));
    setUniformRowHeights(true);
    setIndentation(14);
    setHeaderHidden(true);

    connect(this, &QTreeView::activated, this,
            [this](const QModelIndex& index) { emit nodeActivated(m_nodes->nodeAt(index)); });
    connect(this, &QTreeView::clicked, this,
            [this](const QModelIndex& index) { emit nodePicked(m_nodes->nodeAt(index)); });
}

void NodeView::setEmptyText(const QString& text)
{
    m_emptyText = text;
    viewport()->update();
}

void NodeView::showNode(int node)
{
    setCurrentIndex(m_nodes->indexOf(node));
    if (node != NodeModel::NoNode)
        scrollTo(currentIndex());
}

void NodeView::paintEvent(QPaintEvent* event)
{
    QTreeView::paintEvent(event);
    if (m_nodes->nodeCount() == 0) {
        QPainter painter(viewport());
        painter.setPen(colorOf(Ink::Dim));
        painter.drawText(viewport()->rect().adjusted(16, 8, -16, -8), Qt::AlignCenter | Qt::TextWordWrap, m_emptyText);
    }
}

void NodeView::keyPressEvent(QKeyEvent* event)
{
    const QModelIndex before = currentIndex();
    if (event == QKeySequence::Copy && before.isValid()) {
        QGuiApplication::clipboard()->setText(before.data().toString());
        return;
    }
    QTreeView::keyPressEvent(event);
    if (currentIndex() != before && currentIndex().isValid())
        emit nodePicked(m_nodes->nodeAt(currentIndex()));
}

} // namespace jitlens
