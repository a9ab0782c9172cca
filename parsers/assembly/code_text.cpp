#include "parsers/assembly/code_text.h"

#include "model/base/npos.h"
#include "model/text/wording.h"
#include "parsers/input_limits.h"
#include "parsers/log/record_xml.h"

#include <algorithm>
#include <utility>

namespace jitlens {
namespace {

// The JVM ends a line before it lets another thread write, whether the line was done or not.
bool startsLine(std::string_view line)
{
    const auto text = trimmed(line);
    if (text.starts_with("0x"))
        return text.substr(std::min(text.find_first_not_of("0123456789abcdefx"), text.size())).starts_with(':');
    if (text.starts_with('['))
        return text.size() > 1 && (std::isupper(static_cast<unsigned char>(text[1])) || text[1] == '/');
    return (line.starts_with(' ') && (text.starts_with(';') || text.starts_with("# "))) || text.starts_with("Decoding ")
           || text.starts_with("Compiled method");
}

class Collector
{
public:
    Collector(std::uint64_t thread, bool isXml)
        : m_thread(thread)
        , m_isXml(isXml)
    {
    }

    // False at the end of the code.
    bool add(std::string_view line)
    {
        const auto tag = m_isXml ? line.find('<') : npos;
        if (tag != 0 && m_isOwn && !addOwn(line.substr(0, tag)))
            return false;
        if (tag == npos)
            return true;
        line.remove_prefix(tag);
        if (line.starts_with("<writer ")) {
            m_isOwn = m_xml.parse(line).attribute("thread").as_ullong() == m_thread;
            m_wasInterrupted = true;
        }
        return !line.starts_with("<tty_done") && !line.starts_with("</tty")
               && !(m_isOwn && (line.starts_with("<nmethod ") || line.starts_with("</print_nmethod")));
    }

    std::string text() { return m_isXml ? m_xml.unescaped(m_escaped) : m_escaped; }

private:
    bool addOwn(std::string_view line)
    {
        const bool isHeader = line.starts_with("Compiled method (") || line.starts_with("Decoding ");
        if (isHeader && m_hasCode)
            return false;
        m_hasCode = m_hasCode || line.starts_with("  0x");
        if (line.ends_with('\r'))
            line.remove_suffix(1);
        if (std::exchange(m_wasInterrupted, false) && !startsLine(line) && !m_escaped.empty())
            m_escaped.pop_back();
        m_escaped.append(line).push_back('\n');
        return !line.starts_with("[/MachCode]") && !line.starts_with("[/Disassembly]");
    }

    std::uint64_t m_thread;
    bool m_isXml;
    RecordXml m_xml;
    std::string m_escaped;
    bool m_isOwn = true;
    bool m_wasInterrupted = false;
    bool m_hasCode = false;
};

} // namespace

CodeText readCodeText(const InputFile& log, std::uint64_t offset, std::uint64_t thread, bool isXml)
{
    constexpr std::size_t blockBytes = 128 << 10;
    Collector collector(thread, isXml);
    for (const auto limit = offset + Limits::RecordBytes; offset < limit;) {
        const auto block = log.read(offset, blockBytes);
        std::size_t start = 0;
        for (std::size_t end = 0; (end = block.find('\n', start)) != npos; start = end + 1) {
            if (!collector.add(std::string_view(block).substr(start, end - start)))
                return {collector.text(), true};
        }
        if (start == 0)
            break;
        offset += start;
    }
    return {collector.text(), false};
}

} // namespace jitlens
