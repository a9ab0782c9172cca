#include "parsers/log/jfr_log.h"

#include "model/text/wording.h"
#include "parsers/input_limits.h"
#include "parsers/java_text.h"
#include "parsers/jfr/jfr_stack.h"
#include "parsers/jfr/jfr_survey.h"
#include "parsers/log/classification.h"
#include "parsers/log/jfr_inlining.h"

#include <fmt/format.h>

#include <set>

namespace jitlens {
namespace {

struct JfrTrap
{
    int compileId = 0;
    Compiler compiler = Compiler::None;
    // Its frames start at the compiled method. Without a stack trace there is only the innermost.
    bool hasAllFrames = false;
    Deopt deopt;
};

Compiler compilerInJfr(const JfrEvent& event, int tier)
{
    const auto* name = std::ranges::find(CompilerNames, event["compiler"].text());
    if (name != CompilerNames.end() && !name->empty())
        return toId<Compiler>(name - CompilerNames.begin());
    // Before JDK 14, only the tier and the thread tell.
    if (tier == TopTier)
        return event["eventThread"]["javaName"].text().starts_with("JVMCI") ? Compiler::Jvmci : Compiler::C2;
    return tier > 0 ? Compiler::C1 : Compiler::None;
}

int intInJfr(const JfrValue& value)
{
    return static_cast<int>(std::clamp<std::int64_t>(value.number(), Unknown, INT32_MAX));
}

class JfrLogBuilder
{
public:
    explicit JfrLogBuilder(const JfrSurvey& survey)
        : m_survey(survey)
        , m_sampleType(survey.sampleType())
    {
        m_contents.vm = survey.vm;
        m_contents.vm.startTime = survey.origin();
        m_contents.isClosed = true;
    }

    void startChunk()
    {
        m_stacks = {};
        m_methods.clear();
        m_seenStacks.clear();
    }

    void take(const JfrEvent& event)
    {
        if (event.type == m_sampleType || event.type.starts_with("jdk.ObjectAllocation"))
            takeStack(event["stackTrace"]);
        // Their compile ids would mix.
        if (m_survey.hasSeveralJvms)
            return;
        if (event.type == "jdk.Compilation")
            takeCompilation(event);
        else if (event.type == "jdk.CompilationFailure")
            m_failures[intInJfr(event["compileId"])] = m_symbols.intern(event["failureMessage"].text());
        else if (event.type == "jdk.CompilerInlining")
            takeVerdict(event);
        else if (event.type == "jdk.Deoptimization")
            takeTrap(event);
    }

    LogContents finish(const std::vector<std::string>& damage) &&
    {
        // A trap with its stack can tell of the code that others without one are in.
        for (const JfrTrap& trap : m_traps) {
            if (trap.hasAllFrames)
                m_compilations.try_emplace(trap.compileId, codeOf(trap));
        }
        for (auto& [id, compilation] : m_compilations)
            addCompilation(compilation);
        for (JfrTrap& trap : m_traps)
            addTrap(trap);
        std::ranges::stable_sort(m_contents.deopts, {}, &Deopt::time);
        m_contents.format = {.tellsDeopts = !m_traps.empty(), .isExcerpt = true};
        m_contents.sampledInlining.assign(m_inlining.begin(), m_inlining.end());
        addWarnings();
        m_contents.warnings.insert(m_contents.warnings.end(), damage.begin(), damage.end());
        std::move(m_symbols).moveInto(m_contents);
        for (const MethodId method : m_sampled)
            m_contents.methods[toIndex(method)].wasSampled = true;
        return std::move(m_contents);
    }

private:
    Millis timeOf(std::int64_t time) const { return std::max<Millis>(time - m_survey.origin(), 0); }

    MethodId intern(const MethodName& name, std::uint16_t accessFlags = 0)
    {
        return m_symbols.intern(Method{.holder = m_symbols.intern(name.holder),
                                       .name = m_symbols.intern(name.name),
                                       .descriptor = m_symbols.intern(name.descriptor),
                                       .accessFlags = accessFlags});
    }

    // None for code that is not Java.
    MethodId methodOf(const JfrValue& method)
    {
        if (const auto known = m_methods.find(method.number()); known != m_methods.end())
            return known->second;
        const MethodName name = jfrMethodName(method);
        const auto flags = static_cast<std::uint16_t>(method["modifiers"].number());
        return m_methods[method.number()] = name.holder.empty() ? MethodId::None : intern(name, flags);
    }

