#include "app/servers/lsp_stream.h"

#include "model/text/wording.h"

#include <fmt/ostream.h>

#include <QRegularExpression>

#include <istream>

namespace jitlens {

std::optional<std::string> readLspMessage(std::istream& in)
{
    // After a wrong length, the rest of that message stands before the header.
    static const QRegularExpression lengthHeader(QStringLiteral(R"(content-length: *(\d{1,9})\s*$)"),
                                                 QRegularExpression::CaseInsensitiveOption);
    std::optional<std::size_t> length;
    while (const auto line = readLine(in, MostMessageBytes)) {
        if (const auto match = lengthHeader.match(QString::fromStdString(*line)); match.hasMatch())
            length = match.captured(1).toULongLong();
        if (!length || (!line->empty() && *line != "\r"))
            continue;
        if (*length > MostMessageBytes) {
            in.ignore(static_cast<std::streamsize>(*length));
            throw messageTooLong();
        }
        std::string text(*length, '\0');
        if (in.read(text.data(), std::ssize(text)))
            return text;
    }
    return std::nullopt;
}

void writeLspMessage(std::ostream& out, const Json& message)
{
    const auto text = dump(message);
    fmt::print(out, "Content-Length: {}\r\n\r\n{}", text.size(), text);
    out.flush();
}

} // namespace jitlens
