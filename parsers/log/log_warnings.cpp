#include "parsers/log/log_warnings.h"

#include "model/log/wording.h"

#include <fmt/core.h>

namespace jitlens {

std::vector<std::string> warningsAbout(const LogCondition& condition)
{
    std::vector<std::string> warnings;
    if (!condition.isDone)
        warnings.emplace_back("The log is cut off: its JVM was killed or is still running, or the copy is incomplete.");
    if (condition.hasSecondJvm) {
        warnings.emplace_back("Two JVMs wrote to this file, as a launcher and its fork do under JMH, Maven or Gradle, "
                              "and parts of each are lost. Their compilations are kept apart, so compile ids can "
                              "repeat. Give each its own file with -XX:LogFile=jit-%p.log.");
    }
    if (condition.damagedRecords > 0) {
        warnings.push_back(fmt::format("Damage was found in {}, the first at byte {}. Each is read up to the damage, "
                                       "and the rest of it is left out. Record the log again to get it whole.",
                                       counted(static_cast<std::int64_t>(condition.damagedRecords), "record"),
                                       grouped(static_cast<std::int64_t>(condition.firstDamage))));
    }
    return warnings;
}

} // namespace jitlens
