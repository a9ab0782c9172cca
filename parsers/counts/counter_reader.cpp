// Each method is printed like this, in the log's text:
//
//   ------------------------------------------------------------------------
//   static acme.Main::sign(I)I
//     invocation_counter:   1000
//     backedge_counter:        0
//   0 iload_0
//   1 ifge 6
//     0   bci: 1    BranchData    taken(600) displacement(32)
//                                 not taken(400)

#include "parsers/counts/counter_reader.h"

#include "model/base/npos.h"
#include "model/bytecode/opcodes.h"
#include "model/log/counting.h"
#include "model/text/wording.h"
#include "parsers/counts/printed_bytecode.h"
#include "parsers/java_text.h"
#include "parsers/log/line_reader.h"
#include "parsers/log/record_xml.h"

namespace jitlens {
namespace {

constexpr std::string_view MethodSeparator = "------------------------------------------------------------------------";

// A counter has 32 bits in print, and some JDKs print a sign.
std::optional<std::int64_t> counterAfter(std::string_view label, std::string_view line)
{
    const auto at = line.find(label);
    if (at == npos)
        return std::nullopt;
    line.remove_prefix(at + label.size());
    const auto number = takeNumber(line);
    return number ? std::optional(std::clamp<std::int64_t>(*number, 0, UINT32_MAX)) : std::nullopt;
}

class CounterReader
{
public:
    explicit CounterReader(const VmInfo& vm)
        : m_isTiered(skipsTrivialMethods(vm))
    {
        // The JVM stops a method's two counters once it finds one past half of its limit.
        constexpr double tieredLimit = 1 << 30;
        const double limit = m_isTiered ? tieredLimit : vm.numericFlag("CompileThreshold").value_or(0);
        m_saturation = static_cast<std::int64_t>(limit / 2);
    }

    // False after the last line.
    bool read(std::string_view line)
    {
        // Text has none, so it begins another thread's event.
        line = line.substr(0, line.find('<'));
        if (line.empty())
            return true;
        if (m_endOfConstant != Unknown) {
            readInstruction(trimmed(line));
        } else if (line == MethodSeparator) {
            finishMethod();
            m_expectsName = true;
        } else if (std::exchange(m_expectsName, false)) {
            if (line.starts_with("Total MDO size:"))
                return false;
            startMethod(line);
        } else if (m_method && !readInstruction(trimmed(line))) {
            readCounter(trimmed(line));
        }
        return true;
    }

    std::vector<MethodCounters> methods;

private:
    void startMethod(std::string_view line)
    {
        for (const std::string_view modifier : {"static ", "final ", "synchronized "})
            line.remove_prefix(line.starts_with(modifier) ? modifier.size() : 0);
        auto name = methodNameOfExact(fromLoggedName(m_xml.unescaped(line)));
        if (!name)
            return;
        m_method = MethodCounters{std::move(*name)};
        m_sidesRead = 0;
        m_headCounters = 0;
        m_isDamaged = false;
    }

    void finishMethod()
    {
        if (!m_method)
            return;
        auto& code = m_method->instructions;
        const auto startsInstruction = [&](const SideCounter& side) {
            return std::ranges::binary_search(code, side.target, {}, &CountedInstruction::bci);
        };
        const auto hasItsTargets = [&](const CountedInstruction& each) {
            return std::ranges::all_of(each.sides, startsInstruction);
        };
        if (m_isDamaged || m_headCounters != 2 || code.empty() || fallsThrough(code.back().opcode)
            || m_sidesRead != code.back().sides.size() || !std::ranges::all_of(code, hasItsTargets))
            code.clear();
        // A stopped counter is printed as the limit, and the others may have wrapped around.
        if (m_method->invocations + m_method->backedges >= m_saturation) {
            // Without tiers, a loop's overflow raises the invocations too.
            m_method->invocations =
                std::min(m_method->invocations, m_isTiered || m_method->backedges == 0 ? m_saturation : 1);
            m_method->flaw = Inexact::Saturated;
        }
        code.shrink_to_fit();
        methods.push_back(std::move(*m_method));
        m_method.reset();
    }

