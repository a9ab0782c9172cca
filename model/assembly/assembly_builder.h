#pragma once

#include "model/assembly/machine_code.h"
#include "model/log/jit_log.h"

namespace jitlens {

// Reads and explains machine code. It keeps the last that it read, so one thread uses it at a time.
class AssemblyBuilder
{
public:
    AssemblyBuilder(std::shared_ptr<const JitLog> log, std::shared_ptr<const MachineCodeSource> source);

    const JitLog& log() const { return *m_log; }
    void setSyntax(Syntax syntax);

    // Never null. It has no instructions if the log holds none.
    std::shared_ptr<const MachineCode> build(CompilationId id);

private:
    std::shared_ptr<const JitLog> m_log;
    std::shared_ptr<const MachineCodeSource> m_source;
    Syntax m_syntax = Syntax::Intel;
    std::shared_ptr<const MachineCode> m_last;
};

bool hasMachineCode(const JitLog& log);

} // namespace jitlens
