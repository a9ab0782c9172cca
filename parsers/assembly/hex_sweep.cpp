#include "parsers/assembly/hex_sweep.h"

#include "model/assembly/instruction_text.h"
#include "parsers/assembly/instruction_decoder.h"

#include <fmt/format.h>

#include <deque>

namespace jitlens {
namespace {

constexpr std::size_t LongestInstruction = 15;
constexpr std::string_view Padding = "padding";

class Sweep
{
public:
    Sweep(const PrintedCode& printed, Syntax syntax)
        : m_bytes(printed.hexBytes)
        , m_base(printed.hexAddress)
        , m_isArm(printed.code.architecture == Architecture::AArch64)
        , m_isCut(printed.isCut)
        , m_decoder(printed.code.architecture, syntax)
        , m_marks(m_bytes.size())
    {
        for (const CodeComment& comment : printed.comments) {
            if (const auto offset = comment.address - m_base; offset < m_bytes.size())
                m_marks[offset].hasEndInGroup = comment.position != PositionId::None;
        }
        for (const auto entry : printed.entries)
            noteStart(entry - m_base);
    }

    std::vector<MachineInstruction> run() &&
    {
        followStarts();
        // What no jump leads to: exception handlers, a switch's cases, stubs, data.
        for (std::size_t offset = 0; offset < m_bytes.size(); ++offset) {
            if (m_marks[offset].owner)
                continue;
            if (looksLikeCode(offset)) {
                noteStart(offset);
                followStarts();
            }
            if (!m_marks[offset].owner)
                addStrayBytes(offset);
        }
        std::vector<MachineInstruction> inOrder;
        inOrder.reserve(m_found.size());
        for (std::size_t offset = 0; offset < m_bytes.size(); offset += inOrder.back().size)
            inOrder.push_back(std::move(*m_marks[offset].owner));
        return inOrder;
    }

private:
    struct Mark
    {
        MachineInstruction* owner = nullptr;
        bool isStart = false;
        bool hasEndInGroup = false;
    };

    void noteStart(std::uint64_t offset)
    {
        if (offset < m_bytes.size() && !m_marks[offset].owner && (!m_isArm || offset % 4 == 0)) {
            m_marks[offset].isStart = true;
            m_pending.push_back(offset);
        }
    }

    // The bytes up to the next that is taken or known to start an instruction.
    std::string_view roomAt(std::size_t offset, std::size_t most = LongestInstruction) const
    {
        auto end = offset;
        while (end < std::min(m_bytes.size(), offset + most) && !m_marks[end].owner
               && (end == offset || !m_marks[end].isStart))
            ++end;
        return m_bytes.substr(std::min(offset, m_bytes.size()), end - offset);
    }

    std::optional<MachineInstruction> decode(std::size_t offset)
    {
        const auto room = roomAt(offset);
        // Zeros would decode, but no compiler means them to.
        if (room.empty() || room.starts_with(std::string_view("\0\0\0\0", m_isArm ? 4 : 2)))
            return std::nullopt;
        return m_decoder.decode(room, m_base + offset);
    }

    void followStarts()
    {
        while (!m_pending.empty()) {
            auto offset = m_pending.back();
            m_pending.pop_back();
            while (auto decoded = decode(offset)) {
                const MachineInstruction& instruction = take(std::move(*decoded));
                offset += instruction.size;
                if (m_isArm)
                    takeConstants(instruction, offset);
                else if (instruction.flow == Flow::Jump)
                    takePatchSite(instruction, offset);
                if (instruction.target != 0)
                    noteStart(instruction.target - m_base);
                if (instruction.flow > Flow::Branch)
                    break;
            }
        }
    }

    // Whether the instructions from here decode, and end where the JVM's comments say that some do.
    bool looksLikeCode(std::size_t offset)
    {
        constexpr int mostTried = 8;
        for (int tried = 0; tried < (m_isArm ? 1 : mostTried) && !roomAt(offset).empty(); ++tried) {
            const auto instruction = decode(offset);
            if (!instruction)
                return false;
            const auto end = offset + instruction->size;
            for (; offset < end; ++offset) {
                if (m_marks[offset].hasEndInGroup && offset + HexGroupBytes < end)
                    return false;
            }
            if (instruction->flow > Flow::Branch)
                break;
        }
        return true;
    }

