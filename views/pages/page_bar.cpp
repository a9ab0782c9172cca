#include "views/pages/page_bar.h"

#include "views/common/widgets.h"

#include <QAction>
#include <QBoxLayout>
#include <QButtonGroup>
#include <QToolButton>

#include <algorithm>

namespace jitlens {
namespace {

QToolButton* tabButton(const QString& name, const QString& title, const char* look)
{
    auto* button = new QToolButton;
    button->setObjectName(name);
    button->setText(title);
    button->setCheckable(true);
    button->setProperty("tab", look);
    return button;
}

} // namespace

PageBar::PageBar()
    : m_row(new QHBoxLayout(this))
    , m_question(new ElidedLabel)
    , m_pageTabs(new QWidget)
    , m_groupButtons(new QButtonGroup(this))
    , m_pageButtons(new QButtonGroup(this))
{
    setObjectName("pageBar");
    m_question->setProperty("dim", true);
    m_question->setContentsMargins(24, 0, 12, 0);
    m_row->setContentsMargins(4, 0, 4, 0);
    m_row->setSpacing(0);
    m_row->addWidget(m_question, 1);
    m_pageTabs->setObjectName("pageTabs");
    auto* pageRow = new QHBoxLayout(m_pageTabs);
    pageRow->setContentsMargins(8, 6, 8, 6);
    pageRow->setSpacing(2);
}

void PageBar::addGroup(const Group& group)
{
    auto* tab = tabButton(QStringLiteral("group_") + group.name, group.title, "group");
    tab->setEnabled(false);
    m_groupButtons->addButton(tab);
    m_row->insertWidget(group.standsApart ? m_row->count() : m_row->indexOf(m_question), tab);
    connect(tab, &QToolButton::clicked, this, [this, index = m_groups.size()] { openGroup(index); });
    m_groups.push_back({group.question, tab});
}

void PageBar::addPage(QAction* show)
{
    auto* tab = tabButton("tab_" + show->objectName(), show->text(), "page");
    tab->setToolTip(tr("%1 (%2)").arg(show->toolTip(), show->shortcut().toString(QKeySequence::NativeText)));
    tab->hide();
    m_pageButtons->addButton(tab);
    m_pageTabs->layout()->addWidget(tab);
    connect(tab, &QToolButton::clicked, show, &QAction::trigger);

    GroupTabs& group = m_groups.back();
    group.pages += show;
    group.pageTabs += tab;
    QStringList titles;
    for (const QAction* page : std::as_const(group.pages))
        titles += page->text();
    group.tab->setToolTip(titles.size() == 1 ? tab->toolTip() : titles.join(", "));

    const auto followAction = [this, show, tab, index = m_groups.size() - 1] {
        tab->setEnabled(show->isEnabled());
        m_groups[index].tab->setEnabled(std::ranges::any_of(m_groups[index].pages, &QAction::isEnabled));
    };
    connect(show, &QAction::changed, this, followAction);
    followAction();
}

void PageBar::setCurrent(const QAction* show)
{
    for (GroupTabs& group : m_groups) {
        const qsizetype page = group.pages.indexOf(show);
        for (QToolButton* tab : std::as_const(group.pageTabs))
            tab->setVisible(page >= 0);
        if (page < 0)
            continue;
        group.current = page;
        group.tab->setChecked(true);
        group.pageTabs[page]->setChecked(true);
        m_question->setText(group.question);
        m_pageTabs->setVisible(group.pages.size() > 1);
    }
}

QList<QList<QAction*>> PageBar::groupedActions() const
{
    QList<QList<QAction*>> actions;
    for (const GroupTabs& group : m_groups)
        actions.append(group.pages);
    return actions;
}

void PageBar::openGroup(std::size_t index) const
{
    const GroupTabs& group = m_groups[index];
    QAction* last = group.pages[group.current];
    (last->isEnabled() ? last : *std::ranges::find_if(group.pages, &QAction::isEnabled))->trigger();
}

} // namespace jitlens
