#include "model/assembly/assembly_builder.h"

#include "model/assembly/code_flow.h"
#include "model/assembly/code_positions.h"
#include "model/assembly/code_roles.h"
#include "model/assembly/instruction_text.h"

#include <utility>

namespace jitlens {
namespace {

void addNotices(MachineCode& code, const Compilation& compilation)
{
    if (!code.hasAllPositions && compilation.kind != CompileKind::NativeWrapper
        && compilation.compiler != Compiler::Jvmci) {
        code.notices.push_back({Notice::Kind::Info, "Only calls and safepoints link to bytecode. Run with "
                                                    "-XX:+DebugNonSafepoints to link the other instructions."});
    }
}

} // namespace

bool hasMachineCode(const JitLog& log)
{
    return std::any_of(log.compilations().begin(), log.compilations().end(), std::mem_fn(&Compilation::isPrinted));
}

AssemblyBuilder::AssemblyBuilder(std::shared_ptr<const JitLog> log, std::shared_ptr<const MachineCodeSource> source)
    : m_log(std::move(log))
    , m_source(std::move(source))
{
}

void AssemblyBuilder::setSyntax(Syntax syntax)
{
    if (std::exchange(m_syntax, syntax) != syntax)
        m_last.reset();
}

std::shared_ptr<const MachineCode> AssemblyBuilder::build(CompilationId id)
{
    if (m_last && m_last->compilation == id)
        return m_last;
    const Compilation& compilation = m_log->compilation(id);
    MachineCode code;
    if (compilation.isPrinted())
        code = m_source->read(compilation, architectureNamed(m_log->vm().cpu), m_syntax);
    code.compilation = id;
    if (!code.instructions.empty()) {
        const VmInfo& vm = m_log->vm();
        code.hasAllPositions = vm.flag("DebugNonSafepoints").value_or(vm.flag("PrintAssembly").value_or("")) == "true"
                               || std::any_of(code.instructions.begin(), code.instructions.end(), [](const auto& each) {
                                      return each.position != PositionId::None && !each.hasOopMap;
                                  });
        resolvePositions(code, *m_log);
        assignRoles(code, *m_log);
        assignLabels(code);
        markLoops(code, compilation.compiler);
        if (code.hasAllPositions)
            inferPositions(code);
        addNotices(code, compilation);
    }
    return m_last = std::make_shared<const MachineCode>(std::move(code));
}

} // namespace jitlens