    bool readInstruction(std::string_view line)
    {
        auto instruction = printedInstruction(line, m_xml);
        // A string constant is printed as it is, and its lines can look like anything.
        if (!instruction || (m_endOfConstant != Unknown && instruction->bci != m_endOfConstant))
            return false;
        auto& code = m_method->instructions;
        m_isDamaged |= code.empty() ? instruction->bci != 0
                                    : instruction->bci <= code.back().bci || m_sidesRead != code.back().sides.size();
        if (!code.empty() && isBranch(code.back().opcode))
            code.back().sides.back().target = instruction->bci;
        const Operands operands = opcodeInfo(instruction->opcode)->operands;
        const bool loadsConstant = instruction->opcode >= Opcode::Ldc && instruction->opcode <= Opcode::Ldc2W;
        m_endOfConstant = loadsConstant ? instruction->bci + (operands == Operands::NarrowConstant ? 2 : 3) : Unknown;
        // Only the interpreter counts a jsr, and nothing counts its ret.
        if (opcodeInfo(instruction->opcode)->mnemonic.starts_with("jsr"))
            m_method->flaw = Inexact::NoCounters;
        m_sidesRead = 0;
        code.push_back(std::move(*instruction));
        return true;
    }

    void readCounter(std::string_view line)
    {
        if (m_method->instructions.empty())
            return readHead(line);
        CountedInstruction& instruction = m_method->instructions.back();
        if (m_sidesRead < instruction.sides.size()) {
            if (const auto count = counterAfter(isSwitch(instruction.opcode) ? "count(" : "taken(", line))
                instruction.sides[m_sidesRead++].count = *count;
        } else if (instruction.call && (line.starts_with("&apos;") || line.starts_with("{type array "))) {
            const auto count = line.rfind('(');
            if (const auto calls = counterAfter("(", line.substr(std::min(count, line.size()))); calls > 0)
                instruction.call->receivers.push_back(
                    {printedClassName(m_xml.unescaped(line.substr(0, count))), *calls});
        } else if (instruction.call && line.find("bci:") != npos) {
            instruction.call->withoutReceiver = counterAfter(" count(", line).value_or(0);
        }
    }

    void readHead(std::string_view line)
    {
        for (const auto& [label, counter] :
             {std::pair{"invocation_counter:", &m_method->invocations}, {"backedge_counter:", &m_method->backedges}}) {
            if (const auto value = counterAfter(label, line)) {
                *counter = *value;
                ++m_headCounters;
            }
        }
    }

    bool m_isTiered;
    std::int64_t m_saturation = 0;
    RecordXml m_xml;
    std::optional<MethodCounters> m_method;
    bool m_expectsName = false;
    bool m_isDamaged = false;
    int m_headCounters = 0;
    // Of the last instruction.
    std::size_t m_sidesRead = 0;
    int m_endOfConstant = Unknown;
};

// Before JDK 15, a lambda's class is printed with its address only at the head of its own methods.
void completeLambdaNames(std::vector<MethodCounters>& methods)
{
    std::map<std::string, std::string> fullNames;
    for (const MethodCounters& method : methods) {
        if (isLambdaClass(method.name.holder))
            fullNames[method.name.holder.substr(0, method.name.holder.find('/'))] = method.name.holder;
    }
    const auto complete = [&](std::string& className) {
        if (const auto found = fullNames.find(className); found != fullNames.end())
            className = found->second;
    };
    for (MethodCounters& method : methods) {
        for (CountedInstruction& instruction : method.instructions) {
            if (!instruction.call)
                continue;
            complete(instruction.call->callee.holder);
            for (ReceiverCounter& receiver : instruction.call->receivers)
                complete(receiver.className);
        }
    }
}

} // namespace

std::optional<std::vector<MethodCounters>> readCounters(const LogInput& log, const VmInfo& vm,
                                                        const ReadOptions& options)
{
    CounterReader reader(vm);
    const auto size = log.file->size();
    LineReader lines(log, [&](std::uint64_t done) { reportProgress(options, done, size); });
    while (const auto line = lines.next()) {
        if (!reader.read(*line)) {
            completeLambdaNames(reader.methods);
            return std::move(reader.methods);
        }
    }
    return std::nullopt;
}

} // namespace jitlens
