#include "model/instrument/sample_selection.h"

#include "model/text/wording.h"

namespace jitlens {

SourcePlace sourceOf(Probes& probes, const Profile& profile, const StackFrame& frame)
{
    const SampledMethod& method = profile.method(frame.method);
    if (!method.isJava())
        return {};
    SourcePlace place = method.logged == MethodId::None ? probes.source(method.name, frame.bci)
                                                        : probes.source({method.logged, frame.bci});
    if (frame.line != Unknown || !profile.info().hasBcis)
        place.line = frame.line;
    return place;
}

SampleSelection::SampleSelection(std::shared_ptr<const Profile> profile, Selector& selector, Probes& probes)
    : m_profile(std::move(profile))
    , m_selector(selector)
    , m_probes(probes)
    , m_methodVerdicts(m_profile->methods().size())
{
    const auto& patterns = m_selector.filter().threads;
    for (const std::string& name : m_profile->threads()) {
        const auto matches = [&](const std::string& pattern) { return matchesGlob(pattern, name); };
        m_threadVerdicts.push_back(patterns.empty() || std::ranges::any_of(patterns, matches));
    }
}

std::shared_ptr<const Heat> SampleSelection::count()
{
    return std::make_shared<const Heat>(
        m_profile,
        SampleChoice{
            .isInBase = [&](const Sample& sample) { return admits(sample.thread, sample.time); },
            .isChosen = [&](const Spot& spot) { return admitsCodeOf(spot) && admitsSomeFrameOf(spot.stack); }});
}

bool SampleSelection::admits(ThreadId thread, std::uint32_t time) const
{
    return m_threadVerdicts[toIndex(thread)] && (!m_profile->info().hasTimes || m_selector.admitsTime(time));
}

bool SampleSelection::admits(const Sample& sample)
{
    const Spot& spot = m_profile->spot(sample.spot);
    return admits(sample.thread, sample.time) && admitsCodeOf(spot) && admitsSomeFrameOf(spot.stack);
}

bool SampleSelection::admitsCodeOf(const Spot& spot) const
{
    if (spot.compilation != CompilationId::None)
        return m_selector.admits(m_probes.log().compilation(spot.compilation));
    const Filter& filter = m_selector.filter();
    if (!filter.compileIds.empty())
        return false;
    // A profile can name the compiler and not the compilation. To the JVM, the interpreter is tier 0.
    Compilation told{.tier = static_cast<std::int8_t>(spot.where == Where::Interpreter ? 0 : Unknown)};
    for (const Compiler compiler : {Compiler::C1, Compiler::C2, Compiler::Jvmci}) {
        if (whereOf(compiler) == spot.where)
            told.compiler = compiler;
    }
    if (told.compilerTraits().isOptimising)
        told.tier = TopTier;
    return m_selector.admits(told);
}

bool SampleSelection::admits(StackId frame)
{
    const StackFrame& own = m_profile->frame(frame);
    const MethodName& name = m_profile->method(own.method).name;
    std::optional<bool>& verdict = m_methodVerdicts[toIndex(own.method)];
    if (!verdict)
        verdict = m_selector.admits(name);
    return *verdict
           && (!m_selector.asksAboutSource() || m_selector.admits(name.holder, sourceOf(m_probes, *m_profile, own)));
}

bool SampleSelection::admitsSomeFrameOf(StackId stack)
{
    if (!m_selector.asksAboutMethods() && !m_selector.asksAboutSource())
        return true;
    m_stackVerdicts.resize(m_profile->frames().size());
    std::vector<StackId> unjudged;
    for (; stack != StackId::None && !m_stackVerdicts[toIndex(stack)]; stack = m_profile->frame(stack).caller)
        unjudged.push_back(stack);
    bool passes = stack != StackId::None && m_stackVerdicts[toIndex(stack)] == true;
    std::ranges::reverse(unjudged);
    for (const StackId each : unjudged) {
        passes = passes || admits(each);
        m_stackVerdicts[toIndex(each)] = passes;
    }
    return passes;
}

} // namespace jitlens
