#include "parsers/assembly/machine_code_reader.h"

#include "model/base/input_error.h"
#include "parsers/assembly/code_text.h"
#include "parsers/assembly/comment_placement.h"
#include "parsers/assembly/hex_sweep.h"
#include "parsers/log/code_header.h"

#include <fmt/format.h>

#include <QRegularExpression>

namespace jitlens {
namespace {

bool isCodeOf(const Compilation& compilation, std::string_view text)
{
    constexpr std::size_t headerBytes = 4 << 10;
    const auto header = readCodeHeader(text.substr(0, text.find('\n')));
    if (!header || !header->isOf(compilation))
        return false;
    // A rerun repeats the ids, but seldom the addresses.
    const auto heap = text.substr(0, headerBytes).find("total in heap");
    return heap == std::string_view::npos || compilation.address == 0
           || text.substr(heap, 40).find(fmt::format("{:x},", compilation.address)) != std::string_view::npos;
}

// A text has no header. But the names of registers tell, and so does the instruction that makes or ends a frame.
Architecture architectureOfText(std::string_view text)
{
    static const QRegularExpression aarch64(QStringLiteral(R"(c_rarg| x29, x30|c003 5fd6)"));
    static const QRegularExpression x86_64(QStringLiteral(R"(%rsp|\brsi\b|48[ |]*8[13][ |]*(ec|c4))"));
    const auto lines = QString::fromLatin1(QByteArrayView(text));
    if (lines.contains(aarch64))
        return Architecture::AArch64;
    if (lines.contains(x86_64))
        return Architecture::X86_64;
    return lines.contains("%esp") ? Architecture::X86 : Architecture::Other;
}

} // namespace

MachineCodeReader::MachineCodeReader(std::shared_ptr<const InputFile> log, LogFormat format)
    : m_log(std::move(log))
    , m_isXml(format.text != LogText::HotSpot)
{
}

MachineCode MachineCodeReader::read(const Compilation& compilation, Architecture architecture, Syntax syntax) const
try {
    if (!holds(compilation))
        return {};
    const auto [text, isWhole] = readCodeText(*m_log, compilation.printedAt, compilation.thread, m_isXml);
    if (!isCodeOf(compilation, text))
        return {.problem = "The file has changed since it was opened. Reload it to read this code."};
    if (!m_isXml)
        architecture = architectureOfText(text);
    PrintedCode printed = parsePrintedCode(text, architecture);
    MachineCode& code = printed.code;
    if (!isWhole && code.notices.empty())
        code.notices.push_back({Notice::Kind::Doubt, "The log ends within this code, so the rest of it is missing."});
    printed.isCut = !code.notices.empty();
    if (!printed.hexBytes.empty()) {
        if (architecture == Architecture::Other) {
            return {.problem = "This code is hex, and the log's header does not name x86 or AArch64, which JITLens "
                               "decodes. Install hsdis in the JVM, which then prints instructions."};
        }
        code.instructions = decodeHex(printed, syntax);
    }
    placeComments(code, printed.comments);
    if (code.instructions.empty() && !code.notices.empty())
        code.problem = code.notices.front().text;
    return std::move(code);
} catch (const InputError& error) {
    return {.problem = error.what()};
}

} // namespace jitlens
