#include "app/window/script_job.h"

#include "model/base/input_error.h"
#include "model/text/wording.h"

namespace jitlens {

ScriptJob::ScriptJob(ScriptsPage& page)
    : m_page(page)
{
    m_collecting.setInterval(50);
    connect(&m_collecting, &QTimer::timeout, this, &ScriptJob::collect);
    connect(&page, &ScriptsPage::scriptChosen, this, &ScriptJob::showScript);
    connect(&page, &ScriptsPage::stopRequested, this, &ScriptJob::stop);
    showScript();
}

std::optional<Script> ScriptJob::showScript()
try {
    Script script = readScript(m_page.script());
    m_page.showScript(script.text);
    return script;
} catch (const InputError& error) {
    m_page.addProblem(error.what());
    return std::nullopt;
}

void ScriptJob::start(const QString& filter, const RunAdditions& additions)
{
    m_page.clear();
    const auto script = showScript();
    if (!script)
        return;
    m_session.emplace(ScriptRequest{.script = *script, .filter = filter, .additions = additions}, m_page.scope().run);
    m_hasProblems = false;
    m_elapsed.start();
    m_collecting.start();
    m_page.setState(ScriptsPage::State::Running, tr("Running…"));
}

void ScriptJob::follow(std::shared_ptr<const JitLog> log)
{
    if (m_session)
        m_session->follow(std::move(log));
}

void ScriptJob::stop()
{
    if (m_session->isWaiting())
        m_session->stopFollowing();
    else
        m_session->kill();
}

void ScriptJob::abandon()
{
    if (!m_session)
        return;
    m_session.reset();
    m_collecting.stop();
    m_page.setState(ScriptsPage::State::Idle, {});
}

void ScriptJob::collect()
{
    // Before the output is taken, so that none comes after.
    const bool hasEnded = m_session->hasEnded();
    const bool isWaiting = m_session->isWaiting();
    const auto output = m_session->takeOutput();
    if (!output.lines.isEmpty())
        m_page.addOutput(output.lines.text());
    if (!output.problems.isEmpty()) {
        m_page.addProblem(output.problems.text());
        m_hasProblems = true;
    }
    for (const Table& table : output.tables)
        m_page.addTable(table);

    if (!hasEnded) {
        return m_page.setState(isWaiting ? ScriptsPage::State::Following : ScriptsPage::State::Running,
                               isWaiting ? tr("Waiting for more from the JVM. Finish ends the script.")
                                         : tr("Running…"));
    }
    auto status = tr("Finished in %1").arg(QString::fromStdString(seconds(m_elapsed.elapsed())));
    if (m_session->isKilled())
        status = tr("Stopped");
    else if (m_hasProblems)
        status += tr(", with problems: see Output");
    m_collecting.stop();
    m_session.reset();
    m_page.setState(ScriptsPage::State::Idle, status);
}

} // namespace jitlens
