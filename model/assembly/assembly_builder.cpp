#include "model/assembly/assembly_builder.h"

#include "model/assembly/code_flow.h"
#include "model/assembly/code_positions.h"
#include "model/assembly/code_roles.h"
#include "model/assembly/instruction_text.h"
#include "model/text/wording.h"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

namespace jitlens {
namespace {

bool hasPositionsBetweenSafepoints(const MachineCode& code, const VmInfo& vm)
{
    // PrintAssembly turns DebugNonSafepoints on, unless that is set too.
    const auto setting = vm.flag("DebugNonSafepoints") ? vm.flag("DebugNonSafepoints") : vm.flag("PrintAssembly");
    return setting == "true" || std::ranges::any_of(code.instructions, [](const MachineInstruction& each) {
               return each.position != PositionId::None && !each.hasOopMap;
           });
}

void addNotices(MachineCode& code, const Compilation& compilation)
{
    if (!code.hasAllPositions && compilation.kind != CompileKind::NativeWrapper
        && !compilation.compilerTraits().isExternal) {
        code.notices.push_back({Notice::Kind::Info, "Only calls and safepoints link to bytecode. Run with "
                                                    "-XX:+DebugNonSafepoints to link the other instructions."});
    }
    const auto undecoded = std::ranges::count(code.instructions, WhyUndecodable, &MachineInstruction::whyData);
    if (code.architecture == Architecture::AArch64 && undecoded > 0) {
        code.notices.push_back(
            {Notice::Kind::Doubt,
             fmt::format("Shown as bytes: {} that could not be decoded. Capstone 4, the decoder, knows neither "
                         "AArch64's atomics nor its SVE vectors.",
                         counted(undecoded, "word"))});
    }
}

} // namespace

bool hasMachineCode(const JitLog& log)
{
    return std::ranges::any_of(log.compilations(), &Compilation::isPrinted);
}

AssemblyBuilder::AssemblyBuilder(std::shared_ptr<const JitLog> log, std::shared_ptr<const MachineCodeSource> source)
    : m_log(std::move(log))
    , m_source(std::move(source))
{
}

std::shared_ptr<const MachineCode> AssemblyBuilder::build(CompilationId id, Syntax syntax) const
{
    const Compilation& compilation = m_log->compilation(id);
    MachineCode code = m_source->read(compilation, architectureNamed(m_log->vm().cpu), syntax);
    code.compilation = id;
    if (!code.instructions.empty()) {
        code.hasAllPositions = code.hasAllPositions || hasPositionsBetweenSafepoints(code, m_log->vm());
        resolvePositions(code, *m_log);
        for (CodePosition& each : code.positions)
            each.named =
                each.method == MethodId::None ? m_log->named({each.holder, each.name}) : m_log->name(each.method);
        assignRoles(code, *m_log);
        assignLabels(code);
        markBranchesToTraps(code);
        markLoops(code, compilation.compiler);
        if (code.hasAllPositions)
            inferPositions(code);
        addNotices(code, compilation);
    }
    return std::make_shared<const MachineCode>(std::move(code));
}

} // namespace jitlens
