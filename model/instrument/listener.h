#pragma once

#include "model/log/vm_events.h"
#include "model/profile/profile.h"

#include <functional>
#include <memory>

namespace jitlens {

// One copy of a method: a compilation's root, a frame inlined into it, or a frame on a fired trap's stack.
struct FrameView
{
    const Compilation* compilation = nullptr;
    FrameId id = FrameId::Root;
    const Deopt* deopt = nullptr;

    Frame frame() const { return deopt ? deopt->frames[toIndex(id)] : compilation->frame(id); }
    std::vector<Site> path() const { return inlinePath(deopt ? deopt->frames : compilation->decisions.frames, id); }
};

// One copy of an allocating instruction in installed code.
struct AllocationSite
{
    enum class State : std::uint8_t {
        Allocated,  // the log gives no sign that it is gone
        Eliminated, // perhaps only in part: one instruction can make several objects
        Unreached,  // behind a trap, so it was not compiled
    };

    FrameView frame;
    int bci = 0;
    std::string className;
    bool isArray = false;
    State state = State::Allocated;
};

constexpr std::array<std::string_view, 3> AllocationStateNames{"allocated", "eliminated", "unreached"};

// What is left empty is not heard, and costs nothing. An argument lives as long as the log's snapshot.
struct Listener
{
    std::function<void(const EventView&)> event;
    std::function<void(const FrameView&)> enter;
    std::function<void(const FrameView&)> leave;
    // In place of leave, for the root of a compilation that failed or never finished.
    std::function<void(const FrameView&, std::string_view reason)> fail;

    std::function<void(std::string_view className)> newClass;
    std::function<void(MethodId)> newMethod;
    std::function<void(const Compilation&)> installed;
    std::function<void(const Compilation&)> retired;
    std::function<void(const CompilerThread&)> thread;
    std::function<void(const AllocationSite&)> allocation;
    std::function<void(const VmTextLine&)> output;
    std::function<void(const Profile&, const Sample&)> sample;

    bool hearsFrames() const { return enter || leave || fail; }
};

// Called on a probe's first event. Its listener hears that probe's events and their frames; null hears nothing.
using ListenerFactory = std::function<std::shared_ptr<const Listener>(Site probe)>;

} // namespace jitlens
