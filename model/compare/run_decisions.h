#pragma once

#include "model/compare/method_keys.h"
#include "model/instrument/probes.h"
#include "model/run/run.h"

namespace jitlens {

// One run's final decisions, frame by frame. It caches, so one thread uses it at a time.
class RunDecisions
{
public:
    explicit RunDecisions(const Run& run);
    RunDecisions(const RunDecisions&) = delete;
    RunDecisions& operator=(const RunDecisions&) = delete;

    const JitLog& log() const { return *m_log; }
    const std::shared_ptr<const JitLog>& sharedLog() const { return m_log; }
    const MethodKeys& keys() const { return m_keys; }
    Probes& probes() { return m_probes; }
    const std::shared_ptr<ClassSource>& classes() const { return m_classes; }
    const Inspector& inspector() const { return *m_inspector; }

    // In the order of bcis.
    std::span<const Event* const> eventsIn(FrameRef frame);
    std::span<const Event* const> eventsAt(FrameRef frame, int bci);
    EventView view(FrameRef frame, const Event* event) const { return {&m_log->compilation(frame.compilation), event}; }

    // True only if the run's class file is there, and lacks the method.
    bool lacks(const MethodName& method);

    // The code that ran: the method's best compilation, then each OSR entry's own of that tier. Where only callers took
    // it to the top tier, all their copies.
    std::vector<FrameRef> judgedFrames(MethodId method) const;

private:
    std::shared_ptr<const JitLog> m_log;

    std::shared_ptr<ClassSource> m_classes;
    std::shared_ptr<const Inspector> m_inspector;
    MethodKeys m_keys;
    Probes m_probes;
    std::unordered_map<CompilationId, std::vector<const Event*>> m_events;
};

// Inlined, or replaced by an intrinsic.
bool isAbsorbedCall(const Event& event);
// A call in the machine code, at a site that had run.
bool isRemainingCall(const Event& event);
bool isElimination(const Event& event);

} // namespace jitlens
