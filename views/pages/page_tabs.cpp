#include "views/pages/page_tabs.h"

#include "views/common/widgets.h"
#include "views/pages/filter_bar.h"

#include <QAction>
#include <QBoxLayout>
#include <QStackedWidget>

namespace jitlens {

PageTabs::PageTabs(Navigation& navigation, QWidget* codePage)
    : m_navigation(navigation)
    , m_codePage(codePage)
    , m_bar(new PageBar)
    , m_filter(new FilterBar)
    , m_secondRow(new QFrame)
    , m_stack(new QStackedWidget)
{
    m_secondRow->setObjectName("toolRow");
    auto* row = new QHBoxLayout(m_secondRow);
    row->setContentsMargins({});
    row->setSpacing(0);
    row->addWidget(m_bar->pageTabs(), 0, Qt::AlignTop);
    row->addWidget(m_filter, 1);
    row->addStretch();
    fill(this, {m_bar, m_secondRow, m_stack}, m_stack);

    connect(m_filter, &FilterBar::changed, this, [this] {
        m_scope.filter = m_filter->filter();
        updatePages(Page::Change::Filter);
    });
    connect(&navigation, &Navigation::moved, this, &PageTabs::followNavigation);
}

void PageTabs::add(QWidget* page, const Tab& tab)
{
    page->setObjectName(tab.name);
    m_stack->addWidget(page);
    auto* action = new QAction(tab.title, this);
    action->setObjectName(QStringLiteral("show_") + tab.name);
    action->setToolTip(tab.purpose);
    action->setShortcut(tr("Ctrl+Alt+%1").arg(QLatin1Char(tab.key)));
    action->setEnabled(tab.shown == Shown::Always);
    m_bar->addPage(action);
    connect(action, &QAction::triggered, this, [this, page] { showPage(page); });
    m_actions += action;
    if (const auto* wholeRun = qobject_cast<Page*>(page)) {
        connect(wholeRun, &Page::problemFound, this, &PageTabs::problemFound);
        connect(wholeRun, &Page::timeChosen, m_filter, &FilterBar::setTime);
        connect(wholeRun, &Page::locationChosen, this, [this, page](const Location& location) {
            m_jumpedFrom = nullptr;
            m_jumpedAt = m_navigation.position();
            m_navigation.go(location);
            m_jumpedFrom = page;
            showPage(m_codePage);
        });
    }
}

QWidget* PageTabs::currentPage() const
{
    return m_stack->currentWidget();
}

void PageTabs::showPage(QWidget* page)
{
    emit pageRequested();
    switchTo(page);
    page->setFocus();
}

void PageTabs::focusFilter()
{
    m_secondRow->show();
    m_filter->show();
    m_filter->setFocus();
}

void PageTabs::showCodeWith(QAction* action)
{
    connect(action, &QAction::triggered, this, [this] {
        // The action has chosen where the focus goes, and showing the page would move it.
        QWidget* focused = m_codePage->focusWidget();
        switchTo(m_codePage);
        if (focused)
            focused->setFocus();
    });
}

void PageTabs::switchTo(QWidget* page)
{
    m_stack->setCurrentWidget(page);
    m_bar->setCurrent(m_actions[m_stack->indexOf(page)]);
    const auto* wholeRun = qobject_cast<Page*>(page);
    const bool usesFilter = wholeRun && wholeRun->usesFilter();
    m_filter->setVisible(usesFilter);
    m_secondRow->setVisible(usesFilter || !m_bar->pageTabs()->isHidden());
}

void PageTabs::setRun(const SharedRun& run, Page::Change change)
{
    const bool isOtherFile = !m_scope.run || run->path() != m_scope.run->path();
    m_scope.run = run;
    for (QAction* action : std::as_const(m_actions))
        action->setEnabled(true);
    if (change == Page::Change::Run)
        m_jumpedFrom = nullptr;
    if (isOtherFile) {
        const QSignalBlocker quiet(m_filter);
        m_filter->clear();
        m_scope.filter = {};
    }
    updatePages(change);
}

void PageTabs::updatePages(Page::Change change)
{
    for (int i = 0; i < m_stack->count() && m_scope.run; ++i) {
        if (auto* page = qobject_cast<Page*>(m_stack->widget(i)))
            page->setScope(m_scope, change);
    }
}

void PageTabs::followNavigation()
{
    const Location* location = m_navigation.current();
    if (const auto method = location ? std::optional(location->method) : std::nullopt; method != m_scope.method) {
        m_scope.method = method;
        updatePages(Page::Change::Method);
    }
    if (m_jumpedFrom && m_navigation.position() == m_jumpedAt)
        return showPage(std::exchange(m_jumpedFrom, nullptr));
    if (const auto* page = qobject_cast<Page*>(currentPage()); location && !(page && page->followsMethod()))
        switchTo(m_codePage);
}

} // namespace jitlens
