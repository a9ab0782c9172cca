#pragma once

#include "model/profile/profile.h"
#include "parsers/assembly/agent_code_reader.h"

namespace jitlens {

// The samples in the agent's file, read when they are first needed.
class AgentProfile : public ProfileSource
{
public:
    AgentProfile(std::shared_ptr<const JitLog> log, std::shared_ptr<const AgentCodeReader> code);

    std::shared_ptr<const Profile> profile() const override;

private:
    std::shared_ptr<const JitLog> m_log;
    std::shared_ptr<const AgentCodeReader> m_code;
    mutable std::once_flag m_reading;
    mutable std::shared_ptr<const Profile> m_profile;
};

} // namespace jitlens
