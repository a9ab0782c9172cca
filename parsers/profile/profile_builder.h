#pragma once

#include "model/log/jit_log.h"
#include "model/profile/profile.h"

#include <tsl/robin_set.h>

#include <map>
#include <unordered_map>

namespace jitlens {

// What each reader of samples fills. It stores everything once, and joins methods to the log's.
class ProfileBuilder
{
public:
    explicit ProfileBuilder(const JitLog& log);
    ProfileBuilder(const ProfileBuilder&) = delete;
    ProfileBuilder& operator=(const ProfileBuilder&) = delete;

    ProfileInfo& info() { return m_contents.info; }
    const ProfileContents& contents() const { return m_contents; }

    // Without a descriptor, it joins the log's method only if that has no overload. Readers remember the result.
    SampledMethodId method(const MethodName& name);
    StackId frame(const StackFrame& frame);
    // Of frames without callers, outermost first.
    StackId stack(std::span<const StackFrame> frames);
    SpotId spot(const Spot& spot);
    ThreadId thread(const std::string& name);
    LabelId label(const std::string& text);
    // The stack with the frames of the code that was running, outermost first, in place of its own view of them.
    StackId withRunningFrames(StackId stack, std::span<const StackFrame> running, bool endsAtCaller);

    void add(const Sample& sample) { m_contents.samples.push_back(sample); }
    void add(const AllocationSample& sample) { m_contents.allocations.push_back(sample); }
    std::shared_ptr<const Profile> finish() &&;

private:
    // Hashes and compares ids by their records, so that a table of them holds no second copy.
    template <typename Record>
    struct HashOfRecord
    {
        const std::vector<Record>* records = nullptr;

        std::size_t operator()(std::uint32_t id) const;
    };
    template <typename Record>
    struct SameRecord
    {
        const std::vector<Record>* records = nullptr;

        bool operator()(std::uint32_t left, std::uint32_t right) const { return (*records)[left] == (*records)[right]; }
    };
    // It stores the hashes, since each look at a record is a cache miss.
    template <typename Record>
    using IdsOf =
        tsl::robin_set<std::uint32_t, HashOfRecord<Record>, SameRecord<Record>, std::allocator<std::uint32_t>, true>;

    MethodId loggedMethod(const MethodName& name) const;

    const JitLog& m_log;
    // By the class's name up to a hidden class's suffix.
    std::unordered_multimap<std::string_view, StringId> m_loggedClasses;
    ProfileContents m_contents;
    std::map<MethodName, SampledMethodId> m_methods;
    IdsOf<StackFrame> m_frames;
    IdsOf<Spot> m_spots;
    // By frame. Most have one callee and one spot, which so stay out of the tables.
    std::vector<StackId> m_firstCallees;
    std::vector<std::optional<SpotId>> m_firstSpots;
    // A stack mostly starts as the one before it does.
    std::vector<StackId> m_lastStack;
    std::unordered_map<std::string, ThreadId> m_threads;
    std::unordered_map<std::string, LabelId> m_labels{{"", LabelId::None}};
};

// A time on the log's clock, as a sample keeps it.
std::uint32_t sampleTime(Millis time);

} // namespace jitlens
