#include "model/log/jit_log.h"

#include "model/log/synthetic_names.h"

namespace jitlens {

JitLog::JitLog(LogContents contents)
{
    const auto data = std::make_shared<Data>();
    m_data = data;
    data->contents = std::move(contents);
    data->ranking.emplace(compilations(), methodCount());
    data->methodsByHolder = {data->contents.strings.size(), [&](auto add) {
                                 for (std::size_t i = 0; i < methodCount(); ++i)
                                     add(data->contents.methods[i].holder, toId<MethodId>(i));
                             }};
    for (const Method& each : data->contents.methods)
        data->holders.try_emplace(text(each.holder), each.holder);
    data->compilationsByMethod = {methodCount(), [&](auto add) {
                                      for (const auto& compilation : compilations())
                                          add(compilation.method, idOf(compilation));
                                  }};
    data->framesByMethod = {methodCount(), [&](auto add) {
                                for (const auto& compilation : compilations()) {
                                    const auto frames = compilation.decisions.frames;
                                    for (std::size_t i = 0; i < frames.size(); ++i)
                                        add(frames[i].method, FrameRef{idOf(compilation), toId<FrameId>(i)});
                                }
                            }};
    data->deoptsByCompilation = {compilations().size(), [&](auto add) {
                                     for (const auto& deopt : deopts())
                                         add(deopt.compilation, &deopt);
                                 }};
    data->forcedByCompilation = {compilations().size(), [&](auto add) {
                                     for (const auto& deopt : forcedDeopts())
                                         add(deopt.compilation, &deopt);
                                 }};
    data->givenUpByMethod = {methodCount(), [&](auto add) {
                                 for (const GivenUp& each : vmEvents().givenUp)
                                     add(each.method, &each);
                             }};
    data->sampledByCaller = {methodCount(), [&](auto add) {
                                 for (const SampledInlining& each : data->contents.sampledInlining)
                                     add(each.call.method, &each);
                             }};
    data->sampledByCallee = {methodCount(), [&](auto add) {
                                 for (const SampledInlining& each : data->contents.sampledInlining)
                                     add(each.callee, &each);
                             }};
    for (const Compilation& each : compilations()) {
        data->endTime = std::max({data->endTime, each.time(), each.finished, each.retired});
        if (each.isOfAnotherClass)
            data->classesWithNamesakes.insert(method(each.method).holder);
    }
    for (const Deopt& each : deopts())
        data->endTime = std::max(data->endTime, each.time);
    for (const CodeCacheEvent& each : vmEvents().codeCache)
        data->endTime = std::max(data->endTime, each.time);
}

JitLog JitLog::withSourceNames(std::shared_ptr<const SourceNames> names) const
{
    JitLog log = *this;
    log.m_sourceNames = std::move(names);
    return log;
}

MethodName JitLog::named(MethodName method) const
{
    method.sourceNames = m_sourceNames;
    return method;
}

std::string JitLog::plainClassName(const std::string& className) const
{
    return jitlens::plainClassName(className, m_sourceNames.get());
}

MethodName JitLog::name(MethodId id) const
{
    const Method& parts = method(id);
    return {std::string(text(parts.holder)), std::string(text(parts.name)), std::string(text(parts.descriptor)),
            m_sourceNames};
}

std::optional<MethodId> JitLog::findMethod(const MethodName& name) const
{
    const auto holder = m_data->holders.find(name.holder);
    if (holder == m_data->holders.end())
        return std::nullopt;
    for (const MethodId id : m_data->methodsByHolder[holder->second]) {
        if (text(method(id).name) == name.name && text(method(id).descriptor) == name.descriptor)
            return id;
    }
    return std::nullopt;
}

CompilationId JitLog::idOf(const Compilation& compilation) const
{
    return toId<CompilationId>(&compilation - compilations().data());
}

bool JitLog::holds(FrameRef ref) const
{
    return toIndex(ref.compilation) < compilations().size()
           && (ref.frame == FrameId::Root || toIndex(ref.frame) < compilation(ref.compilation).decisions.frames.size());
}

const BrokenDependency* JitLog::dependencyThatRetired(const Compilation& code) const
{
    return code.brokenDependency == Unknown ? nullptr : &vmEvents().brokenDependencies[code.brokenDependency];
}

std::vector<const Deopt*> JitLog::allDeoptsOf(CompilationId id) const
{
    std::vector all(deoptsOf(id).begin(), deoptsOf(id).end());
    all.insert(all.end(), forcedDeoptsOf(id).begin(), forcedDeoptsOf(id).end());
    return all;
}

bool JitLog::wasLostWithNoFrame(CompilationId id) const
{
    if (const RetireCause cause = compilation(id).retireCause;
        cause == RetireCause::Deoptimised || cause == RetireCause::Invalidated)
        return deoptsOf(id).empty() && forcedDeoptsOf(id).empty();
    const auto isOfLoss = [](const Deopt* each) {
        return each->counts() && each->event.cause == Cause::BrokenAssumption;
    };
    return compilation(id).isTopTier() && compilation(id).brokenDependency != Unknown
           && std::ranges::none_of(forcedDeoptsOf(id), isOfLoss);
}

int JitLog::deoptimisationsOf(CompilationId id) const
{
    const auto counts = [](const Deopt* each) { return each->counts(); };
    return static_cast<int>(std::ranges::count_if(deoptsOf(id), counts)
                            + std::ranges::count_if(forcedDeoptsOf(id), counts))
           + (wasLostWithNoFrame(id) ? 1 : 0);
}

void JitLog::forEachEvent(CompilationId id, const std::function<void(const EventView&)>& visit) const
{
    const Compilation& owner = compilation(id);
    for (const Event& event : owner.decisions.events)
        visit({&owner, &event});
    for (const Deopt* deopt : allDeoptsOf(id))
        visit(view(*deopt));
}

} // namespace jitlens
