#pragma once

#include <QFrame>

#include <vector>

class QAction;
class QButtonGroup;
class QHBoxLayout;
class QToolButton;

namespace jitlens {

class ElidedLabel;

// The tabs: one for each group of pages, and below them those of the current group's pages.
class PageBar : public QFrame
{
    Q_OBJECT

public:
    struct Group
    {
        const char* name = nullptr;
        QString title;
        // What its pages answer.
        QString question;
        // At the far end of the row.
        bool standsApart = false;
    };

    PageBar();

    void addGroup(const Group& group);
    // To the last group. The action shows the page.
    void addPage(QAction* show);
    void setCurrent(const QAction* show);

    // The second row's tabs, for the caller to place. It hides while the group has only one page.
    QWidget* pageTabs() const { return m_pageTabs; }
    // The pages' actions, by group.
    QList<QList<QAction*>> groupedActions() const;

private:
    struct GroupTabs
    {
        QString question;
        QToolButton* tab = nullptr;
        QList<QAction*> pages;
        QList<QToolButton*> pageTabs;
        // The page that was shown last.
        qsizetype current = 0;
    };

    void openGroup(std::size_t index) const;

    QHBoxLayout* m_row;
    ElidedLabel* m_question;
    QWidget* m_pageTabs;
    QButtonGroup* m_groupButtons;
    QButtonGroup* m_pageButtons;
    std::vector<GroupTabs> m_groups;
};

} // namespace jitlens
