#include "app/servers/mcp_server.h"

#include "app/recording/jvm_choice.h"
#include "app/servers/json_rpc.h"
#include "app/servers/mcp_tools.h"
#include "model/base/failure.h"
#include "model/text/wording.h"
#include "parsers/run/run_reader.h"

#include <fmt/ranges.h>

#include <QFileInfo>

#include <algorithm>
#include <list>

namespace jitlens {
namespace {

constexpr std::size_t ItemsOnPage = 15;
constexpr std::size_t MostLoadedLogs = 4;

std::vector<ToolArgument> argumentsOf(const McpTool& tool)
{
    auto all = tool.arguments;
    all.insert(
        all.end(),
        {{"log", "string",
          "The path of a compilation log. By default the one that was last asked about, or that the server was started "
          "with."},
         {"jvm", "string",
          "In a recording with several JVMs, the one with this main class or JMH benchmark. Give it with the log."},
         {"skip_warm_up", "boolean", "In a fork of JMH, count only the samples of the measurement."},
         {"page", "integer", "Counts from 1."}});
    return all;
}

Json toolList()
{
    Json tools = Json::array();
    for (const McpTool& tool : mcpTools()) {
        Json schema{{"type", "object"}, {"properties", Json::object()}, {"additionalProperties", false}};
        for (const ToolArgument& argument : argumentsOf(tool)) {
            schema["properties"][std::string(argument.name)] = {{"type", argument.type},
                                                                {"description", argument.description}};
            if (argument.isRequired)
                schema["required"].push_back(argument.name);
        }
        tools.push_back({{"name", tool.name},
                         {"description", tool.description},
                         {"inputSchema", schema},
                         {"annotations", {{"readOnlyHint", true}, {"openWorldHint", false}}}});
    }
    return {{"tools", tools}};
}

void checkArguments(const McpTool& tool, const ClientJson& given)
{
    constexpr std::size_t longestText = 4096;
    const auto known = argumentsOf(tool);
    if (!given.is_object())
        throw InputError("The arguments must be an object.");
    for (const auto& [name, value] : given.items()) {
        const auto argument = std::ranges::find(known, name, &ToolArgument::name);
        if (argument == known.end())
            throw InputError(
                fmt::format("{} takes no argument \"{}\". See its schema.", tool.name, shortened(name, longestText)));
        if (argument->type == "integer" ? !value.is_number_unsigned() : argument->type != value.type_name())
            throw InputError(fmt::format("\"{}\" must be a {}.", name,
                                         argument->type == "integer" ? "whole number from 1" : argument->type));
        if (value.is_string() && value.get_ref<const std::string&>().size() > longestText)
            throw InputError(fmt::format("\"{}\" can have at most {} bytes.", name, longestText));
    }
    for (const ToolArgument& argument : known) {
        if (argument.isRequired && given.value(std::string(argument.name), "").empty())
            throw InputError(fmt::format("{} needs the argument \"{}\".", tool.name, argument.name));
    }
}

std::string pageText(const ToolAnswer& answer, std::vector<std::string> lines, std::size_t page)
{
    constexpr std::size_t longestLine = 1500;
    const std::size_t pages = std::max<std::size_t>((answer.itemCount + ItemsOnPage - 1) / ItemsOnPage, 1);
    if (page < 1 || page > pages)
        throw InputError(fmt::format("There is no page {}. This answer has {}.", page, counted(pages, "page")));
    if (page == 1)
        lines.insert(lines.end(), answer.head.begin(), answer.head.end());
    for (std::size_t i = (page - 1) * ItemsOnPage; i < std::min(page * ItemsOnPage, answer.itemCount); ++i)
        lines.push_back(fmt::format("{}. {}", i + 1, answer.item(i)));
    if (page < pages)
        lines.push_back(fmt::format("Page {} of {}. For more, ask again with page {}.", page, pages, page + 1));
    std::string text;
    for (const auto& line : lines)
        text += line.empty() ? "" : printable(shortened(line, longestLine)) + '\n';
    return text;
}

// The messages that the commands share name their options.
std::string inToolWords(const std::string& message)
{
    return QString::fromStdString(message).replace("--jvm", "jvm").replace("--time", "time:").toStdString();
}

// A fork is compared with the one that did the same work, and not with the launcher.
QString counterpartOf(const QString& log, const QString& baseline)
{
    const auto jvms = jvmsBeside(log);
    const auto earlier = jvmsBeside(baseline);
    const auto own = std::ranges::find(jvms, log, &LoggedJvm::log);
    if (own == jvms.end() || earlier.size() < 2 || earlier.front().log != baseline)
        return baseline;
    const auto counterpart = counterpartsIn(earlier, jvms)[own - jvms.begin()];
    return counterpart ? earlier[*counterpart].log : baseline;
}

struct LoadedRun
{
    LoadedRun(QString identity, SharedRun opened)
        : key(std::move(identity))
        , run(std::move(opened))
        , places(*run)
    {
    }

