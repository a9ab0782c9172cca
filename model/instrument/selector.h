#pragma once

#include "model/instrument/filter.h"
#include "model/instrument/probes.h"
#include "model/log/method_pattern.h"

#include <algorithm>

namespace jitlens {

// A filter applied to one run. Terms that can take a class file are asked last.
class Selector
{
public:
    // What the scope, a wider choice of the user's, leaves out stays out.
    Selector(Filter filter, Probes& probes, Selector* scope = nullptr);

    const Filter& filter() const { return m_filter; }

    // Each asks only the terms that are about its argument.
    bool admits(Compiler compiler) const;
    bool admits(const Compilation& compilation) const;
    bool admitsTime(Millis time) const
    {
        const auto holdsIt = [&](Range range) { return range.contains(time); };
        return (m_filter.times.empty() || std::ranges::any_of(m_filter.times, holdsIt))
               && (!m_scope || m_scope->admitsTime(time));
    }
    bool admitsClass(std::string_view className) const;
    bool admits(MethodId method);
    // These two are for sampled frames, which the log need not have. They do not ask the scope.
    bool admits(const MethodName& name) const;
    bool admits(std::string_view className, const SourcePlace& place) const;
    // These three are for counted methods, which the log need not have either. They do.
    bool admitsOwnerOfClass(std::string_view className) const
    {
        return admitsOwnerOf(className) && (!m_scope || m_scope->admitsOwnerOfClass(className));
    }
    bool admitsWithScope(const MethodName& name) const
    {
        return admits(name) && (!m_scope || m_scope->admitsWithScope(name));
    }
    // For an admitted method.
    bool admits(const MethodName& name, int bci);
    bool admitsWithFile(MethodId method);
    bool admits(Site site);
    // The event's own terms and its site's, for a compilation and time that are admitted.
    bool admitsWithin(const EventView& event) { return admits(*event.event) && admits(event.site()); }

    // Every term.
    bool passes(const EventView& event);
    // A compilation as a whole: its method and time, and if the filter asks about sites or events, one that passes.
    bool passes(const Compilation& compilation);
    // In the order of the log's methods, then by bci. Terms about events leave the probes that have such an event.
    std::vector<Site> probes();

    bool asksAboutMethods() const
    {
        return !m_included.empty() || !m_excluded.empty() || m_filter.isMineOnly || m_filter.owners.any();
    }
    bool asksAboutSource() const { return !m_filter.files.empty() || !m_filter.lines.empty(); }
    bool asksAboutEvents() const
    {
        return m_filter.kinds.any() || !m_filter.reasons.empty() || (m_scope && m_scope->asksAboutEvents());
    }
    bool asksAboutCompilations() const
    {
        return m_filter.compilers.any() || m_filter.tiers.any() || !m_filter.compileIds.empty()
               || !m_filter.times.empty() || (m_scope && m_scope->asksAboutCompilations());
    }
    // After the probes have moved on to a later snapshot.
    void forget();

private:
    bool admits(const Event& event)
    {
        return (m_filter.kinds.none() || m_filter.kinds[toIndex(event.kind)])
               && (m_filter.reasons.empty() || admitsReason(event.reason)) && (!m_scope || m_scope->admits(event));
    }
    bool admitsOwnerOf(std::string_view className) const;
    bool asksAboutMeasurements() const { return m_filter.leastHeat || m_filter.leastExecutions; }
    bool admitsMeasurementsOf(const MethodName& name, int bci);
    bool admitsReason(StringId reason);
    bool admitsFile(MethodId method);
    bool admitsFile(std::string_view className, const std::string& file) const;
    bool admitsLine(int line) const;
    bool hasAdmittedCopy(MethodId method) const;

    Filter m_filter;
    Probes& m_probes;
    Selector* m_scope;
    std::vector<MethodPattern> m_included;
    std::vector<MethodPattern> m_excluded;
    std::vector<std::optional<bool>> m_methodVerdicts;
    std::vector<std::optional<bool>> m_reasonVerdicts;
};

} // namespace jitlens
