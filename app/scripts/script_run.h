#pragma once

#include "app/scripts/script_host.h"
#include "model/run/run.h"

#include <QJSEngine>

namespace jitlens {

struct Script
{
    QString name; // as errors spell it
    QString text;
};

// A file, or else the example of that name. Throws InputError.
Script readScript(const QString& path);
QStringList exampleScripts();

// One script over one run, on one thread. An error outside a listener throws InputError with its file and line.
// Some scripts crash the process: see script_process.h.
class ScriptRun
{
public:
    ScriptRun(SharedRun run, Filter scope, const ScriptOutput& output);

    void start(const Script& script);
    // Delivers what a log that still grows has so far, or what is new in a later snapshot.
    void catchUp(SharedRun run);
    // Delivers the rest, and calls the functions given to jit.onEnd.
    void finish();
    // It is called before each step of the replay.
    void onStep(std::function<void()> callback) { m_onStep = std::move(callback); }
    // What is running ends early and quietly.
    void interrupt() { m_engine.setInterrupted(true); }

private:
    void check(const QJSValue& failure) const;

    // First, since the bindings hold its values.
    QJSEngine m_engine;
    SharedRun m_run;
    Probes m_probes;
    Replay m_replay;
    ScriptHost m_host;
    ScriptOutput m_output;
    QJSValue m_api;
    std::function<void()> m_onStep = [] {};
};

} // namespace jitlens
