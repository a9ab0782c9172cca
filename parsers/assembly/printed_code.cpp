#include "parsers/assembly/printed_code.h"

#include "model/assembly/instruction_text.h"
#include "model/base/hash_mix.h"
#include "model/base/npos.h"
#include "model/text/wording.h"
#include "parsers/java_text.h"

#include <fmt/format.h>
#include <tsl/robin_map.h>

#include <algorithm>
#include <charconv>
#include <utility>

namespace jitlens {
namespace {

int leadingInteger(std::string_view text)
{
    int value = Unknown;
    std::from_chars(text.data(), text.data() + text.size(), value);
    return value;
}

// "a.B::name@12 (line 7)"
CodePosition toPosition(std::string_view text, PositionId caller)
{
    const auto at = std::min(text.rfind('@'), text.size());
    const auto colons = std::min(text.rfind("::", at), at);
    const auto line = text.find("(line ", at);
    return {.caller = caller,
            .holder = fromLoggedName(text.substr(0, colons)),
            .name = colons + 2 <= at ? fromLoggedName(text.substr(colons + 2, at - colons - 2)) : "",
            .bci = leadingInteger(text.substr(std::min(at + 1, text.size()))),
            .line = line == npos ? Unknown : leadingInteger(text.substr(line + 6))};
}

class Parser
{
public:
    explicit Parser(Architecture architecture) { m_code.architecture = architecture; }

    // False where the text stops making sense.
    bool readLine(std::string_view line)
    {
        if (line.starts_with(';')) {
            readComment(line.substr(1));
        } else if (line.starts_with("0x")) {
            const auto colon = line.find(':');
            const auto address = colon == npos ? std::nullopt : toAddress(line.substr(0, colon));
            if (address && !m_isInConstants)
                return m_isHex ? readHex(*address, trimmed(line.substr(colon + 1)))
                               : readInstruction(*address, trimmed(line.substr(colon + 1)));
        } else if (line.starts_with('[') && line.ends_with(']')) {
            readLabel(line.substr(1, line.size() - 2));
        } else if (line.starts_with("# ")) {
            // The first only repeats the method's name.
            if (m_nextSection && !line.starts_with("# {method}"))
                m_nextSection->notes.push_back(fromLoggedName(trimmed(line.substr(2))));
        } else if (const auto range = line.find("[0x"); range != npos && line.starts_with("stub code")) {
            const auto start = line.substr(range + 1, line.find(',', range) - range - 1);
            m_code.stubsAddress = toAddress(start).value_or(UINT64_MAX);
        }
        return true;
    }

    PrintedCode finish() &&
    {
        finishComment();
        if (m_code.stubsAddress != UINT64_MAX)
            m_printed.entries.push_back(m_code.stubsAddress);
        return std::move(m_printed);
    }

private:
    void readLabel(std::string_view name)
    {
        m_isHex = m_isHex || name == "MachCode";
        m_isInConstants = name == "Constant Pool";
        const bool isStub = name == "Stub Code" || name.find("Handler") != npos;
        if (!isStub && name.find("Entry Point") == npos && name != "Instructions begin")
            return;
        m_startsStubs |= isStub;
        // Of several labels at one address, this one says the least.
        if (!m_nextSection)
            m_nextSection = CodeSection{.name = fromLoggedName(name)};
        else if (name != "Stub Code")
            m_nextSection->name = fromLoggedName(name);
    }

    void arriveAt(std::uint64_t address)
    {
        finishComment();
        m_comment.address = address;
        if (std::exchange(m_startsStubs, false))
            m_code.stubsAddress = std::min(m_code.stubsAddress, address);
        if (auto section = std::exchange(m_nextSection, std::nullopt)) {
            section->address = address;
            m_code.sections.push_back(std::move(*section));
            m_printed.entries.push_back(address);
        }
    }

    bool readHex(std::uint64_t address, std::string_view rest)
    {
        std::string& bytes = m_printed.hexBytes;
        if (bytes.empty())
            m_printed.hexAddress = address;
        if (address != m_printed.hexAddress + bytes.size())
            return stop(m_printed.hexAddress + bytes.size(), "the next bytes are missing from the log");
        arriveAt(address);
        if (rest.starts_with(';')) {
            readComment(rest.substr(1));
            return true;
        }
        for (std::size_t at = 0; (at = rest.find_first_not_of(" |", at)) != npos; at += 2) {
            const auto digits = rest.substr(at, 2);
            unsigned char byte = 0;
            if (std::from_chars(digits.data(), digits.data() + digits.size(), byte, 16).ptr - digits.data() != 2)
                return stop(m_printed.hexAddress + bytes.size(), "other text stands among its bytes");
            bytes.push_back(static_cast<char>(byte));
        }
        return true;
    }

