#include "app/scripts/script_host.h"

#include "model/reports/report.h"
#include "views/export/table_output.h"

#include <QJSEngine>

#include <algorithm>

namespace jitlens {
namespace {

QString text(const Json& json)
{
    return QString::fromStdString(dump(json));
}

Json parsed(const QString& json)
{
    // Through UTF-8, half a surrogate pair becomes a replacement character, which the parser accepts.
    return Json::parse(json.toStdString(), nullptr, false);
}

Filter filterOf(const QString& terms)
{
    Filter filter;
    for (const Json& term : parsed(terms))
        filter.add(term[0].get<std::string>(), term[1].get<std::string>());
    return filter;
}

// api.js catches what a callback throws, and gives it back as a message.
QJSValue throwIfFailed(QJSValue result)
{
    if (result.isString() || result.isError())
        throw std::runtime_error(result.toString().toStdString());
    return result;
}

} // namespace

ScriptHost::ScriptHost(QJSEngine& engine, Probes& probes, Replay& replay, ScriptOutput output)
    : m_engine(engine)
    , m_probes(probes)
    , m_replay(replay)
    , m_output(std::move(output))
    , m_objects(engine, probes)
{
}

void ScriptHost::forgetLog()
{
    m_methods.reset();
    m_lastProbed.reset();
    m_objects.forgetLog();
}

std::shared_ptr<const Listener> ScriptHost::listenerOf(const QJSValue& wrapped)
{
    const auto listener = std::make_shared<Listener>();
    const auto hear = [&](const char* name, auto& callback, auto describe) {
        if (const QJSValue function = wrapped.property(name); function.isCallable()) {
            callback = [this, function, describe](const auto&... what) {
                throwIfFailed(callEngine(function, {text(describe(m_probes.log(), what...))}));
            };
        }
    };
    const auto asJson = [](const JitLog& log, const auto& what) { return toJson(log, what); };
    const auto hearObject = [&](const char* name, auto& callback, auto write) {
        if (const QJSValue function = wrapped.property(name); function.isCallable()) {
            callback = [this, function, write](const auto&... what) {
                m_objects.begin(function);
                write(what...);
                throwIfFailed(m_objects.finish());
            };
        }
    };
    hearObject("event", listener->event,
               [this](const EventView& event) { writeEvent(m_objects, m_probes.log(), event); });
    hearObject("enter", listener->enter, [this](const FrameView& frame) { writeFrame(m_objects, frame); });
    hearObject("leave", listener->leave, [](const FrameView& /*frame*/) {});
    hearObject("allocation", listener->allocation,
               [this](const AllocationSite& site) { writeAllocation(m_objects, site); });
    hearObject("sample", listener->sample, [this](const Profile& profile, const Sample& sample) {
        writeSample(m_objects, m_probes.log(), profile, sample);
    });
    hear("fail", listener->fail,
         [](const JitLog& /*log*/, const FrameView& /*frame*/, std::string_view reason) { return Json(reason); });
    hear("newClass", listener->newClass, [](const JitLog& /*log*/, std::string_view name) { return Json(name); });
    hear("newMethod", listener->newMethod,
         [](const JitLog& log, MethodId method) { return Json(log.name(method).exact()); });
    hear("installed", listener->installed, asJson);
    hear("retired", listener->retired, asJson);
    hear("thread", listener->thread, asJson);
    hear("output", listener->output, [](const JitLog& /*log*/, const VmTextLine& line) { return toJson(line); });
    return listener;
}

int ScriptHost::keep(std::shared_ptr<Binding> binding)
{
    m_bindings.push_back(std::move(binding));
    return static_cast<int>(m_bindings.size()) - 1;
}

int ScriptHost::attach(const QString& terms, const QJSValue& listener, bool startsWithKnown)
{
    return keep(m_replay.attach(filterOf(terms), listenerOf(listener),
                                startsWithKnown ? Replay::Start::WithKnown : Replay::Start::WithNext));
}

int ScriptHost::attachFactory(const QString& terms, const QJSValue& factory)
{
    return keep(m_replay.attachFactory(filterOf(terms), [this, factory](Site probe) {
        const auto method = QString::fromStdString(m_probes.log().name(probe.method).exact());
        const QJSValue listener = throwIfFailed(callEngine(factory, {method, probe.bci}));
        return listener.isObject() ? listenerOf(listener) : nullptr;
    }));
}

void ScriptHost::dispose(int binding)
{
    m_bindings.at(binding)->dispose();
}

bool ScriptHost::isDisposed(int binding) const
{
    return m_bindings.at(binding)->isDisposed();
}

QString ScriptHost::objection(const QString& terms) const
try {
    filterOf(terms);
    return {};
} catch (const OptionError& error) {
    return error.what();
}

QString ScriptHost::probes(const QString& terms)
{
    Json all = Json::array();
    for (const auto& [method, bcis] : m_replay.probesByMethod(filterOf(terms)))
        all.push_back({{"method", method.exact()}, {"bcis", bcis}});
    return text(all);
}

const MethodsByName& ScriptHost::methods()
{
    if (!m_methods)
        m_methods.emplace(m_probes.log());
    return *m_methods;
}

const ProbedMethod& ScriptHost::probed(const QString& method)
{
    if (!m_lastProbed || m_lastProbed->first != method) {
        const auto name = method.toStdString();
        // A profile without descriptors names a method without one.
        const auto colons = std::min(name.find("::"), name.size());
        m_lastProbed.emplace(method, methods().find(name).value_or(ProbedMethod{
                                         {name.substr(0, colons), name.substr(std::min(colons + 2, name.size()))}}));
    }
    return m_lastProbed->second;
}

QString ScriptHost::instructionAt(const QString& method, int bci)
{
    return text(instructionJson(m_probes, probed(method), bci));
}

QString ScriptHost::sourceAt(const QString& method, int bci)
{
    return text(sourceJson(m_probes, probed(method), bci));
}

QString ScriptHost::countsAt(const QString& method, int bci)
{
    return text(countsJson(m_probes, probed(method).name, bci));
}

QString ScriptHost::calleesAt(const QString& method, int bci)
{
    return text(calleesJson(m_probes, probed(method).name, bci));
}

QString ScriptHost::samplesAt(const QString& method, int bci)
{
    return text(samplesJson(m_probes, probed(method).name, bci));
}

QString ScriptHost::stackFrame(int stack)
{
    return text(stackFrameJson(*run().profile(), toId<StackId>(stack)));
}

QString ScriptHost::report(const QString& name, const QString& terms)
{
    RunPart part(run(), filterOf(terms), m_replay.scope());
    const Table table = findReport(name.toStdString())->figures(part).table;
    for (const auto& warning : table.warnings)
        m_output.warn(warning);
    Json rows = Json::array();
    for (std::size_t row = 0; row < table.rowCount; ++row)
        rows.push_back(toJson(table, row));
    return text(rows);
}

bool ScriptHost::hasCounts()
{
    return run().counts() != nullptr;
}

double ScriptHost::javaSamples()
{
    return run().heat() ? static_cast<double>(run().heat()->javaSamples()) : 0;
}

QString ScriptHost::jvm() const
{
    return text(toJson(m_probes.log().vm()));
}

void ScriptHost::print(const QString& line) const
{
    m_output.print(line.toStdString());
}

void ScriptHost::table(const QString& title, const QString& note, const QString& rows)
{
    const Json records = parsed(rows);
    if (!records.is_array() || !std::ranges::all_of(records, [](const Json& row) { return row.is_object(); }))
        return m_engine.throwError(QJSValue::TypeError, "jit.table takes a title and an array of objects.");
    Table table = tableOf(m_probes.log(), methods(), records);
    table.title = title.toStdString();
    table.note = note.toStdString();
    m_output.table(table, records);
}

} // namespace jitlens
