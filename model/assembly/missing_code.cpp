#include "model/assembly/missing_code.h"

#include "model/log/guest_names.h"
#include "model/log/jvm_options.h"
#include "model/text/wording.h"

#include <fmt/format.h>

#include <algorithm>

namespace jitlens {
namespace {

bool needsHsdis(const VmInfo& vm)
{
    constexpr int firstWithHex = 13;
    return vm.feature() > 0 && vm.feature() < firstWithHex;
}

std::string flagsToPrint(const MethodName& method)
{
    // To the JVM, all guest code is this one method.
    const auto command = isGuestFile(method.holder) ? "-XX:CompileCommand=print,*OptimizedCallTarget::profiledPERoot"
                                                    : compileCommand("print", method);
    return fmt::format("{} -XX:+DebugNonSafepoints {}", LoggingFlags, shellWords(std::array{command}));
}

// Those with code first, then the highest tier and the latest.
std::vector<FrameRef> placesOf(const AssemblyBuilder& builder, MethodId method, bool onlyWithCode)
{
    const JitLog& log = builder.log();
    constexpr std::size_t mostPlaces = 12;
    std::vector<FrameRef> places;
    for (const CompilationId id : log.compilationsOf(method))
        places.push_back({id});
    for (const FrameRef frame : log.framesOf(method)) {
        const bool isNewCaller = places.empty() || places.back().compilation != frame.compilation;
        if (frame.frame != FrameId::Root && log.frame(frame).inlined && isNewCaller)
            places.push_back(frame);
    }
    std::erase_if(places, [&](FrameRef place) {
        const Compilation& compilation = log.compilation(place.compilation);
        const bool needsCode = onlyWithCode || place.frame == FrameId::Root;
        return !compilation.hasNmethod || (needsCode && !builder.source().holds(compilation));
    });
    const auto rank = [&](FrameRef place) {
        const Compilation& compilation = log.compilation(place.compilation);
        return std::tuple(builder.source().holds(compilation), place.frame == FrameId::Root, compilation.tier,
                          compilation.compileId);
    };
    std::ranges::stable_sort(places, [&](FrameRef left, FrameRef right) { return rank(left) > rank(right); });
    places.resize(std::min(places.size(), mostPlaces));
    return places;
}

std::string whyNotPrinted(const JitLog& log, const Compilation& compilation)
{
    const VmInfo& vm = log.vm();
    const bool wasAsked = compilation.isPrinted() || vm.flag("PrintAssembly") == "true";
    if (needsHsdis(vm) && (compilation.isPrinted() || !hasMachineCode(log))) {
        return fmt::format(
            "{}JDK {} prints machine code only with the hsdis plugin{}. Install hsdis, or run on JDK 13 or "
            "later, which needs none.",
            wasAsked ? "" : "The JVM was not asked to print this method. ", vm.feature(),
            wasAsked ? ", and the JVM did not load it" : "");
    }
    if (wasAsked)
        return "The JVM was asked to print this code, but the log does not hold it: the JVM had not written it yet, or "
               "that part of the log is lost.";
    if (!log.isClosed() && vm.arguments.find("CompileCommand=print") != std::string::npos)
        return "The log does not hold this code: it ends before the JVM printed it, or the print command names other "
               "methods.";
    return hasMachineCode(log) || vm.arguments.find("CompileCommand=print") != std::string::npos
               ? "The JVM was asked to print other compilations, but not this one."
               : "The log holds no machine code: the JVM was not asked to print any. It needs no hsdis.";
}

std::string whyNoCode(const AssemblyBuilder& builder, const Compilation& compilation)
{
    const bool isLinker = compilation.kind == CompileKind::NativeWrapper
                          && builder.log().name(compilation.method).holder == "java.lang.invoke.MethodHandle";
    if (auto reason = builder.source().whyMissing(); !reason.empty())
        return isLinker ? "This is the JVM's own glue for method handles, which it reports to no agent." : reason;
    return whyNotPrinted(builder.log(), compilation)
           + " On Linux, \"jitlens record\" keeps the code of every method, with its agent.";
}

MissingCode whyInlinedCopyHasNone(const AssemblyBuilder& builder, FrameRef frame)
{
    const JitLog& log = builder.log();
    const Compilation& compilation = log.compilation(frame.compilation);
    const MethodId id = log.frame(frame).method;
    MissingCode missing{.reason = log.compilationsOf(id).empty()
                                      ? "This method was only inlined, so its machine code is part of its callers'."
                                      : "This is an inlined copy, so its machine code is part of its caller's.",
                        .places = placesOf(builder, id, false)};
    if (missing.places.empty() || !builder.source().holds(log.compilation(missing.places.front().compilation))) {
        missing.reason += ' ' + whyNoCode(builder, compilation);
        missing.flags = flagsToPrint(log.name(compilation.method));
    }
    return missing;
}

MissingCode whyCompilationHasNone(const AssemblyBuilder& builder, const MethodName& method, FrameRef root)
{
    const JitLog& log = builder.log();
    const Compilation& compilation = log.compilation(root.compilation);
    auto places = placesOf(builder, log.frame(root).method, true);
    if (needsHsdis(log.vm()) && compilation.isPrinted())
        places.clear();
    std::erase(places, root);
    if (compilation.outcome == Outcome::Succeeded)
        return {whyNoCode(builder, compilation), flagsToPrint(method), places};
    return {.reason = fmt::format("This compilation {}, so it has no machine code.",
                                  compilation.outcome == Outcome::Failed ? "failed" : "has not finished"),
            .places = places};
}

} // namespace

ListingCode machineCodeOf(const AssemblyBuilder& builder, const MethodName& method, std::optional<FrameRef> frame,
                          Syntax syntax)
{
    if (builder.log().format().isExcerpt)
        return {
            .missing = {.reason = "A JFR file holds no machine code. \"jitlens record\" keeps that of every method."}};
    if (const LogFormat& format = builder.log().format(); format.isText() && !format.isHotSpotText())
        return {.missing = {.reason = "This kind of log holds no machine code."}};
    if (!frame)
        return {.missing = {.reason = "This method was not compiled, so it has no machine code."}};
    if (frame->frame != FrameId::Root)
        return {.missing = whyInlinedCopyHasNone(builder, *frame)};
    auto code = builder.build(frame->compilation, syntax);
    if (!code->instructions.empty())
        return {.code = std::move(code)};
    if (!code->problem.empty())
        return {.missing = {.reason = code->problem}};
    return {.missing = whyCompilationHasNone(builder, method, *frame)};
}

} // namespace jitlens
