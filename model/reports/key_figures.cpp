#include "model/reports/key_figures.h"

#include "model/reports/recorder_flags.h"
#include "model/text/wording.h"

#include <fmt/format.h>

#include <algorithm>
#include <unordered_set>

namespace jitlens {

std::vector<KeyFigure> keyFigures(RunPart& part)
{
    const JitLog& log = part.log();
    std::int64_t compiled = 0;
    std::int64_t failed = 0;
    std::int64_t nativeBytes = 0;
    std::int64_t broken = 0;
    std::int64_t deoptimisations = 0;
    Millis compileTime = 0;
    std::unordered_set<MethodId> methods;
    std::unordered_set<MethodId> topTier;
    for (const Compilation* each : part.compilations()) {
        failed += each->outcome == Outcome::Failed;
        compileTime += std::max<Millis>(each->duration(), 0);
        if (each->outcome != Outcome::Succeeded)
            continue;
        ++compiled;
        nativeBytes += std::max(each->nativeBytes, 0);
        broken += each->retireCause == RetireCause::ClassLoading;
        deoptimisations += log.deoptimisationsOf(log.idOf(*each));
        methods.insert(each->method);
        if (each->isTopTier())
            topTier.insert(each->method);
    }
    const auto traps =
        std::ranges::count_if(log.deopts(), [&](const Deopt& each) { return part.selector().passes(log.view(each)); });

    if (log.format().isExcerpt) {
        std::vector<KeyFigure> told;
        if (!log.compilations().empty())
            told.push_back({grouped(compiled), "compilations", "that the file tells of"});
        if (log.format().tellsDeopts)
            told.push_back({grouped(traps), "traps fired", "while JFR recorded"});
        return told;
    }
    if (log.format().textLacksCompilations)
        return {};
    std::vector<KeyFigure> figures{
        {grouped(std::ssize(methods)), "methods compiled",
         log.format().isText() && !log.format().isHotSpotText() ? "" : grouped(std::ssize(topTier)) + " at tier 4"},
        {grouped(compiled), "compilations",
         failed == 0 ? (log.format().textLacksFailures ? "some may have failed" : "none failed")
                     : grouped(failed) + " more failed or cancelled"}};
    if (log.format().isOnlyCode) {
        figures.back() = {grouped(compiled), "compilations", "that the agent saw"};
        figures.push_back({byteSize(nativeBytes), "of machine code", "retired code included"});
    }
    if (log.format().isText()) {
        if (deoptimisations > 0)
            figures.push_back({grouped(deoptimisations), "deoptimisations", "as far as it shows"});
        if (nativeBytes > 0)
            figures.push_back({byteSize(nativeBytes), "of machine code", "retired code included"});
    } else if (log.format().tellsDeopts) {
        figures.push_back({grouped(traps), "traps fired", grouped(broken) + " retired by class loading"});
        figures.push_back({byteSize(nativeBytes), "of machine code", "retired code included"});
    }
    if (compileTime > 0)
        figures.push_back(
            {seconds(compileTime), "of compiling", fmt::format("in a log of {}", seconds(log.endTime()))});
    return figures;
}

std::vector<std::pair<std::string, std::string>> runFacts(const JitLog& log)
{
    const VmInfo& vm = log.vm();
    const FlagsByAuthor flags = flagsByAuthor(vm);
    const bool isRecording = !flags.recorders.empty();
    std::vector<std::pair<std::string, std::string>> facts{
        {"JVM", std::string(trimmed(fmt::format("{} {} {} {}", vm.name, vm.javaVersion, vm.os, vm.cpu)))},
        {"Command", std::string(trimmed(vm.command))},
        {isRecording ? "Your flags" : "Flags", isRecording && flags.users.empty() ? "none" : flags.users},
        {"Added by JITLens", flags.recorders}};
    std::erase_if(facts, [](const auto& fact) { return fact.second.empty(); });
    return facts;
}

} // namespace jitlens
