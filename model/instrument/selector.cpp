#include "model/instrument/selector.h"

#include "model/text/wording.h"

#include <algorithm>
#include <set>

namespace jitlens {
namespace {

template <typename Values, typename Test>
bool anyOf(const Values& values, Test test)
{
    return std::ranges::any_of(values, test);
}

} // namespace

Selector::Selector(Filter filter, Probes& probes, Selector* scope)
    : m_filter(std::move(filter))
    , m_probes(probes)
    , m_scope(scope)
    , m_included(m_filter.methods.begin(), m_filter.methods.end())
    , m_excluded(m_filter.excluded.begin(), m_filter.excluded.end())
{
}

void Selector::forget()
{
    m_methodVerdicts.clear();
    m_reasonVerdicts.clear();
}

bool Selector::admits(Compiler compiler) const
{
    return (m_filter.compilers.none() || m_filter.compilers[toIndex(compiler)])
           && (!m_scope || m_scope->admits(compiler));
}

bool Selector::admits(const Compilation& compilation) const
{
    return admits(compilation.compiler) && (!m_scope || m_scope->admits(compilation))
           && (m_filter.tiers.none()
               || (compilation.tier >= 0 && compilation.tier <= TopTier && m_filter.tiers[compilation.tier]))
           && (m_filter.compileIds.empty()
               || anyOf(m_filter.compileIds, [&](int id) { return id == compilation.compileId; }));
}

// A sampled frame that is not Java's has no class, and is nobody's.
bool Selector::admitsOwnerOf(std::string_view className) const
{
    if (m_filter.isMineOnly && (className.empty() || isJdkClass(className)))
        return false;
    return m_filter.owners.none()
           || (!className.empty() && m_filter.owners[toIndex(m_probes.ownerOf(std::string(className)))]);
}

bool Selector::admitsClass(std::string_view className) const
{
    return admitsOwnerOf(className) && (!m_scope || m_scope->admitsClass(className))
           && (m_included.empty() || anyOf(m_included, [&](const auto& each) { return each.namesClass(className); }))
           && !anyOf(m_excluded, [&](const MethodPattern& each) { return each.matchesAllIn(className); });
}

bool Selector::admits(MethodId method)
{
    if (m_scope && !m_scope->admits(method))
        return false;
    if (!asksAboutMethods())
        return true;
    if (m_methodVerdicts.empty())
        m_methodVerdicts.resize(m_probes.log().methodCount());
    std::optional<bool>& verdict = m_methodVerdicts[toIndex(method)];
    if (!verdict)
        verdict = admits(m_probes.log().name(method));
    return *verdict;
}

bool Selector::admits(const MethodName& name) const
{
    const auto matches = [&](const MethodPattern& pattern) { return pattern.matches(name); };
    return admitsOwnerOf(name.holder) && (m_included.empty() || anyOf(m_included, matches))
           && !anyOf(m_excluded, matches);
}

bool Selector::admits(std::string_view className, const SourcePlace& place) const
{
    return (m_filter.files.empty() || admitsFile(className, place.file))
           && (m_filter.lines.empty() || admitsLine(place.line));
}

bool Selector::admitsWithFile(MethodId method)
{
    return admits(method) && (m_filter.files.empty() || admitsFile(method))
           && (!m_scope || m_scope->admitsWithFile(method));
}

bool Selector::admits(Site site)
{
    return admits(site.method) && (m_filter.tags.none() || m_probes.hasAnyTag(site, m_filter.tags))
           && (m_filter.files.empty() || admitsFile(site.method))
           && (m_filter.lines.empty() || admitsLine(m_probes.source(site).line))
           && (!asksAboutMeasurements() || admitsMeasurementsOf(m_probes.log().name(site.method), site.bci))
           && (!m_scope || m_scope->admits(site));
}

bool Selector::admits(const MethodName& name, int bci)
{
    return (m_filter.tags.none() || (m_probes.tags(name, bci) & m_filter.tags).any())
           && (!asksAboutSource() || admits(name.holder, m_probes.source(name, bci))) && admitsMeasurementsOf(name, bci)
           && (!m_scope || m_scope->admits(name, bci));
}

bool Selector::admitsMeasurementsOf(const MethodName& name, int bci)
{
    ProbeMeasurements* measured = m_probes.measurements();
    if (m_filter.leastHeat) {
        const auto samples = measured ? measured->samples(name, bci) : std::nullopt;
        if (!samples)
            m_probes.warn("The filter asks for heat, and no sample of this run names an instruction. \"jitlens "
                          "record\" takes such samples.");
        // With a margin, since 7% is not exact in binary.
        if (!samples || samples->total == 0
            || measured->run().heat()->shareOf(samples->total) < *m_filter.leastHeat - 1e-12)
            return false;
    }
    if (!m_filter.leastExecutions)
        return true;
    if (!measured || !measured->run().counts())
        m_probes.warn("The filter asks for executions, and this run has no counts. Add those of \"jitlens record "
                      "--count\" with --counts.");
    const auto executions = measured ? measured->executions(name, bci) : std::nullopt;
    return executions && executions->least >= *m_filter.leastExecutions;
}

bool Selector::admitsFile(MethodId method)
{
    const JitLog& log = m_probes.log();
    return admitsFile(log.text(log.method(method).holder), m_probes.source({method}).file);
}

bool Selector::admitsFile(std::string_view className, const std::string& file) const
{
    std::string folder(packageOf(className));
    std::ranges::replace(folder, '.', '/');
    const auto path = folder.empty() ? file : folder + '/' + file;
    return !file.empty() && anyOf(m_filter.files, [&](const std::string& pattern) {
        // The pattern can have fewer folders than the package, or more: src/main/java/acme/Reader.java.
        return matchesGlob(pattern, path) || matchesGlob("*/" + pattern, path) || pattern.ends_with('/' + path);
    });
}

bool Selector::admitsLine(int line) const
{
    return anyOf(m_filter.lines, [&](Range each) { return each.contains(line); });
}

bool Selector::admitsReason(StringId reason)
{
    if (toIndex(reason) >= m_reasonVerdicts.size())
        m_reasonVerdicts.resize(toIndex(reason) + 1);
    std::optional<bool>& verdict = m_reasonVerdicts[toIndex(reason)];
    if (!verdict) {
        verdict = reason != StringId::Empty && anyOf(m_filter.reasons, [&](const std::string& pattern) {
                      return matchesGlob(pattern, m_probes.log().text(reason));
                  });
    }
    return *verdict;
}

bool Selector::passes(const EventView& event)
{
    return admits(*event.compilation) && admitsTime(event.time()) && admitsWithin(event);
}

bool Selector::passes(const Compilation& compilation)
{
    if (!admits(compilation) || !admitsTime(compilation.time()) || !admits(compilation.method))
        return false;
    if (!asksAboutEvents() && admits(Site{compilation.method}))
        return true;
    bool hasEvent = false;
    m_probes.log().forEachEvent(m_probes.log().idOf(compilation), [&](const EventView& event) {
        hasEvent = hasEvent || (event.event->isFinal() && admitsWithin(event));
    });
    return hasEvent;
}

bool Selector::hasAdmittedCopy(MethodId method) const
{
    const JitLog& log = m_probes.log();
    const auto isAdmitted = [&](CompilationId id) {
        return admits(log.compilation(id)) && admitsTime(log.compilation(id).time());
    };
    return anyOf(log.compilationsOf(method), isAdmitted) || anyOf(log.framesOf(method), [&](FrameRef copy) {
               return log.frame(copy).inlined && isAdmitted(copy.compilation);
           });
}

std::vector<Site> Selector::probes()
{
    const JitLog& log = m_probes.log();
    std::vector<Site> sites;
    if (asksAboutEvents()) {
        std::set<Site> withEvents;
        for (const Compilation& compilation : log.compilations()) {
            log.forEachEvent(log.idOf(compilation), [&](const EventView& event) {
                if (event.event->isFinal() && passes(event))
                    withEvents.insert(event.site());
            });
        }
        return {withEvents.begin(), withEvents.end()};
    }
    for (std::size_t i = 0; i < log.methodCount(); ++i) {
        const auto method = toId<MethodId>(i);
        if (!admits(method) || !hasAdmittedCopy(method))
            continue;
        for (const int bci : m_filter.tags == only(Tag::Root) ? std::vector{EntryBci} : m_probes.bcis(method)) {
            if (admits(Site{method, bci}))
                sites.push_back({method, bci});
        }
    }
    return sites;
}

} // namespace jitlens
