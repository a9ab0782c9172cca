#include "app/servers/lsp_server.h"

#include "app/servers/document_notes.h"
#include "app/servers/lsp_stream.h"
#include "model/base/failure.h"
#include "model/findings/ranking.h"
#include "model/text/wording.h"

#include <fmt/ranges.h>

#include <QDir>
#include <QUrl>

#include <condition_variable>
#include <istream>
#include <thread>

namespace jitlens {
namespace {

// The protocol's numbers for both messages and diagnostics.
constexpr int LspWarning = 2;
constexpr int LspInformation = 3;

struct OpenDocument
{
    QString text;
    std::vector<std::string> lines;
    std::optional<DocumentNotes> notes;
    std::map<int, EditorLine> shown;

    // The protocol counts lines from 0, and characters in UTF-16.
    Json endOf(int line) const
    {
        return {{"line", line - 1}, {"character", QString::fromStdString(lines[line - 1]).size()}};
    }
    Json rangeOf(int line) const
    {
        const auto indent = std::min(lines[line - 1].find_first_not_of(" \t"), lines[line - 1].size());
        return {{"start", {{"line", line - 1}, {"character", indent}}}, {"end", endOf(line)}};
    }
};

QString workspaceIn(const ClientJson& params)
{
    for (const auto* pointer : {"/workspaceFolders/0/uri", "/rootUri"}) {
        if (const ClientJson::json_pointer key(pointer); params.contains(key) && params[key].is_string())
            return QUrl(QString::fromStdString(params[key].get<std::string>())).toLocalFile();
    }
    return QDir::currentPath();
}

class LspServer
{
public:
    LspServer(std::ostream& out, ServedLog log)
        : m_out(out)
        , m_log(std::move(log))
    {
    }

    ~LspServer()
    {
        {
            const std::scoped_lock lock(m_mutex);
            m_isEnding = true;
        }
        m_ending.notify_all();
        if (m_watcher.joinable())
            m_watcher.join();
    }
    Q_DISABLE_COPY_MOVE(LspServer)

    bool serve(std::istream& in)
    {
        for (bool goesOn = true; goesOn;) {
            try {
                const auto text = readLspMessage(in);
                const std::scoped_lock lock(m_mutex);
                if (text)
                    send(answerMessage(*text, [this](const std::string& method, const ClientJson& params) {
                        return handle(method, params);
                    }));
                goesOn = text && !m_isEnding && m_out;
            } catch (const RpcError& error) {
                const std::scoped_lock lock(m_mutex);
                send(errorAnswer(error));
            }
        }
        return m_isShutDown;
    }

private:
    Json handle(const std::string& method, const ClientJson& params)
    {
        using Code = RpcError::Code;
        if (method == "exit")
            m_isEnding = true;
        else if (method == "initialize" && !m_watch)
            return initialize(params);
        else if (!m_watch)
            throw RpcError(Code::NotInitialised, "Send initialize first.");
        else if (m_isShutDown || method == "initialize")
            throw RpcError(Code::InvalidRequest, "That is not possible any more.");
        else if (method == "shutdown")
            m_isShutDown = true;
        else if (method == "initialized")
            startWatching();
        else if (method.starts_with("textDocument/"))
            return handleDocument(method.substr(method.find('/') + 1), params);
        else
            throw RpcError(Code::NoSuchMethod, "This server has only hints, hovers and diagnostics.");
        return {};
    }

    Json handleDocument(const std::string& method, const ClientJson& params)
    {
        const auto uri = [&] { return params.at("textDocument").at("uri").get<std::string>(); };
        if (method == "didOpen") {
            const auto text = params.at("textDocument").at("text").get<std::string>();
            m_documents.erase(uri());
            setText(uri(), text);
        } else if (method == "didChange") {
            const ClientJson& changes = params.at("contentChanges");
            const ClientJson& last = changes.at(changes.size() - 1);
            // The client was asked for the whole text. With only a part, no line is known any more.
            setText(uri(), last.contains("range") ? "" : last.at("text").get<std::string>());
        } else if (method == "didClose") {
            m_documents.erase(uri());
            notify("textDocument/publishDiagnostics", {{"uri", uri()}, {"diagnostics", Json::array()}});
        } else if (method == "inlayHint") {
            const ClientJson& range = params.at("range");
            return hints(uri(), range.at("start").at("line").get<double>(), range.at("end").at("line").get<double>());
        } else if (method == "hover") {
            return hover(uri(), params.at("position").at("line").get<double>());
        } else {
            throw RpcError(RpcError::Code::NoSuchMethod, "This server has only hints, hovers and diagnostics.");
        }
        return {};
    }

    Json initialize(const ClientJson& params)
    {
        const ClientJson::json_pointer refreshSupport("/capabilities/workspace/inlayHint/refreshSupport");
        m_canRefreshHints = params.contains(refreshSupport) && params[refreshSupport] == true;
        if (m_log.path.isEmpty())
            m_log.path = workspaceIn(params);
        m_watch.emplace(m_log);
        constexpr int wholeText = 1;
        return {{"capabilities",
                 {{"textDocumentSync", {{"openClose", true}, {"change", wholeText}}},
                  {"hoverProvider", true},
                  {"inlayHintProvider", true}}},
                {"serverInfo", {{"name", "jitlens"}, {"version", JITLENS_VERSION}}}};
    }

