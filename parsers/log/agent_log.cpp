#include "parsers/log/agent_log.h"

#include "model/base/input_error.h"
#include "model/bytecode/opcodes.h"
#include "model/text/wording.h"
#include "parsers/agent/agent_classes.h"
#include "parsers/input_limits.h"
#include "parsers/log/symbols.h"

#include <fmt/format.h>

namespace jitlens {
namespace {

VmInfo vmOfAgent(const AgentFile& file)
{
    VmInfo vm{.properties = file.properties};
    const auto firstKnown = [&](std::initializer_list<std::string_view> keys) {
        const auto* key = std::ranges::find_if(keys, [&](auto each) { return !vm.property(each).empty(); });
        return std::string(key == keys.end() ? "" : vm.property(*key));
    };
    vm.name = vm.property("java.vm.name");
    vm.javaVersion = firstKnown({"java.runtime.version", "java.version", "java.vm.version"});
    // JDK 8 gives HotSpot's own version, in which 25.472 stands for update 472.
    if (vm.property("java.vm.specification.version") == "1.8" && vm.javaVersion.starts_with("25."))
        vm.javaVersion = "1.8.0_" + vm.javaVersion.substr(3);
    vm.os = lowerCase(std::string(vm.property("os.name")));
    vm.command = vm.property("sun.java.command");
    if (file.start) {
        vm.cpu = file.start->cpu;
        vm.process = file.start->process;
        vm.startTime = static_cast<std::int64_t>(file.start->time / 1000);
    }
    return vm;
}

// The JVM links some calls to methods of other names.
bool mayLeadTo(const Instruction& invoke, std::string_view calleeName)
{
    if (!invoke.callee)
        return false;
    const std::string& holder = invoke.callee->holder;
    return invoke.callee->name == calleeName || invoke.opcode == Opcode::InvokeDynamic
           || holder == "java.lang.invoke.MethodHandle" || holder == "java.lang.invoke.VarHandle";
}

class AgentLogBuilder
{
public:
    explicit AgentLogBuilder(const AgentFile& file)
        : m_file(file)
        , m_instructions(file)
        , m_stepsLeft(file.input->size())
    {
        m_contents.vm = vmOfAgent(file);
        m_contents.format = AgentCodeFormat;
        m_contents.isClosed = file.hasEnd;
    }

    LogContents build() &&
    {
        for (const AgentCode& code : m_file.code)
            m_contents.compilations.push_back(compilationOf(code));
        addWarnings();
        std::move(m_symbols).moveInto(m_contents);
        return std::move(m_contents);
    }

private:
    MethodId methodOf(MethodKey key)
    {
        const auto [slot, isNew] = m_methods.try_emplace(key);
        if (isNew) {
            const MethodName name = m_file.nameOf(key).value_or(unnamedMethod(key));
            const auto bytecode = m_file.bytecodes.find(key);
            const bool isDefined = bytecode != m_file.bytecodes.end();
            slot->second = m_symbols.intern(
                Method{m_symbols.intern(name.holder), m_symbols.intern(name.name), m_symbols.intern(name.descriptor),
                       bytesOf(key), isDefined ? bytecode->second.accessFlags : std::uint16_t{0}, isDefined});
        }
        return slot->second;
    }

    std::uint16_t bytesOf(MethodKey key) const
    {
        const auto bytecode = m_file.bytecodes.find(key);
        return bytecode == m_file.bytecodes.end() ? 0 : bytecode->second.bytes;
    }

    // An agent that attaches hears of old code and new code alike.
    Millis timeOf(AgentTime time) const
    {
        constexpr AgentTime longestRun = AgentTime{1} << 50;
        const auto& start = m_file.start;
        if (!start || start->isAttached || time < start->time || time - start->time > longestRun)
            return NoTime;
        return static_cast<Millis>((time - start->time) / 1000);
    }

    Compiler compilerOf(int tier) const
    {
        // The file has only the tier.
        const bool isGraalVm = m_contents.vm.property("java.vm.version").find("jvmci") != std::string_view::npos;
        if (tier == TopTier)
            return isGraalVm ? Compiler::Jvmci : Compiler::C2;
        return tier > 0 ? Compiler::C1 : Compiler::None;
    }

    Compilation compilationOf(const AgentCode& code)
    {
        const int tier = code.tier <= TopTier ? code.tier : Unknown;
        const int first = std::max(code.firstInstruction, 0);
        const int end = code.stubs > first ? code.stubs : static_cast<int>(code.size);
        Compilation compilation{.compileId = code.compileId,
                                .method = methodOf(code.method),
                                .osrBci = code.osrBci,
                                .bytes = bytesOf(code.method),
                                .kind = code.osrBci == Unknown ? CompileKind::Normal : CompileKind::Osr,
                                .compiler = compilerOf(tier),
                                .tier = static_cast<std::int8_t>(tier),
                                .outcome = Outcome::Succeeded,
                                .hasNmethod = true,
                                .isRetired = code.unloaded != 0,
                                .installed = timeOf(code.time),
                                .reclaimed = timeOf(code.unloaded),
                                .nativeBytes = std::max(end - first, 0),
                                .address = code.address};
        if (code.compileId == Unknown) {
            compilation.compileId = static_cast<int>(m_contents.compilations.size()) + 1;
            m_hasOwnNumbers = true;
        }
        if (tier == 0)
            compilation.kind = CompileKind::NativeWrapper;
        else
            addInlineTree(compilation, code);
        return compilation;
    }

