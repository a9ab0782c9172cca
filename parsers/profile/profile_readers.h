#pragma once

#include "parsers/assembly/agent_code_reader.h"
#include "parsers/log/log_input.h"
#include "parsers/profile/profile_builder.h"

// One reader for each format of samples. All throw InputError and Cancelled.
namespace jitlens {

struct ProfileReading
{
    const LogInput& input;
    const ReadOptions& options;
    std::shared_ptr<const JitLog> log;
    std::shared_ptr<const AgentCodeReader> code;
    ProfileBuilder& builder;
    // The log was made from this very file.
    bool isTheLog = false;
};

void readJfrProfile(const ProfileReading& reading);
void readPerfProfile(const ProfileReading& reading);
void readCollapsedProfile(const ProfileReading& reading);

// Without its line end: "a;b;c 17".
bool isCollapsedLine(std::string_view line);

} // namespace jitlens