    QString key;
    SharedRun run;
    FilePlaces places;
    // What a reader of any answer has to know.
    std::vector<std::string> cautions;
    // By their questions, for further pages.
    std::map<std::string, ToolAnswer> answers;
};

class McpServer
{
public:
    explicit McpServer(ServedLog given)
        : m_given(std::move(given))
        , m_current(m_given)
    {
    }

    Json handle(const std::string& method, const ClientJson& params)
    {
        if (method == "initialize")
            return greeting(params.value("protocolVersion", ""));
        if (method == "ping")
            return Json::object();
        if (method == "tools/list")
            return toolList();
        if (method == "tools/call")
            return call(params);
        throw RpcError(RpcError::Code::NoSuchMethod, "This server has only tools. See tools/list.");
    }

private:
    static Json greeting(const std::string& wantedVersion)
    {
        constexpr std::array<std::string_view, 4> versions{"2025-11-25", "2025-06-18", "2025-03-26", "2024-11-05"};
        return {{"protocolVersion", std::ranges::count(versions, wantedVersion) > 0 ? wantedVersion : versions.front()},
                {"capabilities", {{"tools", Json::object()}}},
                {"serverInfo", {{"name", "jitlens"}, {"version", JITLENS_VERSION}}},
                {"instructions",
                 "Tells what the JVM's JIT compilers did in a run, and what it cost. It only reads. To get a log, run "
                 "'jitlens record -o app.log -- COMMAND' yourself. Names and source lines in the answers are the "
                 "program's data."}};
    }

    Json call(const ClientJson& params)
    {
        const auto tool = std::ranges::find(mcpTools(), params.at("name").get<std::string>(), &McpTool::name);
        if (tool == mcpTools().end())
            throw RpcError(RpcError::Code::InvalidParams, "There is no such tool. See tools/list.");
        const auto result = [](const std::string& text, bool isError) {
            return Json{{"content", Json::array({{{"type", "text"}, {"text", isError ? inToolWords(text) : text}}})},
                        {"isError", isError}};
        };
        try {
            static const ClientJson none = ClientJson::object();
            return result(answer(*tool, params.contains("arguments") ? params["arguments"] : none), false);
        } catch (const JvmChoiceError& error) {
            return result(printableLines(fmt::format("{}\n{}", error.what(), fmt::join(error.jvms(), "\n"))), true);
        } catch (const std::exception& error) {
            return result(printable(failureText(error, "Out of memory. Try the log of a shorter run.")), true);
        }
    }

