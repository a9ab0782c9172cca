#pragma once

#include "model/assembly/machine_code.h"
#include "model/log/jit_log.h"

namespace jitlens {

// Why a listing has no machine code.
struct MissingCode
{
    std::string reason;
    std::string flags;            // those that would give it, quoted for a shell
    std::vector<FrameRef> places; // where the method has code, or was inlined
};

// Reads and explains machine code. It keeps the last that it read, so one thread uses it at a time.
class AssemblyBuilder
{
public:
    AssemblyBuilder(std::shared_ptr<const JitLog> log, std::shared_ptr<const MachineCodeSource> source);

    const JitLog& log() const { return *m_log; }
    void setSyntax(Syntax syntax);

    // Never null. It has no instructions if the log holds none.
    std::shared_ptr<const MachineCode> build(CompilationId id);
    // Nothing if the frame is the root of a compilation with code.
    std::optional<MissingCode> whyMissing(const MethodName& method, std::optional<FrameRef> frame);

private:
    std::shared_ptr<const JitLog> m_log;
    std::shared_ptr<const MachineCodeSource> m_source;
    Syntax m_syntax = Syntax::Intel;
    std::shared_ptr<const MachineCode> m_last;
};

bool hasMachineCode(const JitLog& log);

} // namespace jitlens
