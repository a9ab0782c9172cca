#include "parsers/profile/profile_builder.h"

#include "model/base/hash_mix.h"

namespace jitlens {
namespace {

std::size_t hashOfRecord(const StackFrame& frame)
{
    return hashOf(frame.caller, frame.method, frame.bci, frame.line, frame.tier, frame.isInlined);
}

std::size_t hashOfRecord(const Spot& spot)
{
    return hashOf(spot.address, spot.stack, spot.compilation, spot.stub, spot.where);
}

template <typename Record, typename Ids>
std::size_t internRecord(const Record& record, std::vector<Record>& records, Ids& ids)
{
    records.push_back(record);
    const auto [id, isNew] = ids.insert(static_cast<std::uint32_t>(records.size() - 1));
    if (!isNew)
        records.pop_back();
    return *id;
}

std::string_view withoutHiddenSuffix(std::string_view className)
{
    return className.substr(0, className.find('/'));
}

} // namespace

template <typename Record>
std::size_t ProfileBuilder::HashOfRecord<Record>::operator()(std::uint32_t id) const
{
    return hashOfRecord((*records)[id]);
}

ProfileBuilder::ProfileBuilder(const JitLog& log)
    : m_log(log)
    , m_frames(0, {&m_contents.frames}, {&m_contents.frames})
    , m_spots(0, {&m_contents.spots}, {&m_contents.spots})
{
    for (std::size_t i = 0; i < log.methodCount(); ++i) {
        const StringId holder = log.method(toId<MethodId>(i)).holder;
        if (toIndex(log.methodsOfClass(holder).front()) != i)
            continue;
        m_loggedClasses.emplace(log.text(holder), holder);
        if (const auto stem = withoutHiddenSuffix(log.text(holder)); stem != log.text(holder))
            m_loggedClasses.emplace(stem, holder);
    }
}

MethodId ProfileBuilder::loggedMethod(const MethodName& name) const
{
    auto classes = m_loggedClasses.equal_range(name.holder);
    // From JDK 15 on, all spell a hidden class alike, and thousands can share one stem.
    constexpr int firstJdkWithHiddenClasses = 15;
    if (classes.first == classes.second && m_log.vm().feature() < firstJdkWithHiddenClasses)
        classes = m_loggedClasses.equal_range(withoutHiddenSuffix(name.holder));
    // A stem that several classes share names none of them.
    if (classes.first == classes.second || std::next(classes.first) != classes.second
        || !mayBeSameClass(name.holder, m_log.text(classes.first->second)))
        return MethodId::None;
    MethodId found = MethodId::None;
    for (const MethodId id : m_log.methodsOfClass(classes.first->second)) {
        const Method& method = m_log.method(id);
        if (m_log.text(method.name) != name.name
            || (!name.descriptor.empty() && m_log.text(method.descriptor) != name.descriptor))
            continue;
        if (found != MethodId::None)
            return MethodId::None;
        found = id;
    }
    return found;
}

SampledMethodId ProfileBuilder::method(const MethodName& name)
{
    const MethodId logged = name.holder.empty() ? MethodId::None : loggedMethod(name);
    const auto [known, isNew] = m_methods.try_emplace(logged == MethodId::None ? name : m_log.name(logged),
                                                      toId<SampledMethodId>(m_contents.methods.size()));
    if (isNew)
        m_contents.methods.push_back({known->first, logged});
    return known->second;
}

StackId ProfileBuilder::frame(const StackFrame& frame)
{
    auto& frames = m_contents.frames;
    if (frame.caller != StackId::None) {
        m_firstCallees.resize(frames.size(), StackId::None);
        StackId& first = m_firstCallees[toIndex(frame.caller)];
        if (first == StackId::None) {
            first = toId<StackId>(frames.size());
            frames.push_back(frame);
        }
        if (frames[toIndex(first)] == frame)
            return first;
    }
    return toId<StackId>(internRecord(frame, frames, m_frames));
}

StackId ProfileBuilder::stack(std::span<const StackFrame> frames)
{
    m_lastStack.resize(std::max(m_lastStack.size(), frames.size()), StackId::None);
    StackId id = StackId::None;
    for (std::size_t depth = 0; depth < frames.size(); ++depth) {
        StackFrame each = frames[depth];
        each.caller = id;
        StackId& last = m_lastStack[depth];
        if (last == StackId::None || m_contents.frames[toIndex(last)] != each)
            last = frame(each);
        id = last;
    }
    return id;
}

SpotId ProfileBuilder::spot(const Spot& spot)
{
    auto& spots = m_contents.spots;
    if (spot.stack != StackId::None) {
        m_firstSpots.resize(m_contents.frames.size());
        auto& first = m_firstSpots[toIndex(spot.stack)];
        if (!first) {
            first = toId<SpotId>(spots.size());
            spots.push_back(spot);
        }
        if (spots[toIndex(*first)] == spot)
            return *first;
    }
    return toId<SpotId>(internRecord(spot, spots, m_spots));
}

ThreadId ProfileBuilder::thread(const std::string& name)
{
    const auto [known, isNew] = m_threads.try_emplace(name, toId<ThreadId>(m_contents.threads.size()));
    if (isNew)
        m_contents.threads.push_back(name);
    return known->second;
}

LabelId ProfileBuilder::label(const std::string& text)
{
    const auto [known, isNew] = m_labels.try_emplace(text, toId<LabelId>(m_contents.labels.size()));
    if (isNew)
        m_contents.labels.push_back(text);
    return known->second;
}

StackId ProfileBuilder::withRunningFrames(StackId stack, std::span<const StackFrame> running, bool endsAtCaller)
{
    // The stack's view can be of a neighbouring instruction, with other inlined frames. Of several frames of the
    // compiled method, the one at the expected depth is it, and else the innermost.
    constexpr std::size_t deepestInlining = 100;
    StackId ownFrame = StackId::None;
    StackId id = endsAtCaller || running.empty() ? StackId::None : stack;
    for (std::size_t depth = 1; id != StackId::None && depth <= deepestInlining; ++depth) {
        const StackFrame& each = m_contents.frames[toIndex(id)];
        if (each.method == running.front().method && (ownFrame == StackId::None || depth == running.size()))
            ownFrame = id;
        id = depth >= running.size() && ownFrame != StackId::None ? StackId::None : each.caller;
    }
    if (ownFrame != StackId::None)
        stack = m_contents.frames[toIndex(ownFrame)].caller;
    for (StackFrame each : running) {
        each.caller = stack;
        stack = frame(each);
    }
    return stack;
}

std::shared_ptr<const Profile> ProfileBuilder::finish() &&
{
    m_frames = IdsOf<StackFrame>();
    m_spots = IdsOf<Spot>();
    m_firstCallees = decltype(m_firstCallees)();
    m_firstSpots = decltype(m_firstSpots)();
    return std::make_shared<const Profile>(std::move(m_contents));
}

std::uint32_t sampleTime(Millis time)
{
    return static_cast<std::uint32_t>(std::clamp<Millis>(time, 0, UINT32_MAX));
}

} // namespace jitlens
