#include "model/assembly/code_roles.h"

#include "model/assembly/instruction_text.h"
#include "model/assembly/trap_request.h"
#include "model/text/wording.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <map>
#include <set>

namespace jitlens {
namespace {

constexpr std::string_view RuntimeCall = "runtime_call";

class RoleFinder
{
public:
    RoleFinder(MachineCode& code, const JitLog& log)
        : m_code(code)
        , m_log(log)
        , m_compilation(log.compilation(code.compilation))
    {
        for (const Event& event : m_compilation.decisions.events) {
            if (event.isFinal())
                m_events.emplace(std::pair(event.frame, event.bci), &event);
        }
    }

    void assign(std::size_t index)
    {
        MachineInstruction& instruction = m_code.instructions[index];
        const std::string_view relocation = instruction.relocation;
        const auto say = [&](MachineRole role, std::string remark = {}) {
            instruction.role = role;
            instruction.remark = std::move(remark);
        };
        const bool isCall = instruction.flow == Flow::Call;
        if (isPadding(instruction) || instruction.whyData == "padding")
            say(MachineRole::Padding);
        else if (!instruction.whyData.empty())
            say(MachineRole::Data, std::string(instruction.whyData));
        else if (relocation.starts_with("poll"))
            say(MachineRole::Poll, relocation == "poll" ? "" : "on return");
        else if (isCall && (relocation.ends_with("virtual_call") || relocation == "static_call"))
            nameJavaCall(instruction);
        else if (isCall && isTrap(index))
            say(MachineRole::Trap, trapReasons(index));
        else if (instruction.target == instruction.address && instruction.address >= m_code.stubsAddress)
            say(MachineRole::RuntimeCall, "a target that the JVM fills in later");
        else if (relocation.starts_with(RuntimeCall) && instruction.flow != Flow::Next)
            say(MachineRole::RuntimeCall, std::string(trimmed(relocation.substr(RuntimeCall.size()))));
        else if (isCall && instruction.target == 0 && !m_compilation.compilerTraits().isExternal)
            say(MachineRole::RuntimeCall); // C1's and C2's Java calls are all direct
        else if (isVector(instruction, m_code.architecture))
            say(MachineRole::Vector);
    }

private:
    bool isTrap(std::size_t index) const
    {
        const MachineInstruction& call = m_code.instructions[index];
        if (call.relocation.find("UncommonTrap") != std::string::npos)
            return true;
        // JDK 8 names no stub, but after a trap's call C2 puts only something that stops the JVM.
        if (call.relocation != RuntimeCall || !call.hasOopMap || m_compilation.compiler != Compiler::C2
            || index + 1 == m_code.instructions.size())
            return false;
        const MachineInstruction& next = m_code.instructions[index + 1];
        return (next.flow == Flow::Halt && !isPadding(next)) || (next.flow == Flow::Call && !next.hasOopMap);
    }

    // What `word` says of each event at the instruction's bytecode.
    template <typename Word>
    std::string eventWords(const MachineInstruction& instruction, Word word) const
    {
        if (instruction.position == PositionId::None)
            return {};
        const CodePosition& position = m_code.position(instruction.position);
        std::set<std::string> words;
        for (auto [each, end] = m_events.equal_range({position.frame, position.bci}); each != end; ++each)
            words.insert(word(*each->second));
        words.erase("");
        return fmt::format("{}", fmt::join(words, " or "));
    }

    void nameJavaCall(MachineInstruction& call) const
    {
        call.role = MachineRole::JavaCall;
        call.sourceTarget = callees(call, true);
        call.remark = callees(call, false);
    }

    std::string callees(const MachineInstruction& call, bool isForPeople) const
    {
        const bool isVirtual = call.relocation == "virtual_call";
        const auto calleesOf = [&](std::initializer_list<EventKind> kinds) {
            return eventWords(call, [&](const Event& event) {
                if (std::ranges::count(kinds, event.kind) == 0)
                    return std::string();
                const MethodName callee = m_log.name(event.call()->callee);
                return isForPeople ? callee.brief() : javaClassName(callee.holder) + '.' + callee.name;
            });
        };
        auto names = isVirtual ? calleesOf({EventKind::VirtualCall}) : "";
        if (names.empty())
            names = calleesOf({EventKind::InlineFail, EventKind::DirectCall});
        // Where the call led when the agent copied it. A virtual call leads elsewhere for other receivers.
        if (names.empty() && !isVirtual)
            names = call.remark;
        if (names.empty() && call.position != PositionId::None) {
            const std::string& bytecode = m_code.position(call.position).bytecode;
            if (const auto space = bytecode.find(' '); bytecode.starts_with("invoke") && space != std::string::npos)
                names = bytecode.substr(space + 1);
        }
        return names + (isVirtual ? ", virtual" : "");
    }

    // A bytecode can have several traps. The call's argument rules out the others, or some of them.
    std::string trapReasons(std::size_t index) const
    {
        const auto request = trapRequestBefore(m_code, index, m_log.vm().os == "windows");
        const auto reasons = [&](bool mustFit) {
            return eventWords(m_code.instructions[index], [&](const Event& event) {
                const auto reason = event.kind == EventKind::Trap ? m_log.text(event.reason) : "";
                return std::string(!mustFit || request->mayBe(reason) ? reason : "");
            });
        };
        if (!request)
            return reasons(false);
        const auto fitting = reasons(true);
        return fitting.empty() ? std::string(request->reason()) : fitting;
    }

    MachineCode& m_code;
    const JitLog& m_log;
    const Compilation& m_compilation;
    std::multimap<std::pair<FrameId, int>, const Event*> m_events;
};

} // namespace

bool isAllocationCall(const MachineInstruction& call)
{
    const auto isNamed = [&](const char* stub) { return call.remark.find(stub) != std::string::npos; };
    return call.role == MachineRole::RuntimeCall
           && std::ranges::any_of(std::array{"new_instance", "new_array", "multianewarray"}, isNamed);
}

void assignRoles(MachineCode& code, const JitLog& log)
{
    RoleFinder finder(code, log);
    for (std::size_t i = 0; i < code.instructions.size(); ++i)
        finder.assign(i);
}

} // namespace jitlens
