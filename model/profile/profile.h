#pragma once

#include "model/base/group_index.h"
#include "model/log/method_name.h"
#include "model/profile/where.h"

#include <memory>

namespace jitlens {

enum class SampledMethodId : std::uint32_t { None = UINT32_MAX };
// A node of the call tree. It stands for the whole stack that ends in it.
enum class StackId : std::uint32_t { None = UINT32_MAX };
enum class SpotId : std::uint32_t {};
enum class ThreadId : std::uint32_t {};
// One of a profile's names for stubs and classes.
enum class LabelId : std::uint32_t { None = 0 };

// A profile has its own, since the log names no method that only the interpreter ran.
struct SampledMethod
{
    // Spelled as in the log, if that has the method. Code that is not Java has no holder. The descriptor is empty where
    // neither the profile nor the log tells it.
    MethodName name;
    MethodId logged = MethodId::None;

    bool isJava() const { return !name.holder.empty(); }
};

struct StackFrame
{
    StackId caller = StackId::None; // an earlier one
    SampledMethodId method{};
    // EntryBci also where the profile does not tell it.
    std::int32_t bci = EntryBci;
    // Only where the profile itself tells it.
    std::int32_t line = Unknown;
    // Both only as far as they were seen. The agent sees them for the code that was running, and not for its callers.
    Where tier = Where::Java;
    bool isInlined = false;

    bool operator==(const StackFrame&) const = default;
};

// All that samples can have in common, but their time and thread.
struct Spot
{
    // Of the instruction that was next; 0 outside an nmethod of the log.
    std::uint64_t address = 0;
    // In a stub or the runtime, it ends in the Java frame that called there.
    StackId stack = StackId::None;
    CompilationId compilation = CompilationId::None;
    LabelId stub = LabelId::None;
    Where where = Where::Other;
    // Compiled code that was building its frame or taking it down, which inlining would save.
    bool isCallOverhead = false;

    bool operator==(const Spot&) const = default;
};

struct Sample
{
    std::uint32_t time = 0; // Millis on the log's clock, if the profile has times
    ThreadId thread{};
    SpotId spot{};
    std::uint32_t count = 1;
};

struct AllocationSample
{
    std::uint32_t time = 0;
    ThreadId thread{};
    StackId stack = StackId::None;
    LabelId className{};
    // All the bytes that this sample stands for.
    std::int64_t bytes = 0;
};

// What a profile is, and what it can tell.
struct ProfileInfo
{
    std::string path;
    std::string_view format; // "agent", "jfr", "perf" or "collapsed"
    // Empty for CPU time. Otherwise what was counted: "branch-misses".
    std::string event;
    // Otherwise it joins the log by method and bci only: it has no compilations, addresses or times.
    bool isOfSameRun = true;
    bool hasTimes = true;
    bool hasBcis = true;
    // It tells a dispatch stub, and a callee that is building its frame, from other code.
    bool showsCallOverhead = true;
    // It samples the compilers' and the collector's threads too.
    bool hasAllThreads = true;
    // What a reader of the figures has to know, such as that they are of another run.
    std::vector<std::string> notes;
    // Damage, and samples that were lost.
    std::vector<std::string> warnings;
};

struct ProfileContents
{
    ProfileInfo info;
    std::vector<SampledMethod> methods;
    std::vector<StackFrame> frames;
    std::vector<Spot> spots;
    std::vector<std::string> threads; // those of one name are one
    std::vector<std::string> labels{""};
    std::vector<Sample> samples; // in the file's order, which is not quite that of time
    std::vector<AllocationSample> allocations;
};

// The samples of one run, joined to its log. Immutable.
class Profile
{
public:
    explicit Profile(ProfileContents contents);

    const ProfileContents& contents() const { return m_contents; }
    const ProfileInfo& info() const { return m_contents.info; }
    std::span<const Sample> samples() const { return m_contents.samples; }
    std::span<const AllocationSample> allocations() const { return m_contents.allocations; }
    std::span<const Spot> spots() const { return m_contents.spots; }
    std::span<const StackFrame> frames() const { return m_contents.frames; }
    std::span<const SampledMethod> methods() const { return m_contents.methods; }
    std::span<const std::string> threads() const { return m_contents.threads; }

    const Spot& spot(SpotId id) const { return m_contents.spots[toIndex(id)]; }
    const StackFrame& frame(StackId id) const { return m_contents.frames[toIndex(id)]; }
    const SampledMethod& method(SampledMethodId id) const { return m_contents.methods[toIndex(id)]; }
    const SampledMethod& methodAt(StackId id) const { return method(frame(id).method); }
    const std::string& label(LabelId id) const { return m_contents.labels[toIndex(id)]; }

    // None if no stack has it.
    SampledMethodId find(const MethodName& name) const;
    std::span<const StackId> framesOf(SampledMethodId method) const { return m_framesByMethod[method]; }
    // None gives the outermost frames.
    std::span<const StackId> calleesOf(StackId caller) const;
    // Some sample was placed in an nmethod of the log, and so has a compilation and an address.
    bool hasAddresses() const { return m_compilationCount > 0; }
    std::span<const SpotId> spotsIn(CompilationId compilation) const;
    // The innermost Java frame; in a stack without one, the innermost.
    StackId innermostJava(StackId stack) const;

private:
    ProfileContents m_contents;
    std::vector<SampledMethodId> m_methodsByName;
    GroupIndex<SampledMethodId, StackId> m_framesByMethod;
    GroupIndex<StackId, StackId> m_callees;
    std::size_t m_compilationCount = 0;
    GroupIndex<CompilationId, SpotId> m_spotsByCompilation;
};

class ProfileSource
{
public:
    virtual ~ProfileSource() = default;
    // Null if the run has none. The first call can take long. Any thread can ask.
    virtual std::shared_ptr<const Profile> profile() const = 0;
};

} // namespace jitlens
