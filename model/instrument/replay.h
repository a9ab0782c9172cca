#pragma once

#include "model/instrument/frame_walk.h"
#include "model/instrument/named_probes.h"
#include "model/instrument/sample_feed.h"

namespace jitlens {

// Plays a run once, in the order of time, to all that are attached. docs/scripts.md defines the order.
class Replay
{
public:
    enum class Start : std::uint8_t { WithNext, WithKnown };

    // No binding hears what the scope leaves out.
    explicit Replay(Probes& probes, Filter scope = {}, TextOpener openText = {});

    std::vector<Site> probes(Filter filter) { return selector(std::move(filter)).probes(); }
    std::vector<MethodProbes> probesByMethod(Filter filter);
    const Filter& scope() const { return m_scope.filter(); }

    // From a callback, a binding begins with the next step. WithKnown first gives it the classes and methods so far.
    std::shared_ptr<Binding> attach(Filter filter, std::shared_ptr<const Listener> listener,
                                    Start start = Start::WithNext);
    std::shared_ptr<Binding> attach(Filter filter, Listener listener);
    std::shared_ptr<Binding> attachFactory(Filter filter, ListenerFactory factory);

    // Hears why a listener was detached. Without one, the failure ends the replay as an exception.
    void onFailure(Binding::FailureHandler handler) { m_onFailure = std::move(handler); }
    // Asked between steps.
    void stopWhen(std::function<bool()> isStopped) { m_isStopped = std::move(isStopped); }

    // Delivers all that has not been delivered.
    void finish() { play(true); }
    // Leaves out all but deoptimisations, which is far quicker.
    void skipCompilations() { m_skipsCompilations = true; }
    // The same for a log that still grows, but for samples and the compilations whose tasks are not whole yet.
    void catchUp() { play(false); }
    // A later snapshot of the same run.
    void follow(std::shared_ptr<const JitLog> log);

private:
    struct Step
    {
        enum class Kind : std::uint8_t { Thread, Compile, Install, Deopt, Retire, ForcedDeopt };

        std::uint8_t run = 0;
        Millis time = NoTime;
        Kind kind{};
        std::uint32_t index = 0; // of the thread, compilation or deopt

        auto operator<=>(const Step&) const = default;
    };
    struct Delivered
    {
        bool compile = false;
        bool install = false;
        bool retire = false;
        std::uint32_t deopts = 0;
        std::uint32_t forcedDeopts = 0;
    };

    std::shared_ptr<Binding> add(Filter filter, std::shared_ptr<const Listener> listener, ListenerFactory factory);
    Selector selector(Filter filter);
    void play(bool isLast);
    std::vector<Step> takeSteps(bool isLast);
    void perform(const Step& step);
    std::span<Binding* const> audience(const Compilation& compilation, Millis time, bool ofFrames);
    void introduce(const Compilation& compilation);
    void introduce(MethodId method, bool isClassNew, Binding& binding);
    void deliverTextBefore(Millis time);
    void deliverSamplesBefore(Millis time);
    void takeNewBindings();

    Probes& m_probes;
    Selector m_scope;
    FrameWalk m_walk;
    TextOpener m_openText;
    std::unique_ptr<VmTextCursor> m_text;
    std::optional<VmTextLine> m_nextLine;
    Millis m_textFrom = NoTime;
    bool m_skipsCompilations = false;
    std::optional<SampleFeed> m_samples;
    Millis m_samplesFrom = NoTime;
    Binding::FailureHandler m_onFailure;
    std::function<bool()> m_isStopped;

    std::vector<std::shared_ptr<Binding>> m_bindings;
    std::vector<std::shared_ptr<Binding>> m_newBindings;
    std::vector<Binding*> m_audience;
    std::vector<Delivered> m_delivered;
    std::vector<CompilerThread> m_knownThreads;
    std::vector<std::pair<MethodId, bool>> m_knownMethods; // with whether it was its class's first
    std::vector<bool> m_isMethodKnown;
    std::vector<bool> m_isClassKnown; // by StringId
};

} // namespace jitlens