    bool readInstruction(std::uint64_t address, std::string_view rest)
    {
        constexpr std::uint64_t longestGap = 1 << 10;
        auto& all = m_code.instructions;
        if (!all.empty()) {
            // Further off, it is another piece of code.
            if (address <= all.back().address || address - all.back().address > longestGap)
                return false;
            all.back().size = static_cast<std::uint32_t>(address - all.back().address);
        }
        if (rest.starts_with("Fatal error"))
            return stop(address, "hsdis gave up there");
        arriveAt(address);
        m_code.isFromHsdis = true;
        const auto comment = rest.find(';');
        auto text = rest.substr(0, comment);
        // binutils adds what it works out itself.
        if (const auto own = std::min(text.find(" # "), text.find("//")); own != npos) {
            m_comment.others.push_back(fromLoggedName(trimmed(text.substr(own + 2))));
            text = text.substr(0, own);
        }
        MachineInstruction& instruction = all.emplace_back();
        instruction.address = address;
        setText(instruction, fromLoggedName(text), m_code.architecture);
        if (text.find("(bad)") != npos || text.starts_with(".byte") || text.starts_with(".inst"))
            instruction.whyData = "data, which hsdis could not decode";
        if (comment != npos)
            readComment(rest.substr(comment + 1));
        return true;
    }

    bool stop(std::uint64_t address, std::string_view cause)
    {
        m_code.notices.push_back(
            {Notice::Kind::Doubt, fmt::format("The code ends early, at {:#x}: {}.", address, cause)});
        return false;
    }

    void readComment(std::string_view text)
    {
        constexpr std::string_view reexecute = "(reexecute) ";
        constexpr std::string_view dispatch = "implicit exception: dispatches to ";
        text = trimmed(text);
        if (text.starts_with("- ")) {
            text.remove_prefix(2);
            m_frames.push_back(text.substr(text.starts_with(reexecute) ? reexecute.size() : 0));
        } else if (text.starts_with('*')) {
            m_bytecode = text.substr(1, text.find(" {") - 1);
        } else if (text.starts_with('{') && text.ends_with('}')) {
            m_comment.relocation = fromLoggedName(text.substr(1, text.size() - 2));
        } else if (text.starts_with("OopMap") || text.starts_with("ImmutableOopMap")) {
            m_comment.oopMap = fromLoggedName(text);
        } else if (!text.empty()) {
            if (const auto handler =
                    text.starts_with(dispatch) ? toAddress(text.substr(dispatch.size())) : std::nullopt)
                m_printed.entries.push_back(*handler);
            m_comment.others.push_back(fromLoggedName(text));
        }
    }

    void finishComment()
    {
        std::ranges::reverse(m_frames);
        for (const std::string_view frame : m_frames) {
            const auto [known, isNew] =
                m_positionIds.try_emplace({m_comment.position, frame}, toId<PositionId>(m_code.positions.size()));
            if (isNew)
                m_code.positions.push_back(toPosition(frame, m_comment.position));
            m_comment.position = known->second;
        }
        if (!m_frames.empty())
            m_code.positions[toIndex(m_comment.position)].bytecode = fromLoggedName(m_bytecode);
        if (!m_frames.empty() || !m_comment.oopMap.empty() || !m_comment.relocation.empty()
            || !m_comment.others.empty())
            m_printed.comments.push_back(std::move(m_comment));
        m_comment = {};
        m_frames.clear();
        m_bytecode = {};
    }

    using PositionKey = std::pair<PositionId, std::string_view>;
    struct PositionHash
    {
        std::size_t operator()(const PositionKey& key) const
        {
            return hashOf(key.first, std::hash<std::string_view>()(key.second));
        }
    };

    PrintedCode m_printed;
    MachineCode& m_code = m_printed.code;
    bool m_isHex = false;
    bool m_isInConstants = false;
    bool m_startsStubs = false;
    std::optional<CodeSection> m_nextSection;
    CodeComment m_comment;
    std::vector<std::string_view> m_frames; // the comment's, innermost first
    std::string_view m_bytecode;
    tsl::robin_map<PositionKey, PositionId, PositionHash> m_positionIds;
};

} // namespace

PrintedCode parsePrintedCode(std::string_view text, Architecture architecture)
{
    Parser parser(architecture);
    for (std::size_t start = 0, end = 0; (end = text.find('\n', start)) != npos; start = end + 1) {
        if (!parser.readLine(trimmed(text.substr(start, end - start))))
            break;
    }
    return std::move(parser).finish();
}

} // namespace jitlens
