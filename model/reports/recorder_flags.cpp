#include "model/reports/recorder_flags.h"

#include "model/log/counting.h"
#include "model/text/wording.h"

#include <algorithm>

namespace jitlens {
namespace {

using JvmFlags = std::vector<std::string>;

// The user may give the same flags, so the recorder's are known by their order around its log file. Gives where they
// end; the start if they are not there.
std::size_t endOfLoggingFlags(const JvmFlags& flags, std::size_t start)
{
    std::size_t end = start;
    const auto takes = [&](std::string_view pattern) {
        const bool matches = end < flags.size() && matchesGlob(pattern, flags[end]);
        end += matches ? 1 : 0;
        return matches;
    };
    if (!takes("-XX:+UnlockDiagnosticVMOptions") || !takes("-XX:+LogCompilation")
        || !takes("-XX:LogFile=*.jitlens*jvm-*-%p.log"))
        return start;
    takes("-Djdk.internal.lambda.dumpProxyClasses=*.jitlens*");
    if (takes("-D*graal.OptimizationLog=Directory") && takes("-D*graal.OptimizationLogPath=*"))
        takes("-D*graal.TrackNodeSourcePosition=true");
    const std::size_t endWithoutPrinting = end;
    if (!takes("-XX:+DebugNonSafepoints") || !takes("-XX:-DisplayVMOutput"))
        return endWithoutPrinting;
    while (end < flags.size() && flags[end].starts_with("-XX:CompileCommand=print,"))
        ++end;
    return end;
}

// Those that reach the JVM by other ways than the logging flags do, and so stand anywhere.
bool isLoneRecorderFlag(const std::string& flag, bool printsMachineCode)
{
    return matchesGlob("-agentpath:*jitlens-agent*.jitlens*", flag)
           || matchesGlob("-Xlog:class+load:file=*.jitlens*", flag)
           || flag == "-Djdk.invoke.LambdaMetafactory.dumpProxyClassFiles=true"
           || (printsMachineCode && flag == "-Xlog:os=off");
}

} // namespace

FlagsByAuthor flagsByAuthor(const VmInfo& vm)
{
    const JvmFlags flags = vm.argumentsAfter("");
    std::vector<bool> isLoggingFlag(flags.size());
    bool isRecording = false;
    bool printsMachineCode = false;
    for (std::size_t start = 0; start < flags.size(); ++start) {
        for (std::size_t i = start, end = endOfLoggingFlags(flags, start); i < end; ++i) {
            isLoggingFlag[i] = true;
            isRecording = true;
            printsMachineCode = printsMachineCode || flags[i] == "-XX:-DisplayVMOutput";
        }
    }

    const JvmFlags counting = countingFlags(vm.feature());
    if (const auto found = std::ranges::search(flags, counting); !found.empty())
        std::fill_n(isLoggingFlag.begin() + (found.begin() - flags.begin()), found.size(), true);

    FlagsByAuthor result;
    for (std::size_t i = 0; i < flags.size(); ++i) {
        const std::string flag(trimmed(flags[i]));
        const bool isRecorders = isLoggingFlag[i] || (isRecording && isLoneRecorderFlag(flag, printsMachineCode));
        std::string& text = isRecorders ? result.recorders : result.users;
        text += (text.empty() ? "" : " ") + flag;
    }
    return result;
}

} // namespace jitlens
