#include "parsers/assembly/agent_code_reader.h"

#include "model/assembly/instruction_text.h"
#include "model/base/input_error.h"
#include "parsers/assembly/agent_positions.h"
#include "parsers/assembly/call_targets.h"
#include "parsers/assembly/hex_sweep.h"

#include <fmt/format.h>

namespace jitlens {
namespace {

// Offsets into the agent's bytes.
struct CodeLayout
{
    std::uint64_t firstInstruction = 0;
    std::optional<std::uint64_t> verifiedEntry;
    std::optional<std::uint64_t> stubs;
};

CodeLayout layoutOf(const AgentCode& nmethod, const Compilation& compilation)
{
    const auto ifInside = [&](std::int64_t offset, std::uint64_t from) -> std::optional<std::uint64_t> {
        if (offset < 0 || offset > nmethod.size || static_cast<std::uint64_t>(offset) < from)
            return std::nullopt;
        return offset;
    };
    const auto logged = static_cast<std::int64_t>(compilation.address + compilation.instsOffset - nmethod.address);
    const auto first = ifInside(nmethod.firstInstruction, 0).value_or(ifInside(logged, 0).value_or(0));
    CodeLayout layout{first, ifInside(nmethod.verifiedEntry, first), ifInside(nmethod.stubs, first + 1)};
    if (nmethod.stubs == Unknown && compilation.nativeBytes > 0)
        layout.stubs = ifInside(static_cast<std::int64_t>(first) + compilation.nativeBytes, first);
    return layout;
}

// Up to JDK 24, the JVM retires x86 code by writing a jump over its entry. That can leave two bytes of the instruction
// that stood there, which must not be read as the start of another.
void noteRetiredEntry(PrintedCode& hex, std::uint64_t entry)
{
    constexpr std::size_t jumpBytes = 5;
    constexpr std::size_t replacedBytes = 7;
    const auto bytes = std::string_view(hex.hexBytes).substr(entry - hex.hexAddress, replacedBytes);
    if (hex.code.architecture == Architecture::AArch64 || bytes.size() < replacedBytes || bytes.front() != '\xe9')
        return;
    const bool leavesTail = bytes.back() == '\xff' || bytes.ends_with(std::string_view("\0\0", 2));
    hex.entries.push_back(entry + (leavesTail ? replacedBytes : jumpBytes));
    hex.code.notices.push_back({Notice::Kind::Info, "The JVM had retired this code when the agent copied it, and "
                                                    "written a jump over its first instruction."});
}

// C1 pads before its entry.
void addEntrySection(MachineCode& code)
{
    const auto entry = std::ranges::find_if_not(code.instructions, isPadding);
    const bool isBeforeOthers = entry != code.instructions.end() && !code.sections.empty()
                                && entry->address < std::min(code.sections.front().address, code.stubsAddress);
    if (isBeforeOthers)
        code.sections.insert(code.sections.begin(), {"Entry Point", entry->address});
}

} // namespace

AgentCodeReader::AgentCodeReader(std::shared_ptr<const JitLog> log, std::shared_ptr<const AgentLink> agent,
                                 std::shared_ptr<const MachineCodeSource> printed)
    : m_log(std::move(log))
    , m_agent(std::move(agent))
    , m_printed(std::move(printed))
{
}

const CodeMap& AgentCodeReader::map() const
{
    std::call_once(m_mapping, [this] { m_map.emplace(*m_agent->file()); });
    return *m_map;
}

// Without a compile id: it came after this nmethod was installed, and before the method's next at the same address.
bool AgentCodeReader::fitsInTime(const AgentCode& code, const Compilation& compilation) const
{
    // The log's start and its stamps are both rounded.
    constexpr Millis rounding = 2;
    const Millis time = static_cast<Millis>(code.time / 1000) - m_log->vm().startTime + rounding;
    const auto isNext = [&](CompilationId id) {
        const Compilation& other = m_log->compilation(id);
        return &other != &compilation && other.address == compilation.address
               && other.installed >= compilation.installed && other.installed <= time;
    };
    return compilation.installed != NoTime && time >= compilation.installed
           && std::ranges::none_of(m_log->compilationsOf(compilation.method), isNext);
}

const AgentCode* AgentCodeReader::find(const Compilation& compilation) const
{
    const AgentFile* file = compilation.hasNmethod && compilation.run == 0 ? m_agent->file() : nullptr;
    if (!file)
        return nullptr;
    if (m_log->format().isOnlyCode) {
        const auto index = toIndex(m_log->idOf(compilation));
        const bool isThere = index < file->code.size() && file->code[index].address == compilation.address;
        return isThere ? &file->code[index] : nullptr;
    }
    const MethodName logged = m_log->name(compilation.method);
    // Some JDKs report the constants with the code, and others start at the instructions.
    for (const auto offset : {compilation.constsOffset, compilation.instsOffset}) {
        for (const AgentCode* code : map().startingAt(compilation.address + offset)) {
            const auto name = file->nameOf(code->method);
            const bool isOfMethod = name && name->name == logged.name && name->descriptor == logged.descriptor
                                    && mayBeSameClass(name->holder, logged.holder);
            const bool fits = code->compileId == Unknown
                                  ? isOfMethod && fitsInTime(*code, compilation)
                                  : code->compileId == compilation.compileId && (isOfMethod || !name);
            if (fits)
                return code;
        }
    }
    return nullptr;
}

bool AgentCodeReader::holds(const Compilation& compilation) const
{
    return compilation.isPrinted() || find(compilation);
}

std::string AgentCodeReader::whyMissing() const
{
    const AgentFile* file = m_agent->file();
    if (!file)
        return m_agent->whyMissing();
    return file->hasEnd ? "The agent did not get this code: the JVM reports code a little late, and had freed it or "
                          "was exiting by then."
                        : "The agent's file ends before this code: its JVM still runs or was killed, or the disk was "
                          "full.";
}

MachineCode AgentCodeReader::read(const Compilation& compilation, Architecture architecture, Syntax syntax) const
try {
    MachineCode printed = m_printed->read(compilation, architecture, syntax);
    // Its only notices are of a missing end.
    const bool isWhole = !printed.instructions.empty() && printed.notices.empty();
    const AgentCode* nmethod = isWhole ? nullptr : find(compilation);
    if (!nmethod)
        return printed;
    return decode(*nmethod, compilation, syntax);
} catch (const InputError& error) {
    return {.problem = error.what()};
}

MachineCode AgentCodeReader::decode(const AgentCode& nmethod, const Compilation& compilation, Syntax syntax) const
{
    const AgentFile& file = *m_agent->file();
    const AgentStart start = file.start.value_or(AgentStart());
    const AgentCodeBody body = file.bodyOf(nmethod);
    if (body.bytes.size() != nmethod.size)
        throw InputError(file.path + " has changed since it was opened. Reload the log.");
    const CodeLayout layout = layoutOf(nmethod, compilation);
    PrintedCode hex{.code = {.architecture = architectureNamed(start.cpu), .isFromAgent = true},
                    .hexAddress = nmethod.address + layout.firstInstruction,
                    .hexBytes = body.bytes.substr(layout.firstInstruction),
                    .entries = {nmethod.address + layout.firstInstruction}};
    MachineCode& code = hex.code;
    if (code.architecture == Architecture::Other) {
        throw InputError(fmt::format("The agent ran on the CPU \"{}\", and JITLens decodes only x86 and AArch64. With "
                                     "hsdis, the JVM can print instructions into a log.",
                                     start.cpu));
    }
    if (layout.verifiedEntry) {
        code.sections.push_back({"Verified Entry Point", nmethod.address + *layout.verifiedEntry});
        hex.entries.push_back(code.sections.back().address);
        noteRetiredEntry(hex, code.sections.back().address);
    }
    if (layout.stubs) {
        code.stubsAddress = nmethod.address + *layout.stubs;
        hex.entries.push_back(code.stubsAddress);
    }
    hex.comments = agentPositions(code, file, nmethod, body);
    code.instructions = decodeHex(hex, syntax);
    // An agent that listens for code turns DebugNonSafepoints on, unless that is set.
    code.hasAllPositions = !start.isAttached && m_log->vm().flag("DebugNonSafepoints") != "false";
    addEntrySection(code);
    markPolls(code);
    // JDK 8 and 11 report the instructions without their stubs.
    const auto blobEnd = compilation.address + std::max(compilation.blobBytes, 0);
    nameCallTargets(code, file, map(), nmethod, std::max(blobEnd, nmethod.address + nmethod.size));
    placeExactPositions(code, hex.comments);
    return std::move(code);
}

} // namespace jitlens