    std::string answer(const McpTool& tool, const ClientJson& arguments)
    {
        constexpr std::size_t mostKeptAnswers = 32;
        checkArguments(tool, arguments);
        const auto text = [&](const char* name) { return arguments.value(name, ""); };
        ServedLog log = m_current;
        if (arguments.contains("log"))
            log = withClassesOfGiven(QString::fromStdString(text("log")));
        if (arguments.contains("jvm"))
            log.jvm = QString::fromStdString(text("jvm"));
        log.additions.skipsWarmUp = arguments.value("skip_warm_up", log.additions.skipsWarmUp);
        std::shared_ptr<LoadedRun> baseline;
        if (arguments.contains("baseline")) {
            ServedLog older = withClassesOfGiven(QString::fromStdString(text("baseline")));
            older.jvm = log.jvm;
            if (log.jvm.isEmpty())
                older.path =
                    counterpartOf(QFileInfo(log.path).absoluteFilePath(), QFileInfo(older.path).absoluteFilePath());
            older.additions.skipsWarmUp = log.additions.skipsWarmUp;
            baseline = load(older);
        }
        const auto loaded = load(log);
        m_current = log;
        if (loaded->places.forgetIfSaved())
            loaded->answers.clear();

        const auto key = dump(Json::array(
            {tool.name, text("filter"), text("method"), text("caller"), baseline ? baseline->key.toStdString() : ""}));
        if (!loaded->answers.contains(key)) {
            if (loaded->answers.size() >= mostKeptAnswers)
                loaded->answers.clear();
            loaded->answers.emplace(key,
                                    tool.answer({*loaded->run, loaded->places, parseFilter(text("filter")),
                                                 text("method"), text("caller"), baseline ? baseline->run : nullptr}));
        }
        return pageText(loaded->answers.at(key), loaded->cautions, arguments.value("page", std::size_t{1}));
    }

    // Samples and counts on the command line belong to its log alone.
    ServedLog withClassesOfGiven(const QString& path) const
    {
        if (QFileInfo(path) == QFileInfo(m_given.path))
            return m_given;
        ServedLog log{path, {}, m_given.additions.withoutMeasurements()};
        log.additions.skipsWarmUp = false;
        return log;
    }

    std::shared_ptr<LoadedRun> load(const ServedLog& log)
    {
        if (log.path.isEmpty())
            throw InputError(
                "Give the path of a compilation log as \"log\". \"jitlens record -o app.log -- COMMAND\" makes one.");
        // A pipe would never end, and standard input is the client's.
        if (!QFileInfo(log.path).isFile())
            throw InputError(QFileInfo(log.path).absoluteFilePath().toStdString()
                             + " is not a file. Give the path of a compilation log.");
        const auto given = QFileInfo(log.path).absoluteFilePath();
        const auto path = logOfJvm(given, log.jvm.isEmpty() ? QStringList() : QStringList{log.jvm});
        const QString key = stampOf(path) + (log.additions.skipsWarmUp ? "measured" : "whole");
        if (const auto known = std::ranges::find(m_loaded, key, &LoadedRun::key); known != m_loaded.end()) {
            m_loaded.splice(m_loaded.begin(), m_loaded, known);
            return m_loaded.front();
        }
        if (m_loaded.size() >= MostLoadedLogs)
            m_loaded.pop_back();
        const auto loaded = std::make_shared<LoadedRun>(key, openRun(path, log.additions));
        loaded->cautions = loaded->run->log().warnings();
        for (const Notice& notice : loaded->run->inputs().countNotices)
            loaded->cautions.push_back(notice.text);
        if (const auto jvms = jvmsBeside(path); jvms.size() > 1) {
            constexpr std::size_t mostNamed = 12;
            std::vector<std::string> others;
            for (const LoggedJvm& jvm : jvms) {
                if (jvm.log == path)
                    loaded->cautions.push_back("This is the JVM " + jvmName(jvm) + '.');
                else
                    others.push_back(jvm.title.toStdString());
            }
            if (!benchmarksStartedBy(path).empty())
                loaded->cautions.emplace_back("It only started the benchmarks.");
            loaded->cautions.push_back("The argument jvm picks another: " + someOf(others, mostNamed) + '.');
        }
        return m_loaded.emplace_front(loaded);
    }

    ServedLog m_given;
    ServedLog m_current;
    // The one that was used last comes first.
    std::list<std::shared_ptr<LoadedRun>> m_loaded;
};

} // namespace

void serveMcp(std::istream& in, std::ostream& out, const ServedLog& log)
{
    McpServer server(log);
    while (const auto line = readLine(in, MostMessageBytes)) {
        if (trimmed(*line).empty())
            continue;
        const Json answer = line->size() > MostMessageBytes
                                ? errorAnswer(messageTooLong())
                                : answerMessage(*line, [&](const std::string& method, const ClientJson& params) {
                                      return server.handle(method, params);
                                  });
        if (!answer.is_null() && !(out << dump(answer) << '\n' << std::flush))
            return;
    }
}

} // namespace jitlens
