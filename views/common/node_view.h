#pragma once

#include "views/common/node_model.h"

#include <QTreeView>

namespace jitlens {

// A tree over its own NodeModel, which says why when it is empty.
class NodeView : public QTreeView
{
    Q_OBJECT

public:
    NodeView();

    NodeModel& nodes() const { return *m_nodes; }
    void setEmptyText(const QString& text);

signals:
    // By Enter or a double click.
    void nodeActivated(int node);
    // By a click or the arrow keys, never by the program.
    void nodePicked(int node);

public slots:
    void showNode(int node);

protected:
    void paintEvent(QPaintEvent* event) override;
    void keyPressEvent(QKeyEvent* event) override;

private:
    NodeModel* m_nodes;
    QString m_emptyText;
};

} // namespace jitlens