    void takeStack(const JfrValue& stackTrace)
    {
        if (!m_seenStacks.insert(stackTrace.number()).second)
            return;
        Site caller{MethodId::None};
        for (const JfrFrame& frame : m_stacks.framesOf(stackTrace)) {
            const MethodId method = methodOf(frame.method);
            if (method != MethodId::None) {
                m_sampled.insert(method);
                if (frame.type == JfrFrameType::Inlined && caller.method != MethodId::None)
                    m_inlining.insert({caller, method});
            }
            caller = {method, frame.bci};
        }
    }

    void takeCompilation(const JfrEvent& event)
    {
        const int level = intInJfr(event["compileLevel"]);
        const int tier = level <= TopTier ? level : Unknown;
        // JFR's own spelling.
        const bool hasSucceeded = event["succeded"].number() != 0 || event["succeeded"].number() != 0;
        const Compilation compilation{.compileId = intInJfr(event["compileId"]),
                                      .method = methodOf(event["method"]),
                                      .kind = event["isOsr"].number() != 0 ? CompileKind::Osr : CompileKind::Normal,
                                      .compiler = compilerInJfr(event, tier),
                                      .tier = static_cast<std::int8_t>(tier),
                                      .outcome = hasSucceeded ? Outcome::Succeeded : Outcome::Failed,
                                      .hasNmethod = hasSucceeded,
                                      .started = timeOf(event.start()),
                                      .finished = timeOf(event.end()),
                                      .installed = hasSucceeded ? timeOf(event.end()) : NoTime,
                                      .inlinedBytes = std::max(intInJfr(event["inlinedBytes"]), 0)};
        if (compilation.method != MethodId::None)
            m_compilations.emplace(compilation.compileId, compilation);
    }

    void takeVerdict(const JfrEvent& event)
    {
        const JfrValue callee = event["callee"];
        const JfrVerdict verdict{.site = {methodOf(event["caller"]), intInJfr(event["bci"])},
                                 .callee = intern({profiledClassName(callee["type"].text()), callee["name"].text(),
                                                   callee["descriptor"].text()}),
                                 .message = m_symbols.intern(event["message"].text()),
                                 .isInlined = event["succeeded"].number() != 0};
        if (verdict.site.method != MethodId::None)
            m_verdicts[intInJfr(event["compileId"])].emplace_back(event["startTime"].number(), verdict);
    }

    // From the compiled method to the innermost. Empty if the stack does not reach that far.
    std::vector<Frame> compiledFramesOf(const JfrValue& stackTrace)
    {
        const auto& stack = m_stacks.framesOf(stackTrace);
        auto first = stack.end();
        while (first != stack.begin() && (first == stack.end() || first->type == JfrFrameType::Inlined))
            --first;
        if (stack.empty() || first->type != JfrFrameType::Compiled || stack.end() - first > Limits::TagDepth)
            return {};
        std::vector<Frame> frames{{.method = methodOf(first->method)}};
        for (auto callee = first + 1; callee != stack.end(); ++callee)
            frames.push_back({methodOf(callee->method), toId<FrameId>(frames.size() - 1), (callee - 1)->bci});
        return std::ranges::count(frames, MethodId::None, &Frame::method) == 0 ? frames : std::vector<Frame>();
    }

    void takeTrap(const JfrEvent& event)
    {
        const MethodId method = methodOf(event["method"]);
        if (method == MethodId::None)
            return;
        JfrTrap trap{.compileId = intInJfr(event["compileId"]), .compiler = compilerInJfr(event, Unknown)};
        Deopt& deopt = trap.deopt;
        deopt.time = timeOf(event.start());
        deopt.frames = compiledFramesOf(event["stackTrace"]);
        trap.hasAllFrames = !deopt.frames.empty() && deopt.frames.back().method == method;
        if (!trap.hasAllFrames)
            deopt.frames = {{.method = method}};
        deopt.event = {.frame = toId<FrameId>(deopt.frames.size() - 1),
                       .bci = intInJfr(event["bci"]),
                       .reason = m_symbols.intern(event["reason"].text()),
                       .kind = EventKind::Deopt,
                       .detail = TrapDetail{.action = m_symbols.intern(event["action"].text())}};
        m_traps.push_back(std::move(trap));
    }