    // The first recording is read at once, so that the first request has its answer.
    void startWatching()
    {
        if (m_watcher.joinable())
            return;
        show(m_watch->poll().value_or(WatchedRecording()));
        m_watcher = std::thread([this] { watch(); });
    }

    void watch()
    {
        using Clock = std::chrono::steady_clock;
        constexpr Clock::duration leastPause = std::chrono::milliseconds(500);
        auto pause = leastPause;
        std::unique_lock lock(m_mutex);
        while (!m_ending.wait_for(lock, pause, [this] { return m_isEnding; })) {
            lock.unlock();
            const auto start = Clock::now();
            auto recording = m_watch->poll();
            // A large log that keeps growing must not take a whole core.
            pause = std::max(leastPause, 4 * (Clock::now() - start));
            lock.lock();
            if (recording && !m_isShutDown)
                show(std::move(*recording));
        }
    }

    void show(WatchedRecording recording)
    {
        m_recording = std::move(recording);
        notify(m_recording.jvms.empty() ? "window/showMessage" : "window/logMessage",
               {{"type", LspInformation}, {"message", "JITLens: " + printable(m_recording.report)}});
        for (auto& [uri, document] : m_documents) {
            document.notes.reset();
            update(uri, document);
        }
        if (m_canRefreshHints && !m_documents.empty())
            send({{"jsonrpc", "2.0"}, {"id", ++m_requests}, {"method", "workspace/inlayHint/refresh"}});
    }

    void setText(const std::string& uri, const std::string& text)
    {
        startWatching();
        OpenDocument& document = m_documents[uri];
        document.text = QString::fromStdString(text);
        document.lines = linesOfDocument(document.text);
        update(uri, document);
    }

    void update(const std::string& uri, OpenDocument& document)
    {
        std::string problem;
        document.shown.clear();
        try {
            const QUrl url(QString::fromStdString(uri));
            if (!document.notes || !document.notes->isFor(document.text))
                problem = document.notes
                              .emplace(m_recording, url.isLocalFile() ? url.toLocalFile() : url.path(), document.text)
                              .problem();
            document.shown = document.notes->linesIn(document.lines);
        } catch (const std::exception& error) {
            problem = failureText(error, "Out of memory. Pick one JVM with --jvm.");
        }
        if (!problem.empty())
            notify("window/showMessage", {{"type", LspWarning}, {"message", "JITLens: " + printable(problem)}});
        Json diagnostics = Json::array();
        for (const auto& [number, line] : document.shown) {
            for (const Finding& finding : line.findings) {
                diagnostics.push_back({{"range", document.rangeOf(number)},
                                       {"severity", finding.owner == Owner::App ? LspWarning : LspInformation},
                                       {"code", finding.rule->name},
                                       {"source", "jitlens"},
                                       {"message", printable(paragraphOf(finding) + line.remarkOnMove)}});
            }
        }
        notify("textDocument/publishDiagnostics", {{"uri", uri}, {"diagnostics", diagnostics}});
    }

    Json hints(const std::string& uri, double firstLine, double lastLine) const
    {
        Json all = Json::array();
        const auto document = m_documents.find(uri);
        if (document == m_documents.end())
            return all;
        for (const auto& [number, line] : document->second.shown) {
            if (!line.hints.empty() && number - 1 >= firstLine && number - 1 <= lastLine) {
                all.push_back({{"position", document->second.endOf(number)},
                               {"label", printable(fmt::format("{}", fmt::join(line.hints, " | ")))},
                               {"paddingLeft", true}});
            }
        }
        return all;
    }

    Json hover(const std::string& uri, double wantedLine) const
    {
        const auto document = m_documents.find(uri);
        if (document == m_documents.end() || wantedLine < 0
            || wantedLine >= static_cast<double>(document->second.lines.size()))
            return {};
        const auto line = document->second.shown.find(static_cast<int>(wantedLine) + 1);
        if (line == document->second.shown.end() || line->second.explanation.empty())
            return {};
        std::string text;
        for (const auto& paragraph : line->second.explanation)
            text += (text.empty() ? "" : "\n\n") + printable(paragraph);
        return {{"contents", {{"kind", "plaintext"}, {"value", text}}},
                {"range", document->second.rangeOf(line->first)}};
    }

    void notify(std::string_view method, const Json& params)
    {
        send({{"jsonrpc", "2.0"}, {"method", method}, {"params", params}});
    }

    void send(const Json& message)
    {
        if (!message.is_null())
            writeLspMessage(m_out, message);
    }

    std::ostream& m_out;
    ServedLog m_log;
    // Once it runs, only the watching thread uses it.
    std::optional<RecordingWatch> m_watch;
    std::thread m_watcher;

    // For the output, and all that follows.
    std::mutex m_mutex;
    std::condition_variable m_ending;
    WatchedRecording m_recording;
    std::map<std::string, OpenDocument> m_documents;
    int m_requests = 0;
    bool m_canRefreshHints = false;
    bool m_isShutDown = false;
    bool m_isEnding = false;
};

} // namespace

bool serveLsp(std::istream& in, std::ostream& out, const ServedLog& log)
{
    // Otherwise reading would flush the output, while the other thread writes.
    in.tie(nullptr);
    return LspServer(out, log).serve(in);
}

} // namespace jitlens
