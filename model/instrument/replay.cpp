#include "model/instrument/replay.h"

#include <algorithm>

namespace jitlens {

Replay::Replay(Probes& probes, Filter scope, TextOpener openText)
    : m_probes(probes)
    , m_scope(std::move(scope), probes)
    , m_walk(probes)
    , m_openText(std::move(openText))
    , m_onFailure([](const std::string& message) { throw std::runtime_error(message); })
    , m_isStopped([] { return false; })
{
}

Selector Replay::selector(Filter filter)
{
    return {std::move(filter), m_probes, m_scope.filter() == Filter() ? nullptr : &m_scope};
}

std::vector<MethodProbes> Replay::probesByMethod(Filter filter)
{
    Selector chosen = selector(std::move(filter));
    return jitlens::probesByMethod(chosen, m_probes);
}

std::shared_ptr<Binding> Replay::add(Filter filter, std::shared_ptr<const Listener> listener, ListenerFactory factory)
{
    return m_newBindings.emplace_back(
        std::make_shared<Binding>(selector(std::move(filter)), std::move(listener), std::move(factory),
                                  [this](const std::string& message) { m_onFailure(message); }));
}

std::shared_ptr<Binding> Replay::attach(Filter filter, std::shared_ptr<const Listener> listener, Start start)
{
    auto binding = add(std::move(filter), std::move(listener), {});
    for (std::size_t i = 0; start == Start::WithKnown && i < m_knownMethods.size(); ++i)
        introduce(m_knownMethods[i].first, m_knownMethods[i].second, *binding);
    return binding;
}

std::shared_ptr<Binding> Replay::attach(Filter filter, Listener listener)
{
    return add(std::move(filter), std::make_shared<const Listener>(std::move(listener)), {});
}

std::shared_ptr<Binding> Replay::attachFactory(Filter filter, ListenerFactory factory)
{
    return add(std::move(filter), nullptr, std::move(factory));
}

void Replay::follow(std::shared_ptr<const JitLog> log)
{
    m_probes.follow(std::move(log));
    m_scope.forget();
    takeNewBindings();
    for (const auto& binding : m_bindings)
        binding->selector().forget();
}

void Replay::takeNewBindings()
{
    m_bindings.insert(m_bindings.end(), m_newBindings.begin(), m_newBindings.end());
    m_newBindings.clear();
    std::erase_if(m_bindings, [](const auto& binding) { return binding->isDisposed(); });
}

std::vector<Replay::Step> Replay::takeSteps(bool isLast)
{
    const JitLog& log = m_probes.log();
    std::vector<Step> steps;
    const auto& threads = log.vmEvents().threads;
    for (std::uint32_t i = 0; i < threads.size(); ++i) {
        if (std::ranges::find(m_knownThreads, threads[i]) != m_knownThreads.end())
            continue;
        m_knownThreads.push_back(threads[i]);
        steps.push_back({0, threads[i].time, Step::Kind::Thread, i});
    }
    m_delivered.resize(log.compilations().size());
    for (std::uint32_t i = 0; i < m_delivered.size(); ++i) {
        const Compilation& compilation = log.compilations()[i];
        Delivered& delivered = m_delivered[i];
        const auto addOnce = [&](bool isDue, bool& isDelivered, Step::Kind kind, Millis time) {
            if (isDue && !m_skipsCompilations && !std::exchange(isDelivered, true))
                steps.push_back({compilation.run, std::max(time, compilation.time()), kind, i});
        };
        const bool isComplete =
            compilation.taskState == TaskState::Whole || compilation.kind == CompileKind::NativeWrapper;
        addOnce(compilation.outcome != Outcome::Queued && (isComplete || isLast), delivered.compile,
                Step::Kind::Compile, NoTime);
        addOnce(compilation.hasNmethod, delivered.install, Step::Kind::Install, NoTime);
        addOnce(compilation.isRetired, delivered.retire, Step::Kind::Retire, compilation.retired);
        const auto addDeopts = [&](std::span<const Deopt* const> own, std::uint32_t& done, const Deopt* first) {
            for (; done < own.size(); ++done) {
                steps.push_back({compilation.run, std::max(own[done]->time, compilation.time()),
                                 own[done]->isForced() ? Step::Kind::ForcedDeopt : Step::Kind::Deopt,
                                 static_cast<std::uint32_t>(own[done] - first)});
            }
        };
        addDeopts(log.deoptsOf(toId<CompilationId>(i)), delivered.deopts, log.deopts().data());
        addDeopts(log.forcedDeoptsOf(toId<CompilationId>(i)), delivered.forcedDeopts, log.forcedDeopts().data());
    }
    // They are nearly in order, which suits a merge.
    std::ranges::stable_sort(steps);
    return steps;
}

void Replay::play(bool isLast)
{
    m_isMethodKnown.resize(m_probes.log().methodCount());
    for (const Step& step : takeSteps(isLast)) {
        deliverTextBefore(step.time);
        if (isLast)
            deliverSamplesBefore(step.time);
        if (m_isStopped())
            return;
        perform(step);
    }
    deliverTextBefore(INT64_MAX);
    if (isLast)
        deliverSamplesBefore(INT64_MAX);
}

void Replay::deliverSamplesBefore(Millis time)
{
    const auto hearsSamples = [](const auto& binding) { return binding->listener().sample != nullptr; };
    for (takeNewBindings(); std::ranges::any_of(m_bindings, hearsSamples); takeNewBindings()) {
        if (!m_samples) {
            auto profile = m_probes.measurements() ? m_probes.measurements()->run().profile() : nullptr;
            if (!profile)
                return;
            m_samples.emplace(std::move(profile), m_scope, m_probes);
        }
        m_samples->skipTo(m_samplesFrom);
        if (m_isStopped() || !m_samples->deliverNextBefore(time, m_bindings))
            return;
    }
    // As for text, a binding that comes later is not told of the past.
    m_samplesFrom = time;
}

void Replay::deliverTextBefore(Millis time)
{
    const auto hearsText = [](const auto& binding) { return binding->listener().output != nullptr; };
    for (takeNewBindings(); m_openText && std::ranges::any_of(m_bindings, hearsText); takeNewBindings()) {
        if (!m_text)
            m_text = m_openText();
        if (!m_nextLine)
            m_nextLine = m_text->next();
        if (!m_nextLine || m_nextLine->time >= time || m_isStopped())
            return;
        const VmTextLine line = *std::exchange(m_nextLine, std::nullopt);
        for (const auto& binding : m_bindings) {
            if (line.time >= m_textFrom && binding->selector().admitsTime(line.time))
                binding->call(binding->listener().output, line);
        }
    }
    // No one heard the text before this, and a binding that comes later is not told of the past.
    m_textFrom = time == INT64_MAX ? m_textFrom : time;
}

std::span<Binding* const> Replay::audience(const Compilation& compilation, Millis time, bool ofFrames)
{
    m_audience.clear();
    for (const auto& binding : m_bindings) {
        const Listener& listener = binding->listener();
        const bool listens =
            ofFrames ? binding->isFactory() || listener.event || listener.hearsFrames() || listener.allocation
                     : listener.installed || listener.retired;
        if (listens && binding->selector().admits(compilation) && binding->selector().admitsTime(time))
            m_audience.push_back(binding.get());
    }
    return m_audience;
}

void Replay::perform(const Step& step)
{
    const JitLog& log = m_probes.log();
    if (step.kind == Step::Kind::Thread) {
        const CompilerThread& thread = log.vmEvents().threads[step.index];
        for (const auto& binding : m_bindings) {
            if (binding->selector().admits(thread.compiler) && binding->selector().admitsTime(thread.time))
                binding->call(binding->listener().thread, thread);
        }
    } else if (step.kind == Step::Kind::Deopt || step.kind == Step::Kind::ForcedDeopt) {
        const Deopt& deopt = (step.kind == Step::Kind::Deopt ? log.deopts() : log.forcedDeopts())[step.index];
        m_walk.deliver(deopt, audience(log.compilation(deopt.compilation), deopt.time, true));
    } else if (const Compilation& compilation = log.compilations()[step.index]; step.kind == Step::Kind::Compile) {
        introduce(compilation);
        m_walk.deliver(compilation, audience(compilation, step.time, true));
    } else {
        const auto callback = step.kind == Step::Kind::Install ? &Listener::installed : &Listener::retired;
        for (Binding* binding : audience(compilation, step.time, false)) {
            if (binding->selector().admitsWithFile(compilation.method))
                binding->call(binding->listener().*callback, compilation);
        }
    }
}

void Replay::introduce(const Compilation& compilation)
{
    const auto introduceOnce = [&](MethodId method) {
        if (m_isMethodKnown[toIndex(method)])
            return;
        m_isMethodKnown[toIndex(method)] = true;
        const auto holder = toIndex(m_probes.log().method(method).holder);
        m_isClassKnown.resize(std::max(m_isClassKnown.size(), holder + 1));
        const bool isClassNew = !m_isClassKnown[holder];
        m_isClassKnown[holder] = true;
        m_knownMethods.emplace_back(method, isClassNew);
        // Those that were attached in this step too, or they would miss the method for good.
        for (const auto& binding : std::vector(m_newBindings))
            introduce(method, isClassNew, *binding);
        for (const auto& binding : m_bindings)
            introduce(method, isClassNew, *binding);
    };
    introduceOnce(compilation.method);
    for (const Frame& frame : compilation.decisions.frames) {
        if (frame.inlined)
            introduceOnce(frame.method);
    }
}

void Replay::introduce(MethodId method, bool isClassNew, Binding& binding)
{
    const Listener& listener = binding.listener();
    if (isClassNew && listener.newClass) {
        const auto className = m_probes.log().text(m_probes.log().method(method).holder);
        if (binding.selector().admitsClass(className))
            binding.call(listener.newClass, className);
    }
    if (listener.newMethod && binding.selector().admitsWithFile(method))
        binding.call(listener.newMethod, method);
}

} // namespace jitlens
