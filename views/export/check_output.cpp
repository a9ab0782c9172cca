#include "views/export/check_output.h"

#include "model/text/wording.h"
#include "views/export/terminal_text.h"

#include <QXmlStreamWriter>

#include <algorithm>

namespace jitlens {
namespace {

std::string failureLines(const CheckResult& result, std::string_view indent)
{
    constexpr std::size_t mostLines = 20;
    std::string text;
    for (std::size_t i = 0; i < std::min(result.failures.size(), mostLines); ++i)
        text += fmt::format("{}{}\n", indent, printable(result.failures[i].text));
    if (result.failures.size() > mostLines)
        text += fmt::format("{}and {} more\n", indent, grouped(std::ssize(result.failures) - std::int64_t{mostLines}));
    return text;
}

} // namespace

void writeCheckText(std::ostream& out, const std::vector<CheckResult>& results, bool useColor)
{
    for (const CheckResult& result : results) {
        if (result.hasPassed())
            out << painted("pass", Ansi::Green, useColor) << "  " << printable(result.rule + ": " + result.evidence)
                << '\n';
        else
            out << painted("FAIL", Ansi::Red, useColor) << "  " << printable(result.rule) << '\n'
                << failureLines(result, "      ");
    }
}

void writeCheckJunit(std::ostream& out, const std::vector<CheckResult>& results, const std::string& logName,
                     const std::string& pattern)
{
    const auto text = [](std::string_view raw) { return QString::fromStdString(printable(raw)); };
    QByteArray bytes;
    QXmlStreamWriter xml(&bytes);
    xml.setAutoFormatting(true);
    xml.writeStartDocument();
    xml.writeStartElement("testsuite");
    xml.writeAttribute("name", text("jitlens check " + logName));
    xml.writeAttribute("tests", QString::number(results.size()));
    xml.writeAttribute("failures",
                       QString::number(std::ssize(results) - std::ranges::count_if(results, &CheckResult::hasPassed)));
    xml.writeAttribute("errors", "0");
    for (const CheckResult& result : results) {
        xml.writeStartElement("testcase");
        xml.writeAttribute("classname", text(pattern));
        xml.writeAttribute("name", text(result.rule));
        if (result.hasPassed()) {
            xml.writeTextElement("system-out", text(result.evidence));
        } else {
            xml.writeStartElement("failure");
            xml.writeAttribute("message", text(result.failures.front().text));
            xml.writeCharacters(QString::fromStdString(failureLines(result, {})));
            xml.writeEndElement();
        }
        xml.writeEndElement();
    }
    xml.writeEndDocument();
    out << bytes.toStdString();
}

} // namespace jitlens