    std::vector<AgentPosition> positionsOf(const AgentCode& code)
    try {
        return m_file.bodyOf(code).positions;
    } catch (const InputError&) {
        m_lacksFrames = true;
        return {};
    }

    void addInlineTree(Compilation& compilation, const AgentCode& code)
    {
        auto tree = std::make_shared<DecisionChunk>();
        tree->frames.push_back({.method = compilation.method, .bytes = compilation.bytes});
        m_frameIds.clear();
        m_callees.clear();
        for (const AgentPosition position : positionsOf(code)) {
            std::vector<std::uint32_t> unseen;
            auto frame = position.frame;
            for (; frame != 0 && !m_frameIds.contains(frame) && m_stepsLeft > 0; frame = m_file.frames[frame].caller) {
                unseen.push_back(frame);
                --m_stepsLeft;
            }
            if (m_stepsLeft == 0) {
                m_lacksFrames = true;
                break;
            }
            std::ranges::reverse(unseen);
            for (const std::uint32_t each : unseen)
                m_frameIds.emplace(each, frameOf(m_file.frames[each], code.method, *tree));
        }
        for (const Frame& frame : std::span(tree->frames).subspan(1))
            compilation.inlinedBytes = std::min(compilation.inlinedBytes, INT32_MAX - UINT16_MAX) + frame.bytes;
        compilation.decisions = {.frames = tree->frames, .events = tree->events};
        m_contents.storage.push_back(std::move(tree));
    }

    // Between safepoints, C2 can give a caller's frame the bci of another of its instructions.
    bool isCalledThere(const AgentFrame& frame)
    {
        const AgentFrame& caller = m_file.frames[frame.caller];
        const auto& instructions = m_instructions.of(caller.method);
        if (instructions.empty())
            return caller.bci >= 0;
        const Instruction* invoke = instructionAt(instructions, caller.bci);
        const auto callee = m_file.methods.find(frame.method);
        return invoke && callee != m_file.methods.end() && mayLeadTo(*invoke, callee->second.name);
    }

    // None unless calls lead to it from the compilation's method.
    FrameId frameOf(const AgentFrame& frame, MethodKey root, DecisionChunk& tree)
    {
        if (frame.caller == 0)
            return frame.method == root ? FrameId::Root : FrameId::None;
        const FrameId parent = m_frameIds.at(frame.caller);
        const int bci = m_file.frames[frame.caller].bci;
        if (parent == FrameId::None || inlineDepth(tree.frames, parent) >= Limits::TagDepth || !isCalledThere(frame))
            return FrameId::None;
        const MethodId method = methodOf(frame.method);
        const auto [slot, isNew] = m_callees.try_emplace({parent, bci, method}, toId<FrameId>(tree.frames.size()));
        if (isNew) {
            const auto bytes = bytesOf(frame.method);
            tree.frames.push_back({method, parent, bci, bytes, true});
            tree.events.push_back(
                {.frame = parent,
                 .bci = bci,
                 .kind = EventKind::InlineSuccess,
                 .detail = CallDetail{.callee = method, .inlined = slot->second, .calleeBytes = bytes}});
        }
        return slot->second;
    }

    void addWarnings()
    {
        auto& warnings = m_contents.warnings;
        warnings.push_back(fmt::format(
            "This is the agent's file alone. It has the machine code, and the inlined calls that left a trace in it. "
            "For reasons, refused calls, branches and deoptimisations, open the log of a run with \"jitlens record\" "
            "or {}.",
            LoggingFlags));
        if (!m_file.hasEnd)
            warnings.emplace_back("The file is cut off, so later code is missing: its JVM still runs or was killed, "
                                  "the disk was full, or the copy is incomplete.");
        if (m_hasOwnNumbers)
            warnings.emplace_back("The agent could not read this JVM's compile ids. Compilations are numbered in the "
                                  "order in which it heard of them.");
        if (m_lacksFrames)
            warnings.emplace_back("The frames of some code are damaged, so inlined calls are missing. Copy or record "
                                  "the file again.");
        warnings.insert(warnings.end(), m_file.warnings.begin(), m_file.warnings.end());
    }

    const AgentFile& m_file;
    AgentInstructions m_instructions;
    LogContents m_contents;
    Symbols m_symbols;
    std::unordered_map<MethodKey, MethodId> m_methods;
    // Code can share its frames, with which a damaged file could ask for far more time and memory than its size.
    std::uint64_t m_stepsLeft;
    bool m_hasOwnNumbers = false;
    bool m_lacksFrames = false;
    // Of the current compilation.
    std::map<std::uint32_t, FrameId> m_frameIds;
    std::map<std::tuple<FrameId, int, MethodId>, FrameId> m_callees;
};

} // namespace

LogContents readAgentAsLog(const LogInput& input, const ReadOptions& options)
{
    const AgentFile file = readAgentFile(input.file, input.name, [&, size = input.file->size()](std::uint64_t done) {
        if (options.progress && !options.progress(done, size))
            throw Cancelled();
    });
    return AgentLogBuilder(file).build();
}

} // namespace jitlens
