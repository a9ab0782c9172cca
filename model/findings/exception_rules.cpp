// Exceptions that the code itself makes. The log does not tell of them, so only samples can.

#include "model/findings/rule.h"

namespace jitlens {
namespace {

// The samples below one instruction.
struct StackTraceCost
{
    std::int64_t samples = 0;
    // Of the stack with the most of them.
    std::int64_t most = 0;
    std::string exceptionClass; // empty where the code fills in the trace of an exception that it has
};

// Its method is None where the stacks end in the exception's constructor.
using MethodAndBci = std::pair<SampledMethodId, int>;

bool fillsInStackTrace(const MethodName& method)
{
    return method.holder == "java.lang.Throwable" && method.name == "fillInStackTrace";
}

// Where each trap throws, the storm's finding has these samples.
std::set<Site> sitesOfTrapStorms(const Observations& seen)
{
    std::map<Site, std::int64_t> traps;
    std::set<Site> storms;
    for (const EventView& trap : seen.firedTraps()) {
        if (++traps[trap.site()] == ManyTraps)
            storms.insert(trap.site());
    }
    return storms;
}

class StackTraceCosts
{
public:
    StackTraceCosts(const Observations& seen, const Heat& heat)
        : m_run(seen.part().run())
        , m_profile(heat.profile())
        , m_storms(sitesOfTrapStorms(seen))
    {
        for (std::size_t i = 0; i < m_profile.methods().size(); ++i) {
            if (!fillsInStackTrace(m_profile.methods()[i].name))
                continue;
            for (const StackId frame : m_profile.framesOf(toId<SampledMethodId>(i)))
                add(m_profile.frame(frame).caller, heat.of(frame).total);
        }
    }

    const std::map<MethodAndBci, StackTraceCost>& bySite() const { return m_bySite; }

private:
    const MethodName& nameAt(StackId frame) const { return m_profile.methodAt(frame).name; }

    StackId callerOf(StackId frame) const { return m_profile.frame(frame).caller; }

    // Otherwise it is the constructor of an object that makes an exception.
    bool constructsException(const MethodName& method, const std::string& superclass) const
    {
        if (method.name != "<init>")
            return false;
        const std::string& holder = method.holder;
        if (holder == superclass || holder == "java.lang.Throwable" || holder.ends_with("Exception")
            || holder.ends_with("Error"))
            return true;
        const ClassFile* file = m_run.classes().likeliestFile(holder);
        return file && file->superName == superclass;
    }

    // The application's innermost frame, or else a library's. None if there is neither, or if a storm explains it.
    StackId frameToReport(StackId frame) const
    {
        constexpr int deepestSearch = 200;
        StackId inLibrary = StackId::None;
        for (int depth = 0; frame != StackId::None && depth < deepestSearch; ++depth, frame = callerOf(frame)) {
            if (m_storms.contains({m_profile.methodAt(frame).logged, m_profile.frame(frame).bci}))
                return StackId::None;
            const auto owner = m_run.ownerOfLines(m_profile.methodAt(frame));
            if (owner == Owner::App)
                return frame;
            if (owner == Owner::Library && inLibrary == StackId::None)
                inLibrary = frame;
        }
        return inLibrary;
    }

    void add(StackId frame, std::int64_t samples)
    {
        // Throwable has two methods of that name, and one calls the other.
        if (samples == 0 || frame == StackId::None || fillsInStackTrace(nameAt(frame)))
            return;
        while (frame != StackId::None && nameAt(frame).name == "fillInStackTrace")
            frame = callerOf(frame);
        std::string exceptionClass;
        for (; frame != StackId::None && constructsException(nameAt(frame), exceptionClass); frame = callerOf(frame))
            exceptionClass = nameAt(frame).holder;

        MethodAndBci site{SampledMethodId::None, EntryBci};
        if (const StackId reported = frameToReport(frame); reported != StackId::None)
            site = {m_profile.frame(reported).method, m_profile.frame(reported).bci};
        else if (frame != StackId::None || !m_storms.empty())
            return;
        StackTraceCost& cost = m_bySite[site];
        cost.samples += samples;
        if (samples > cost.most)
            cost = {cost.samples, samples, exceptionClass};
    }

    const Run& m_run;
    const Profile& m_profile;
    std::set<Site> m_storms;
    std::map<MethodAndBci, StackTraceCost> m_bySite;
};

Wording stackTraceWording(const Run& run, const std::string& exceptionClass, bool hasPlace)
{
    Wording wording{.title = "Hot code makes the stack traces of "
                             + (exceptionClass.empty() ? "exceptions" : javaClassName(exceptionClass)),
                    .evidence = "An exception walks the thread's stack when it is made, whether or not it is thrown.",
                    .advice = "If it is thrown for a case that you expect, test for that case instead of catching it."};
    if (!hasPlace)
        wording.evidence += " The sampled stacks end in its constructor, so the line is not known.";
    if (!exceptionClass.empty() && run.ownerOf(exceptionClass) == Owner::App)
        wording.advice += " If nobody reads its stack trace, pass false for its superclass's writableStackTrace.";
    return wording;
}

Diagnoses costlyException(Observations& seen)
{
    constexpr double leastShare = 0.01;
    const Heat* heat = seen.part().heat().get();
    if (!heat || !heat->profile().info().hasBcis)
        return {};
    const StackTraceCosts costs(seen, *heat);
    Diagnoses found;
    for (const auto& [site, cost] : costs.bySite()) {
        if (cost.samples < FewSamples || heat->shareOf(cost.samples) < leastShare)
            continue;
        const bool hasPlace = site.first != SampledMethodId::None;
        Diagnosis diagnosis{.evidence = {.count = cost.samples},
                            .wording = stackTraceWording(seen.part().run(), cost.exceptionClass, hasPlace),
                            .footprint = {.kind = Footprint::Kind::StackTraces, .countedSamples = cost.samples}};
        if (hasPlace) {
            diagnosis.sampledMethod = seen.log().named(heat->profile().method(site.first).name);
            diagnosis.bci = site.second;
        }
        if (!diagnosis.sampledMethod || seen.part().selector().admits(*diagnosis.sampledMethod))
            found.push_back(std::move(diagnosis));
    }
    return found;
}

} // namespace

std::vector<Rule> exceptionRules()
{
    return {{"costly_exception", 68, Mark::Throw, costlyException}};
}

} // namespace jitlens
