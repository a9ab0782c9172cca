#pragma once

#include "model/profile/profile.h"
#include "parsers/assembly/agent_code_reader.h"
#include "parsers/log/log_input.h"

// Samples from another tool. All of this throws InputError and Cancelled.
namespace jitlens {

enum class ProfileKind : std::uint8_t { None, Jfr, PerfText, PerfData, Collapsed };

// By its first bytes, unpacked. None for all but a regular file, since looking would use up a pipe.
ProfileKind kindOfProfileFile(const QString& path);
// Refuses what is no profile, as far as its first bytes tell, without unpacking the rest.
void checkProfileFile(const QString& path);
// Takes a file, packed or not, or "-" for standard input.
LogInput openProfileInput(const QString& path, const ReadOptions& options);

class FileProfile : public ProfileSource
{
public:
    struct Source
    {
        // As in RunAdditions. Empty for a JFR file that is the log too.
        QString path;
        LogInput input;
    };

    // Reads it at once.
    FileProfile(Source source, std::shared_ptr<const JitLog> log, std::shared_ptr<const AgentCodeReader> code,
                const ReadOptions& options);

    const Source& source() const { return m_source; }
    std::shared_ptr<const Profile> profile() const override { return m_profile; }

private:
    Source m_source;
    std::shared_ptr<const Profile> m_profile;
};

} // namespace jitlens
