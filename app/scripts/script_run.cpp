#include "app/scripts/script_run.h"

#include "model/base/input_error.h"

#include <QCoreApplication>
#include <QDir>
#include <QTextStream>

namespace jitlens {
namespace {

QString examplePath(const QString& name)
{
    return ":/scripts/" + name;
}

} // namespace

QStringList exampleScripts()
{
    return QDir(examplePath({})).entryList({"*.js"});
}

Script readScript(const QString& path)
{
    constexpr qint64 mostBytes = 16 << 20;
    const auto example = path.endsWith(".js") ? path : path + ".js";
    const bool isExample = !QFileInfo::exists(path) && exampleScripts().contains(example);
    QFile file(isExample ? examplePath(example) : path);
    if (!file.open(QIODevice::ReadOnly)) {
        throw InputError(QStringLiteral("Cannot read the script %1: %2. Give a JavaScript file, or one of %3.")
                             .arg(path, file.errorString(), exampleScripts().join(", "))
                             .toStdString());
    }
    QTextStream stream(&file);
    Script script{isExample ? example : path, stream.read(mostBytes)};
    if (!stream.atEnd() || script.text.startsWith("<?xml"))
        throw InputError(path.toStdString() + " is no script. The script comes first, then the log.");
    return script;
}

ScriptRun::ScriptRun(SharedRun run, Filter scope, const ScriptOutput& output)
    : m_run(std::move(run))
    , m_probes(*m_run)
    , m_replay(m_probes, std::move(scope), m_run->inputs().openText)
    , m_host(m_engine, m_probes, m_replay, output)
    , m_output(output)
{
    m_replay.stopWhen([this] {
        m_onStep();
        return m_engine.isInterrupted();
    });
    m_replay.onFailure([this](const std::string& message) {
        if (!m_engine.isInterrupted())
            m_output.warn(message + " (the listener is detached)");
    });
}

void ScriptRun::check(const QJSValue& failure) const
{
    // A promise's reactions wait in the event queue.
    QCoreApplication::sendPostedEvents();
    if (!failure.isUndefined() && !m_engine.isInterrupted())
        throw InputError(failure.toString().toStdString());
}

void ScriptRun::start(const Script& script)
{
    QJSEngine::setObjectOwnership(&m_host, QJSEngine::CppOwnership);
    const QJSValue install = m_engine.evaluate(readScript(":/script-host/api.js").text, "api");
    m_api = install.call({m_engine.newQObject(&m_host), m_engine.globalObject(), script.name});

    QStringList trace; // each "function:line:column:file"
    const QJSValue result = m_engine.evaluate(script.text, "script", 1, &trace);
    const bool hasFailed = !trace.isEmpty();
    check(hasFailed ? m_api.property("describe").call({result, qAbs(trace.front().section(u':', 1, 1).toInt())})
                    : QJSValue());
}

void ScriptRun::catchUp(SharedRun run)
{
    m_host.forgetLog();
    m_replay.follow(run->sharedLog());
    m_probes.measure(*run);
    m_run = std::move(run);
    m_replay.catchUp();
}

void ScriptRun::finish()
{
    m_replay.finish();
    check({});
    check(m_api.property("end").call());
    for (const auto& warning : m_probes.warnings())
        m_output.warn(warning);
}

} // namespace jitlens
