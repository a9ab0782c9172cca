#include "views/pages/page_tabs.h"

#include "views/common/widgets.h"
#include "views/pages/filter_bar.h"

#include <QAction>
#include <QStackedWidget>
#include <QTabBar>

namespace jitlens {

PageTabs::PageTabs(Navigation& navigation, QWidget* codePage)
    : m_navigation(navigation)
    , m_codePage(codePage)
    , m_tabs(new QTabBar)
    , m_filter(new FilterBar)
    , m_stack(new QStackedWidget)
{
    m_tabs->setExpanding(false);
    m_tabs->setDrawBase(false);
    auto* strip = column({m_tabs}, m_tabs);
    strip->setObjectName("toolRow");
    fill(this, {strip, m_filter, m_stack}, m_stack);

    connect(m_tabs, &QTabBar::currentChanged, this, &PageTabs::onTabChanged);
    connect(m_filter, &FilterBar::changed, this, [this] {
        m_scope.filter = m_filter->filter();
        updatePages(Page::Change::Filter);
    });
    connect(&navigation, &Navigation::moved, this, &PageTabs::followNavigation);
}

void PageTabs::add(QWidget* page, const char* name, const QString& title, char key, Shown shown)
{
    page->setObjectName(name);
    m_stack->addWidget(page);
    const int index = m_tabs->addTab(title);
    m_tabs->setTabEnabled(index, shown == Shown::Always);
    auto* action = new QAction(title, this);
    action->setObjectName(QStringLiteral("show_") + name);
    action->setShortcut(tr("Ctrl+Alt+%1").arg(QLatin1Char(key)));
    action->setEnabled(shown == Shown::Always);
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
    const int index = m_stack->indexOf(page);
    emit pageRequested();
    m_tabs->setCurrentIndex(index);
    onTabChanged(index);
    page->setFocus();
}

void PageTabs::focusFilter()
{
    m_filter->show();
    m_filter->setFocus();
}

void PageTabs::showCodeWith(QAction* action)
{
    connect(action, &QAction::triggered, this, [this] {
        // The action has chosen where the focus goes, and showing the page would move it.
        QWidget* focused = m_codePage->focusWidget();
        m_tabs->setCurrentIndex(m_stack->indexOf(m_codePage));
        if (focused)
            focused->setFocus();
    });
}

void PageTabs::onTabChanged(int index)
{
    m_stack->setCurrentIndex(index);
    const auto* page = qobject_cast<Page*>(currentPage());
    m_filter->setVisible(page && page->usesFilter());
}

void PageTabs::setRun(const SharedRun& run, Page::Change change)
{
    const bool isOtherFile = !m_scope.run || run->path() != m_scope.run->path();
    m_scope.run = run;
    for (int i = 0; i < m_tabs->count(); ++i) {
        m_tabs->setTabEnabled(i, true);
        m_actions[i]->setEnabled(true);
    }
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
        m_tabs->setCurrentIndex(m_stack->indexOf(m_codePage));
}

} // namespace jitlens
