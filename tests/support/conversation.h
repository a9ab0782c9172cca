#pragma once

#include "tests/support/workspace.h"
#include "views/export/json_output.h"

#include <QProcess>

namespace jitlens::test {

// A program that reads and writes messages of JSON. Silence and garbage throw.
class Conversation
{
public:
    enum class Framing : std::uint8_t { Lines, Headers, Nul };

    Conversation(const Workspace& folder, const QString& program, const QStringList& arguments, Framing framing);
    ~Conversation();
    Q_DISABLE_COPY_MOVE(Conversation)

    void sendRaw(const QByteArray& bytes) { m_process.write(bytes); }
    void sendText(const QByteArray& message);
    void notify(const char* method, const Json& params = Json::object());
    // Gives the whole answer. What comes before it goes to the unasked ones.
    Json ask(const char* method, const Json& params = Json::object(), Json envelope = {{"jsonrpc", "2.0"}});
    Json next();
    // The first of that method, among the unasked ones or those to come.
    Json await(const char* method);
    // Closes its input, and gives its exit status.
    int finish();

    std::vector<Json> unasked;

private:
    QProcess m_process;
    Framing m_framing;
    QByteArray m_received;
    int m_lastId = 0;
};

} // namespace jitlens::test
