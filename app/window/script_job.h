#pragma once

#include "app/window/script_session.h"
#include "views/scripts/scripts_page.h"

#include <QElapsedTimer>
#include <QTimer>

namespace jitlens {

// Starts and stops the Scripts page's script, and shows what it gives.
class ScriptJob : public QObject
{
    Q_OBJECT

public:
    explicit ScriptJob(ScriptsPage& page);

    // With the filter bar's text, and what the user has added to the run's class path.
    void start(const QString& filter, const RunAdditions& additions);
    // A later snapshot of the run.
    void follow(std::shared_ptr<const JitLog> log);
    // Without its onEnd, and with no more output.
    void abandon();

private:
    std::optional<Script> showScript();
    void stop();
    void collect();

    ScriptsPage& m_page;
    std::optional<ScriptSession> m_session;
    bool m_hasProblems = false;
    // The output is fetched, since a script can print faster than a window can show.
    QTimer m_collecting;
    QElapsedTimer m_elapsed;
};

} // namespace jitlens
