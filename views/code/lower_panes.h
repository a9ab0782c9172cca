#pragma once

#include <QWidget>

class QTabWidget;

namespace jitlens {

// The tabs under the code. Details stand beside the others, unless there is no room or nothing to stand beside: they
// are then one more tab.
class LowerPanes : public QWidget
{
    Q_OBJECT

public:
    explicit LowerPanes(QWidget* details);

    // The first is the inline tree.
    void addPane(QWidget* pane, const QString& title);
    // Any of them, or the details.
    void showPane(QWidget* pane);
    void setNarrow(bool isNarrow);
    void setInlineTreeEmpty(bool isEmpty);

private:
    void arrange();

    QWidget* m_details;
    QTabWidget* m_tabs;
    QTabWidget* m_detailsBeside;
    // The user's last choice among the panes other than Details.
    QWidget* m_chosen = nullptr;
    bool m_prefersDetails = true;
    bool m_isNarrow = false;
    bool m_skipsInlineTree = false;
    bool m_isArranging = false;
};

} // namespace jitlens