    static Compilation codeOf(const JfrTrap& trap)
    {
        return {.compileId = trap.compileId,
                .method = trap.deopt.frames.front().method,
                .compiler = trap.compiler,
                .tier = static_cast<std::int8_t>(traitsOf(trap.compiler).isOptimising ? TopTier : Unknown),
                .outcome = Outcome::Succeeded,
                .hasNmethod = trap.hasAllFrames,
                .mayBeOfCaller = !trap.hasAllFrames};
    }

    void addCompilation(Compilation compilation)
    {
        if (const auto failure = m_failures.find(compilation.compileId);
            failure != m_failures.end() && compilation.outcome == Outcome::Failed)
            compilation.failure = failure->second;
        if (auto timed = m_verdicts.extract(compilation.compileId)) {
            // A thread's events need not be in order in the file.
            std::ranges::stable_sort(timed.mapped(), {}, &TimedVerdict::first);
            std::vector<JfrVerdict> verdicts;
            for (const TimedVerdict& each : timed.mapped())
                verdicts.push_back(each.second);
            auto tree = std::make_shared<DecisionChunk>(inlineTreeOf(compilation, verdicts, m_symbols));
            compilation.decisions = {.frames = tree->frames, .events = tree->events};
            m_contents.storage.push_back(std::move(tree));
        }
        m_ids[{compilation.compileId, compilation.method}] = toId<CompilationId>(m_contents.compilations.size());
        m_contents.compilations.push_back(compilation);
    }

    void addTrap(JfrTrap& trap)
    {
        const std::pair key(trap.compileId, trap.deopt.frames.front().method);
        if (!m_ids.contains(key)) {
            m_ids[key] = toId<CompilationId>(m_contents.compilations.size());
            m_contents.compilations.push_back(codeOf(trap));
        }
        trap.deopt.compilation = m_ids[key];
        classifyEvents({&trap.deopt.event, 1}, m_symbols);
        m_contents.deopts.push_back(std::move(trap.deopt));
    }

    void addWarnings()
    {
        auto& warnings = m_contents.warnings;
        warnings.push_back(
            fmt::format("This is a JFR file alone. It has samples, but only the compilations and deoptimisations that "
                        "JFR was set to record. The bytecode shown is from the class files on this machine, which may "
                        "not be those that ran. For findings and machine code, "
                        "open the log of a run with \"jitlens record\" or {}.",
                        LoggingFlags));
        if (m_survey.hasSeveralJvms)
            warnings.emplace_back("The file joins recordings of several JVMs. Their samples are added up, and their "
                                  "compilations and traps are left out.");
        std::int64_t homeless = 0;
        for (const auto& [id, verdicts] : m_verdicts)
            homeless += std::ssize(verdicts);
        if (homeless > 0) {
            warnings.push_back(fmt::format("Left out: {} of compilations that the file does not describe. Record with "
                                           "jdk.Compilation#threshold=0ms.",
                                           counted(homeless, "inlining decision")));
        }
    }

    using TimedVerdict = std::pair<std::int64_t, JfrVerdict>;

    const JfrSurvey& m_survey;
    const std::string_view m_sampleType;
    LogContents m_contents;
    Symbols m_symbols;
    std::unordered_set<MethodId> m_sampled;
    std::set<SampledInlining> m_inlining;
    std::vector<JfrTrap> m_traps;
    // By compile id.
    std::map<int, Compilation> m_compilations;
    std::map<int, StringId> m_failures;
    std::map<int, std::vector<TimedVerdict>> m_verdicts;
    std::map<std::pair<int, MethodId>, CompilationId> m_ids;
    // Of the current chunk, by key.
    JfrStacks m_stacks;
    std::unordered_map<std::int64_t, MethodId> m_methods;
    std::unordered_set<std::int64_t> m_seenStacks;
};

} // namespace

LogContents readJfrAsLog(const LogInput& input, const ReadOptions& options)
{
    const JfrSurvey survey = surveyJfr(*input.file, input.name, progressOfPass(options, 0, input.file->size()));
    JfrLogBuilder builder(survey);
    const auto damage = readJfrEvents(*input.file, input.name,
                                      {.chunkStarts = [&] { builder.startChunk(); },
                                       .event = [&](const JfrEvent& event) { builder.take(event); },
                                       .progress = progressOfPass(options, 1, input.file->size())});
    return std::move(builder).finish(damage);
}

} // namespace jitlens
