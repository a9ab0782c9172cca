#include "tests/support/conversation.h"

#include "tests/support/registry.h"

namespace jitlens::test {

Conversation::Conversation(const Workspace& folder, const QString& program, const QStringList& arguments,
                           Framing framing)
    : m_framing(framing)
{
    m_process.setWorkingDirectory(folder.path());
    m_process.start(program, arguments);
}

Conversation::~Conversation()
{
    finish();
}

void Conversation::sendText(const QByteArray& message)
{
    if (m_framing == Framing::Headers)
        sendRaw("Content-Length: " + QByteArray::number(message.size()) + "\r\n\r\n" + message);
    else
        sendRaw(message + (m_framing == Framing::Lines ? '\n' : '\0'));
}

void Conversation::notify(const char* method, const Json& params)
{
    sendText(QByteArray::fromStdString(Json{{"jsonrpc", "2.0"}, {"method", method}, {"params", params}}.dump()));
}

Json Conversation::ask(const char* method, const Json& params, Json envelope)
{
    envelope.update({{"id", ++m_lastId}, {"method", method}, {"params", params}});
    sendText(QByteArray::fromStdString(envelope.dump()));
    for (;;) {
        Json message = next();
        if (!message.contains("method") && message.value("id", Json()) == m_lastId)
            return message;
        unasked.push_back(std::move(message));
    }
}

Json Conversation::next()
{
    const bool hasHeaders = m_framing == Framing::Headers;
    const QByteArray separator = hasHeaders ? "\r\n\r\n" : QByteArray(1, m_framing == Framing::Lines ? '\n' : '\0');
    const auto awaitBytes = [this] {
        if (!m_process.waitForReadyRead(Patience))
            throw std::runtime_error("No message came. " + m_process.readAllStandardError().toStdString());
        m_received += m_process.readAllStandardOutput();
    };
    while (!m_received.contains(separator))
        awaitBytes();
    QByteArray text = m_received.left(m_received.indexOf(separator));
    m_received.remove(0, text.size() + separator.size());
    if (hasHeaders) {
        const int length = text.replace("Content-Length: ", "").toInt();
        while (m_received.size() < length)
            awaitBytes();
        text = m_received.left(length);
        m_received.remove(0, length);
    }
    return Json::parse(text.toStdString());
}

Json Conversation::await(const char* method)
{
    for (std::size_t i = 0;; ++i) {
        if (i == unasked.size())
            unasked.push_back(next());
        if (unasked[i].value("method", "") == method) {
            Json found = unasked[i];
            unasked.erase(unasked.begin() + static_cast<std::ptrdiff_t>(i));
            return found;
        }
    }
}

int Conversation::finish()
{
    m_process.closeWriteChannel();
    m_process.waitForFinished(Patience);
    return m_process.exitStatus() == QProcess::NormalExit ? m_process.exitCode() : -1;
}

} // namespace jitlens::test
