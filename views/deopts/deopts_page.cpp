#include "views/deopts/deopts_page.h"

#include "model/queries/report_query.h"
#include "model/reports/story.h"
#include "views/common/widgets.h"
#include "views/tables/table_view.h"

#include <QSplitter>
#include <QTabWidget>

namespace jitlens {

DeoptsPage::DeoptsPage()
    : m_tabs(new QTabWidget)
    , m_traps(adopt(new TableView, "firedTraps"))
    , m_forced(adopt(new TableView, "forcedDeopts"))
    , m_dependencies(adopt(new TableView, "brokenDependencies"))
    , m_story(adopt(new TableView, "story"))
{
    m_tabs->addTab(m_traps, tr("Fired traps"));
    m_tabs->addTab(m_forced, tr("Forced by the JVM"));
    m_tabs->addTab(m_dependencies, tr("Broken dependencies"));
    m_tabs->setTabToolTip(0, tr("Compiled code met a case that it was not compiled for"));
    m_tabs->setTabToolTip(1, tr("The JVM sent running code back to the interpreter"));
    m_tabs->setTabToolTip(2, tr("A newly loaded class broke what compiled code had assumed"));
    m_traps->setMinorColumns({"first", "last", "inlined_at", "action"});
    m_forced->setMinorColumns({"inlined_at"});
    auto* body = splitter("deoptSplitter", Qt::Vertical, {{m_tabs, 1}, {m_story, 1}});
    fill(this, {body}, body);
    setFocusProxy(m_traps);
    for (TableView* view : {m_traps, m_forced, m_dependencies}) {
        connect(view, &TableView::rowSelected, this, [this](const std::optional<Location>& location) {
            if (location)
                m_told = location->method;
            showStory();
        });
    }
}

Page::Work DeoptsPage::work()
{
    return [this, scope = scope()]() -> Show {
        const auto tableOfReport = [&](std::string_view name) {
            return queryReport(*scope.run, {*findReport(name), scope.filter}).figures.table;
        };
        return [this, traps = tableOfReport("deopts"), forced = tableOfReport("forced-deopts"),
                broken = tableOfReport("dependencies")] {
            const bool isFirst = !m_told;
            m_traps->setTable(traps);
            m_forced->setTable(forced);
            m_dependencies->setTable(broken);
            if (m_open != this->scope().method)
                m_told = m_open = this->scope().method;
            if (isFirst && traps.rowCount > 0)
                m_told = traps.location(0)->method;
            showStory();
        };
    };
}

void DeoptsPage::clear()
{
    m_told = m_open = std::nullopt;
    for (TableView* view : {m_traps, m_forced, m_dependencies, m_story})
        view->setTable({});
}

void DeoptsPage::showMethod()
{
    m_told = m_open = scope().method;
    showStory();
}

void DeoptsPage::showStory()
{
    const auto& log = scope().run->sharedLog();
    const auto method = m_told ? log->findMethod(*m_told) : std::nullopt;
    Table story = method ? storyOf(*log, {*method}) : Table();
    story.title = m_told ? "The story of " + m_told->brief() : "A method's story";
    story.whyEmpty =
        m_told ? "This method was not compiled on its own." : "Select a row above, or a method at the left.";
    story.storage = log;
    m_story->setTable(std::move(story));
}

} // namespace jitlens