    // C1 writes a jump over the start of an instruction whose operand is not known yet. The stub that it leads to
    // follows a record, dressed as a mov, whose last byte is that instruction's length.
    void takePatchSite(const MachineInstruction& jump, std::size_t next)
    {
        constexpr std::size_t recordBytes = 5;
        const auto stub = jump.target - m_base;
        if (jump.size != 5 || stub >= m_bytes.size() || stub < next + recordBytes || m_bytes[stub] != '\xe8'
            || !m_bytes.substr(stub - recordBytes).starts_with(std::string_view("\xb8\0", 2)))
            return;
        const std::size_t length = static_cast<unsigned char>(m_bytes[stub - 1]);
        if (length < jump.size)
            return;
        takeData(stub - recordBytes, recordBytes, "a record that tells the JVM what to patch");
        const auto tail = m_bytes.substr(next, length - jump.size);
        if (tail.find_first_not_of('\x90') == std::string_view::npos)
            return noteStart(next);
        takeData(next, tail.size(), "the rest of an instruction that the JVM patches in");
        noteStart(next + tail.size());
    }

    void takeConstants(const MachineInstruction& instruction, std::size_t next)
    {
        const auto takeWords = [&](std::uint64_t offset, int words, std::string_view what) {
            for (; words > 0 && offset % 4 == 0; --words, offset += 4)
                takeData(offset, 4, what);
        };
        if (instruction.mnemonic == "dcps1") {
            takeWords(next, 2, "the address of an error message");
        } else if (const auto literal =
                       instruction.mnemonic == "ldr" && instruction.operands.find('[') == std::string::npos
                           ? toAddress(lastOperand(instruction))
                           : std::nullopt) {
            takeWords(*literal - m_base, instruction.operands.starts_with('x') ? 2 : 1,
                      "a constant that the code loads");
        }
    }

    void addStrayBytes(std::size_t offset)
    {
        constexpr std::size_t mostInRow = 8;
        if (m_isCut && !m_isArm && offset + roomAt(offset).size() == m_bytes.size())
            return takeData(offset, m_bytes.size() - offset, "cut off with the log");
        const auto room = roomAt(offset, m_isArm ? 4 : 1);
        const auto why = m_isArm && room.find_first_not_of('\0') == std::string_view::npos ? Padding : WhyUndecodable;
        MachineInstruction* before = offset > 0 ? m_marks[offset - 1].owner : nullptr;
        if (!m_isArm && before && before->whyData == why && before->size < mostInRow && !m_marks[offset].isStart) {
            ++before->size;
            spell(*before);
            m_marks[offset].owner = before;
        } else {
            takeData(offset, room.size(), why);
        }
    }

    void takeData(std::size_t offset, std::size_t size, std::string_view why)
    {
        if (size > 0 && roomAt(offset, size).size() == size)
            spell(take({.address = m_base + offset, .size = static_cast<std::uint32_t>(size), .whyData = why}));
    }

    void spell(MachineInstruction& data) const
    {
        data.bytes = m_bytes.substr(data.address - m_base, data.size);
        data.mnemonic = ".byte";
        data.operands.clear();
        for (const unsigned char byte : data.bytes)
            data.operands += fmt::format("{}{:#04x}", data.operands.empty() ? "" : ", ", byte);
    }

    MachineInstruction& take(MachineInstruction instruction)
    {
        MachineInstruction& taken = m_found.emplace_back(std::move(instruction));
        for (std::size_t i = 0; i < taken.size; ++i)
            m_marks[taken.address - m_base + i].owner = &taken;
        return taken;
    }

    std::string_view m_bytes;
    std::uint64_t m_base;
    bool m_isArm;
    bool m_isCut;
    InstructionDecoder m_decoder;
    std::vector<Mark> m_marks; // for each byte
    std::vector<std::size_t> m_pending;
    std::deque<MachineInstruction> m_found;
};

} // namespace

std::vector<MachineInstruction> decodeHex(const PrintedCode& printed, Syntax syntax)
{
    return Sweep(printed, syntax).run();
}

} // namespace jitlens
