#include "views/pages/page.h"

#include <QtConcurrentRun>

namespace jitlens {

Page::Page()
{
    connect(&m_watcher, &QFutureWatcherBase::finished, this, &Page::finish);
}

void Page::setScope(const Scope& scope, Change change)
{
    m_scope = scope;
    if (change == Change::Run)
        restart();
    else if (change == Change::Method && !isBusy() && isVisible())
        showMethod();
    else if (change == Change::Method ? followsMethod() : change != Change::Filter || usesFilter())
        refresh();
}

void Page::refresh()
{
    m_isStale = true;
    startIfDue();
}

void Page::restart()
{
    m_isWorkVoid = true;
    clear();
    if (m_scope.session.log)
        refresh();
}

void Page::showEvent(QShowEvent* event)
{
    QWidget::showEvent(event);
    startIfDue();
}

void Page::startIfDue()
{
    // One at a time, so that a fast-growing log cannot pile work up.
    if (!m_isStale || m_isWorking || !isVisible())
        return;
    m_isStale = m_isWorkVoid = false;
    if (const Work job = work()) {
        m_isWorking = true;
        m_watcher.setFuture(QtConcurrent::run(job));
    }
}

void Page::finish()
{
    m_isWorking = false;
    try {
        if (!m_isWorkVoid)
            m_watcher.result()();
    } catch (const QUnhandledException&) {
        emit problemFound(tr("This page does not fit into the machine's memory. Narrow it with a filter."));
    }
    startIfDue();
}

} // namespace jitlens
