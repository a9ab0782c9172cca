#include "model/log/counting.h"

namespace jitlens {

std::vector<std::string> countingFlags(int feature)
{
    // The counters go only into the log. An unloaded class would take its own with it.
    std::vector<std::string> flags{"-XX:+UnlockDiagnosticVMOptions", "-XX:+PrintMethodData",
                                   "-XX:-DisplayVMOutput",           "-XX:-ClassUnloading",
                                   "-XX:TypeProfileWidth=8",         "-Xmixed"};
    if (feature < FirstJdkThatCountsInC1) {
        flags.insert(flags.end(),
                     {"-XX:-TieredCompilation", "-XX:InterpreterProfilePercentage=0", "-XX:CompileThreshold=134217728",
                      "-XX:-UseCounterDecay", "-XX:CompileCommand=exclude,*.*"});
        return flags;
    }
    flags.insert(flags.end(),
                 {"-XX:+TieredCompilation", "-XX:CompilationMode=default", "-XX:TieredStopAtLevel=3",
                  // Counters from a method's first call on.
                  "-XX:Tier0ProfilingStartPercentage=0", "-XX:Tier0InvokeNotifyFreqLog=0",
                  // C1 never counts a call whose class it finds unresolved, so let each method run once first.
                  "-XX:Tier3MinInvocationThreshold=2", "-XX:Tier3BackEdgeThreshold=10000000",
                  // Else it drops a switch on an inlined constant, and names a superclass as the receiver.
                  "-XX:-Inline", "-XX:-C1OptimizeVirtualCallProfiling"});
    // An AOT cache would start the counters at those of its training run.
    if (constexpr int firstJdkWithTraining = 25; feature >= firstJdkWithTraining)
        flags.emplace_back("-XX:-AOTReplayTraining");
    return flags;
}

bool isCountedRun(const VmInfo& vm)
{
    if (vm.flag("PrintMethodData") != "true" || vm.feature() < FirstJdkThatCounts)
        return false;
    if (skipsTrivialMethods(vm))
        return vm.flag("Tier0ProfilingStartPercentage") == "0" && vm.flag("Tier0InvokeNotifyFreqLog") == "0";
    return vm.feature() < FirstJdkThatCountsInC1 && vm.flag("InterpreterProfilePercentage") == "0";
}

bool skipsTrivialMethods(const VmInfo& vm)
{
    return vm.flag("TieredCompilation") != "false";
}

} // namespace jitlens
