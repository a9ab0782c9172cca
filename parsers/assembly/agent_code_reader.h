#pragma once

#include "model/assembly/machine_code.h"
#include "model/log/jit_log.h"
#include "parsers/agent/agent_link.h"
#include "parsers/agent/code_map.h"

namespace jitlens {

// Gives the agent's copy of an nmethod where the JVM printed none. Printed code wins, for its comments.
class AgentCodeReader : public MachineCodeSource
{
public:
    AgentCodeReader(std::shared_ptr<const JitLog> log, std::shared_ptr<const AgentLink> agent,
                    std::shared_ptr<const MachineCodeSource> printed);

    bool holds(const Compilation& compilation) const override;
    std::string whyMissing() const override;
    MachineCode read(const Compilation& compilation, Architecture architecture, Syntax syntax) const override;

    // Null if there is none.
    const AgentFile* file() const { return m_agent->file(); }
    const AgentCode* find(const Compilation& compilation) const;
    // Only where there is a file.
    const CodeMap& map() const;

private:
    bool fitsInTime(const AgentCode& code, const Compilation& compilation) const;
    MachineCode decode(const AgentCode& nmethod, const Compilation& compilation, Syntax syntax) const;

    std::shared_ptr<const JitLog> m_log;
    std::shared_ptr<const AgentLink> m_agent;
    std::shared_ptr<const MachineCodeSource> m_printed;
    mutable std::once_flag m_mapping;
    mutable std::optional<CodeMap> m_map;
};

} // namespace jitlens
