#pragma once

#include "app/scripts/script_json.h"
#include "app/scripts/script_objects.h"
#include "model/instrument/replay.h"

#include <QJSValue>
#include <QObject>

class QJSEngine;

namespace jitlens {

struct ScriptOutput
{
    std::function<void(const std::string& line)> print;
    // With the script's objects that it is made of.
    std::function<void(const Table&, const Json& rows)> table;
    std::function<void(const std::string& message)> warn;
};

// The native half of the jit object. Only resources/script-host/api.js sees it. They speak JSON, but for
// what listeners hear most of.
class ScriptHost : public QObject
{
    Q_OBJECT

public:
    ScriptHost(QJSEngine& engine, Probes& probes, Replay& replay, ScriptOutput output);

    void forgetLog();

    // Each gives the binding's number. A listener is an object of callbacks.
    Q_INVOKABLE int attach(const QString& terms, const QJSValue& listener, bool startsWithKnown);
    Q_INVOKABLE int attachFactory(const QString& terms, const QJSValue& factory);
    Q_INVOKABLE void dispose(int binding);
    Q_INVOKABLE bool isDisposed(int binding) const;
    // Empty for terms that make a filter.
    Q_INVOKABLE QString objection(const QString& terms) const;
    Q_INVOKABLE QString probes(const QString& terms);
    Q_INVOKABLE QString instructionAt(const QString& method, int bci);
    Q_INVOKABLE QString sourceAt(const QString& method, int bci);
    Q_INVOKABLE QString countsAt(const QString& method, int bci);
    Q_INVOKABLE QString calleesAt(const QString& method, int bci);
    Q_INVOKABLE QString samplesAt(const QString& method, int bci);
    Q_INVOKABLE QString stackFrame(int stack);
    // The rows of the report "loops" or "allocations".
    Q_INVOKABLE QString report(const QString& name, const QString& terms);
    Q_INVOKABLE bool hasCounts();
    Q_INVOKABLE double javaSamples();
    Q_INVOKABLE QString jvm() const;
    Q_INVOKABLE void print(const QString& line) const;
    Q_INVOKABLE void table(const QString& title, const QString& note, const QString& rows);

private:
    std::shared_ptr<const Listener> listenerOf(const QJSValue& wrapped);
    const Run& run() { return m_probes.measurements()->run(); }
    const ProbedMethod& probed(const QString& method);
    const MethodsByName& methods();
    int keep(std::shared_ptr<Binding> binding);

    QJSEngine& m_engine;
    Probes& m_probes;
    Replay& m_replay;
    ScriptOutput m_output;
    std::vector<std::shared_ptr<Binding>> m_bindings;
    ScriptObjects m_objects;
    std::optional<MethodsByName> m_methods;
    // A script asks about one method many times in a row.
    std::optional<std::pair<QString, ProbedMethod>> m_lastProbed;
};

} // namespace jitlens
