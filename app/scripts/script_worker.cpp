#include "app/scripts/script_worker.h"

#include "app/scripts/script_process.h"
#include "model/base/failure.h"
#include "model/base/input_error.h"
#include "model/text/wording.h"
#include "parsers/run/run_reader.h"

#include <fmt/format.h>

#include <QCoreApplication>
#include <QFileInfo>
#include <QJsonArray>
#include <QJsonDocument>
#include <QJsonObject>

#include <algorithm>
#include <deque>
#include <iostream>

namespace jitlens {
namespace {

ScriptRequest requestIn(const std::string& line)
{
    const auto json = QJsonDocument::fromJson(QByteArray::fromStdString(line));
    const auto list = [&](const char* key) { return json[key].toVariant().toStringList(); };
    return {.script = {json["name"].toString(), json["text"].toString()},
            .filter = json["filter"].toString(),
            .logPath = json["log"].toString(),
            .copyPath = json["copy"].toString(),
            .additions = {.paths = list("paths"),
                          .classLoadLogs = list("classLoadLogs"),
                          .profile = json["profile"].toString(),
                          .counts = json["counts"].toString(),
                          .optimizationLog = json["optimizationLog"].toString(),
                          .truffleTrace = json["truffleTrace"].toString(),
                          .appPatterns = list("appPatterns"),
                          .skipsWarmUp = json["skipsWarmUp"].toBool()},
            .follows = json["follows"].toBool(),
            .jvmProcess = json["jvmProcess"].toInteger(),
            .compilations = json["compilations"].toInteger(),
            .mostTables = json["mostTables"].toInt()};
}

void tellWindow(const Json& message)
{
    std::cout << dump(message) << '\n' << std::flush;
}

// Laying out a longer text would stall the window.
std::string fitForWindow(std::string_view text)
{
    constexpr std::size_t mostBytes = 10'000;
    return shortened(text, mostBytes);
}

bool isInlinePath(const Json& path)
{
    const auto isSite = [](const Json& site) {
        return site.is_object() && std::ranges::all_of(site, [](const Json& field) { return field.is_primitive(); });
    };
    return std::ranges::all_of(path, isSite);
}

// The same table, but with nothing nested so deeply that it could overflow the window's stack.
Json flatRows(const Json& rows)
{
    Json result = Json::array();
    for (const Json& row : rows) {
        Json& flat = result.emplace_back(Json::object());
        for (const auto& [key, cell] : row.items()) {
            Json& copy = flat[fitForWindow(key)];
            if (key == "path" && cell.is_array())
                copy = isInlinePath(cell) ? cell : Json::array({nullptr});
            else if (cell.is_string())
                copy = fitForWindow(cell.get_ref<const std::string&>());
            else
                copy = cell.is_primitive() ? cell : Json(fitForWindow(dump(cell)));
        }
    }
    return result;
}

class WindowScript
{
public:
    explicit WindowScript(ScriptRequest request)
        : m_request(std::move(request))
    {
    }

    void run()
    {
        m_watch.whileReadingLog([this] { openLog(); });
        ScriptRun script(m_run, parseFilter(m_request.filter.toStdString()),
                         {.print = [](const std::string& text) { tellWindow({"print", fitForWindow(text)}); },
                          .table = [this](const Table& table, const Json& rows) { sendTable(table, rows); },
                          .warn = [](const std::string& text) { tellWindow({"problem", fitForWindow(text)}); }});
        script.start(m_request.script);
        if (m_request.follows)
            follow(script);
        script.finish();
    }

private:
    void openLog()
    {
        if (!m_request.copyPath.isEmpty()) {
            // Classes are looked for beside the log, not beside the copy.
            Run::Inputs inputs = openRun(m_request.copyPath)->inputs();
            QFile::remove(m_request.copyPath);
            inputs.path = m_request.logPath.toStdString();
            m_run = withClassPath(Run(std::move(inputs)), m_request.additions);
            return;
        }
        if (m_request.follows)
            m_run = m_reader.emplace(m_request.logPath).read(m_request.additions);
        else
            m_run = openRun(m_request.logPath, m_request.additions);
        const JitLog& log = m_run->log();
        if (log.vm().process != m_request.jvmProcess || std::ssize(log.compilations()) < m_request.compilations)
            throw InputError("A new run has overwritten the log. Reload it, and run the script again.");
    }

    void follow(ScriptRun& script)
    {
        for (std::string line;;) {
            script.catchUp(m_run);
            tellWindow(Json::array({"waiting"}));
            if (!std::getline(std::cin, line))
                return;
            if (m_reader && m_reader->change() == LogReader::Change::Grown)
                m_watch.whileReadingLog([this] { m_run = m_reader->readOn(*m_run, m_request.additions); });
        }
    }

    void sendTable(const Table& table, const Json& rows)
    {
        constexpr std::int64_t mostColumns = 1000;
        if (const auto columns = std::ssize(table.columns); columns > mostColumns) {
            return tellWindow(
                {"problem", fmt::format("The table \"{}\" has {} columns, and the window shows at most {}. "
                                        "Give all its rows the same keys.",
                                        fitForWindow(table.title), grouped(columns), grouped(mostColumns))});
        }
        const auto earlier = std::ranges::find(m_shown, table.title, &Table::title);
        if (earlier != m_shown.end())
            *earlier = table;
        else
            m_shown.push_back(table);
        if (std::ssize(m_shown) > m_request.mostTables)
            m_shown.pop_front();
        tellWindow({"table", fitForWindow(table.title), fitForWindow(table.note), flatRows(rows)});
    }

    ScriptRequest m_request;
    ScriptWatch m_watch;
    std::optional<RunReader> m_reader;
    SharedRun m_run;
    // The tables that the window keeps are kept here too, so that the script's limit on memory bounds them.
    std::deque<Table> m_shown;
};

} // namespace

QByteArray lineOf(const ScriptRequest& request)
{
    const QJsonObject json{
        {"name", request.script.name},
        {"text", request.script.text},
        {"filter", request.filter},
        {"log", request.logPath},
        {"copy", request.copyPath},
        {"paths", QJsonArray::fromStringList(request.additions.paths)},
        {"classLoadLogs", QJsonArray::fromStringList(request.additions.classLoadLogs)},
        // A pipe has been read already.
        {"profile", QFileInfo(request.additions.profile).isFile() ? request.additions.profile : QString()},
        {"skipsWarmUp", request.additions.skipsWarmUp},
        {"counts", request.additions.counts},
        {"optimizationLog", request.additions.optimizationLog},
        {"truffleTrace", request.additions.truffleTrace},
        {"appPatterns", QJsonArray::fromStringList(request.additions.appPatterns)},
        {"follows", request.follows},
        {"jvmProcess", qint64{request.jvmProcess}},
        {"compilations", qint64{request.compilations}},
        {"mostTables", request.mostTables}};
    return QJsonDocument(json).toJson(QJsonDocument::Compact) + '\n';
}

int serveWindowScript()
{
    int noArguments = 0;
    const QCoreApplication application(noArguments, nullptr);
    std::string line;
    std::getline(std::cin, line);
    try {
        WindowScript(requestIn(line)).run();
    } catch (const std::exception& error) {
        const auto text = failureText(error, "The script ran out of memory. Let it keep less, or narrow its filter.");
        tellWindow({"problem", fitForWindow(text)});
    }
    return EXIT_SUCCESS;
}

} // namespace jitlens
