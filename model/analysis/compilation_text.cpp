#include "model/analysis/compilation_text.h"

#include "model/analysis/reasons.h"
#include "model/log/synthetic_names.h"
#include "model/text/wording.h"

#include <fmt/ranges.h>

namespace jitlens {

std::string_view compilerLabel(const Compilation& compilation)
{
    const bool isUnknown = compilation.compiler == Compiler::None && compilation.tier == Unknown;
    if (compilation.isGuest())
        return "Truffle";
    return isUnknown ? "unknown compiler" : compilation.compilerTraits().label;
}

std::string compilationLabel(const Compilation& compilation)
{
    auto label = fmt::format("#{} {}", compilation.compileId, compilerLabel(compilation));
    if (compilation.compilerTraits().hasSeveralTiers && compilation.tier != Unknown)
        label += fmt::format(" tier {}", compilation.tier);
    if (const auto level = LevelNames[toIndex(compilation.level)]; !level.empty())
        label += fmt::format(" {}{}", compilation.isProfiling ? "profiled " : "", level);
    if (compilation.kind == CompileKind::Osr)
        label += compilation.osrBci == Unknown ? ", OSR" : fmt::format(", OSR at bci {}", compilation.osrBci);
    if (compilation.outcome != Outcome::Succeeded)
        label += fmt::format(", {}", OutcomeNames[toIndex(compilation.outcome)]);
    if (compilation.mayBeOfCaller)
        label += " or inlined in it";
    if (compilation.run > 0)
        label += fmt::format(", JVM {}", compilation.run + 1);
    return label;
}

std::string compilationLife(const JitLog& log, const Compilation& compilation)
{
    std::vector<std::string> steps;
    const auto step = [&](bool happened, std::string_view what, Millis time, StringId reason = {}) {
        if (!happened)
            return;
        auto& text = steps.emplace_back(what);
        if (time != NoTime)
            text += ' ' + seconds(time);
        if (reason != StringId::Empty)
            text += fmt::format(" ({})", log.text(reason));
    };
    step(compilation.queued != NoTime, "queued", compilation.queued);
    step(compilation.started != NoTime, "started", compilation.started);
    step(compilation.outcome == Outcome::Failed, "failed", compilation.finished, compilation.failure);
    step(compilation.installed != NoTime, "installed", compilation.installed);
    if (compilation.nativeBytes > 0)
        steps.push_back(counted(compilation.nativeBytes, "byte") + " of machine code");
    if (const auto deopts = log.deoptsOf(log.idOf(compilation)); !deopts.empty())
        steps.push_back(counted(std::ssize(deopts), "trap") + " fired");
    if (const auto forced = log.forcedDeoptsOf(log.idOf(compilation)); !forced.empty())
        steps.push_back(counted(std::ssize(forced), "frame") + " forced out");
    step(compilation.isRetired, "retired", compilation.retired, compilation.retireReason);
    return fmt::format("{}", fmt::join(steps, " · "));
}

std::string assumptionText(const JitLog& log, const BrokenDependency& dependency)
{
    using enum Assumption::Kind;
    const Assumption& assumption = dependency.assumption;
    const auto className = log.plainClassName(assumption.className);
    switch (assumption.kind) {
    case NoSubclass:
        return className + " has no subclass";
    case OneImplementation:
        return fmt::format("{}.{} has one implementation", className, log.text(log.method(assumption.method).name));
    case OneConcreteSubtype:
        return className + " has one concrete subtype";
    case NoFinalizer:
        return "no subclass of " + className + " has a finalizer";
    case CallSiteTarget:
        return "a call site keeps its target";
    default:
        return std::string(log.text(dependency.type));
    }
}

std::string whyRetired(const JitLog& log, const Compilation& compilation)
{
    const BrokenDependency* broken = log.dependencyThatRetired(compilation);
    const auto words = log.text(compilation.retireReason);
    switch (compilation.retireCause) {
    case RetireCause::Replaced:
        return fmt::format("replaced by {} (not a deoptimisation)",
                           compilationLabel(log.compilation(compilation.replacedBy)));
    case RetireCause::Trap:
        return "because of the trap";
    case RetireCause::ClassLoading:
        return fmt::format("loading {} broke the assumption that {}",
                           isGeneratedClass(log.text(broken->witness)) ? log.plainClassName(broken->witness)
                                                                       : std::string(log.text(broken->witness)),
                           assumptionText(log, *broken));
    case RetireCause::CallSiteChange:
        return "a call site got another target";
    case RetireCause::Deoptimised:
        if (compilation.isGuest())
            return "it was deoptimised: the function had to be compiled again";
        return words.empty() ? "most likely deoptimised: no code replaces tier 4, and the text gives no reason"
                             : briefOf(retireReason(words), words);
    case RetireCause::Invalidated:
        return fmt::format("invalidated{}{}", words.empty() ? "" : ": ", words);
    case RetireCause::Flushed:
        return "flushed from the code cache (not a deoptimisation)";
    default:
        return words.empty() ? "the log gives no reason" : briefOf(retireReason(words), words);
    }
}

std::string codeThatRanText(const JitLog& log, MethodId method)
{
    const Compilation* last = nullptr;
    for (const CompilationId id : log.compilationsOf(method)) {
        const Compilation& each = log.compilation(id);
        const auto rank = [](const Compilation& code) {
            return std::tuple(!code.isRetired, code.kind != CompileKind::Osr, code.compileId);
        };
        if (each.outcome == Outcome::Succeeded && (!last || rank(each) > rank(*last)))
            last = &each;
    }
    if (!last)
        return "It has no code of its own.";
    return last->isRetired ? fmt::format("Its last code, {}, was retired.", compilationLabel(*last))
                           : fmt::format("It runs {} when the log ends.", compilationLabel(*last));
}

std::string pathText(const JitLog& log, const std::vector<Site>& path)
{
    std::vector<std::string> steps;
    for (const Site& site : path) {
        const MethodName method = log.name(site.method);
        const bool isPlumbing = isLambdaForm(method.holder, method.name) || isLambdaAdapter(method.holder, method.name);
        if (isPlumbing && path.size() > 1)
            continue;
        const auto line = &site == &path.back() ? "" : method.lineAt(site.bci);
        steps.push_back(line.empty() ? method.placeAt(site.bci) : line);
    }
    return steps.empty() && !path.empty() ? pathText(log, {path.back()}) : fmt::format("{}", fmt::join(steps, " › "));
}

std::string placeText(const JitLog& log, FrameRef frame)
{
    const Compilation& compilation = log.compilation(frame.compilation);
    return compilationLabel(compilation) + " of " + log.name(compilation.method).java();
}

std::string frameContext(const JitLog& log, std::optional<FrameRef> frame)
{
    if (!frame)
        return log.format().isExcerpt ? "no compilation known" : "not compiled";
    const Compilation& compilation = log.compilation(frame->compilation);
    const auto path = inlinePath(compilation.decisions.frames, frame->frame);
    return compilationLabel(compilation) + (path.empty() ? "" : ", inlined at " + pathText(log, path));
}

std::string bytecodeOrigin(const Listing& listing)
{
    // The path would end in the class's address.
    if (listing.isFromClassFile() && listing.method.holder.find('/') != std::string::npos)
        return counted(listing.bytes, "byte") + " of bytecode that the JVM generated as it ran";
    if (listing.isFromClassFile())
        return fmt::format("{} of bytecode from {}", counted(listing.bytes, "byte"), listing.origin);
    if (listing.bytes == 0 && !listing.lines.empty())
        return "only the instructions that the log names are shown";
    if (listing.bytes == 0)
        return "no bytecode";
    return counted(listing.bytes, "byte") + " of bytecode; only the instructions that the log names are shown";
}

std::string handlerText(const Listing& listing, int bci)
{
    std::string text;
    for (const ExceptionHandler& handler : listing.handlers) {
        if (handler.handlerBci == bci) {
            text += fmt::format("{} {} from {} to {}", text.empty() ? "catches" : ",",
                                handler.className.empty() ? "anything" : javaClassName(handler.className),
                                handler.startBci, handler.endBci);
        }
    }
    return text;
}

} // namespace jitlens
