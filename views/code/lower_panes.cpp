#include "views/code/lower_panes.h"

#include "views/common/widgets.h"

#include <QScopedValueRollback>
#include <QSplitter>
#include <QTabWidget>

namespace jitlens {

LowerPanes::LowerPanes(QWidget* details)
    : m_details(details)
    , m_tabs(new QTabWidget)
    , m_detailsBeside(new QTabWidget)
{
    m_detailsBeside->addTab(details, tr("Details"));
    auto* body = splitter("paneSplitter", Qt::Horizontal, {{m_tabs, 3}, {m_detailsBeside, 2}});
    fill(this, {body}, body);
    connect(m_tabs, &QTabWidget::currentChanged, this, [this] {
        if (!m_isArranging)
            showPane(m_tabs->currentWidget());
    });
}

void LowerPanes::addPane(QWidget* pane, const QString& title)
{
    const QScopedValueRollback guard(m_isArranging, true);
    m_tabs->addTab(pane, title);
    m_chosen = m_tabs->widget(0);
}

void LowerPanes::showPane(QWidget* pane)
{
    m_prefersDetails = pane == m_details;
    if (pane != m_details)
        m_chosen = pane;
    // Whoever asks for the empty tree is told why it is empty.
    if (pane == m_tabs->widget(0))
        m_skipsInlineTree = false;
    arrange();
}

void LowerPanes::setNarrow(bool isNarrow)
{
    m_isNarrow = isNarrow;
    arrange();
}

void LowerPanes::setInlineTreeEmpty(bool isEmpty)
{
    m_skipsInlineTree = isEmpty;
    arrange();
}

void LowerPanes::arrange()
{
    const QScopedValueRollback guard(m_isArranging, true);
    const bool isChosenEmpty = m_skipsInlineTree && m_chosen == m_tabs->widget(0);
    const bool hasOneRow = m_isNarrow || isChosenEmpty;
    if (QTabWidget* home = hasOneRow ? m_tabs : m_detailsBeside; home->indexOf(m_details) < 0)
        home->addTab(m_details, tr("Details"));
    m_detailsBeside->setVisible(!hasOneRow);
    m_tabs->setCurrentWidget(isChosenEmpty || (m_isNarrow && m_prefersDetails) ? m_details : m_chosen);
}

} // namespace jitlens
