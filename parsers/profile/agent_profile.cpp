#include "parsers/profile/agent_profile.h"

#include "model/base/input_error.h"
#include "model/text/wording.h"
#include "parsers/agent/agent_records.h"
#include "parsers/agent/record_fields.h"
#include "parsers/profile/code_locator.h"

#include <fmt/format.h>

#include <cmath>

namespace jitlens {
namespace {

using AgentFormat::StackSource;

class AgentSampleReader
{
public:
    AgentSampleReader(const AssemblyBuilder& assemblies, const AgentCodeReader& code)
        : m_log(assemblies.log())
        , m_file(*code.file())
        , m_builder(m_log)
        , m_locator(assemblies, code, m_builder)
        , m_stacks(m_file.frames.size(), StackId::None)
    {
    }

    std::shared_ptr<const Profile> read() &&
    {
        ProfileInfo& info = m_builder.info();
        info.path = m_file.path;
        info.format = "agent";
        if (m_file.lostSamples > 0)
            info.warnings.push_back(
                fmt::format("The agent had no room for {}.", counted(m_file.lostSamples, "sample")));
        if (!namesItsThreads())
            info.notes.emplace_back(
                "JDK 8 does not name its own threads, so those of the compilers and the GC are told "
                "by their kind, and include a few others.");
        try {
            AgentRecords records(*m_file.input, m_file.indexedBytes);
            while (const auto record = records.next())
                take(*record);
        } catch (const InputError& error) {
            info.warnings.emplace_back(error.what());
        }
        if (hasCutStacks()) {
            info.notes.push_back(fmt::format("Some stacks are deeper than {} frames, and lack the outer ones. So the "
                                             "totals of outer methods are too low.",
                                             AgentFormat::MostFrames));
        }
        return std::move(m_builder).finish();
    }

private:
    struct Thread
    {
        ThreadId id{};
        Where whereWithoutJava = Where::Other;
        bool hasRunJava = false;
    };

    bool namesItsThreads() const { return m_feature != 8; }

    void take(const AgentRecord& record)
    try {
        RecordFields in(record.bytes);
        if (record.kind == AgentFormat::Record::Thread) {
            const auto number = in.u32();
            nameThread(number, std::string(in.text()));
        } else if (record.kind == AgentFormat::Record::Sample) {
            takeSample(in);
        } else if (record.kind == AgentFormat::Record::Allocation) {
            takeAllocation(in);
        }
    } catch (const FormatError&) {
        const auto warning = m_file.path + " has damaged samples, which are left out. Copy or record it again.";
        if (std::ranges::count(m_builder.info().warnings, warning) == 0)
            m_builder.info().warnings.push_back(warning);
    }

    void nameThread(std::uint32_t number, std::string name)
    {
        // The main thread gets this name as it ends, while its last samples still wait to be written.
        if (name == "DestroyJavaVM" && m_threads.contains(number))
            return;
        // The JVM tells the system the name of each thread but that one.
        if (name == "java" && namesItsThreads())
            name = "main";
        m_threads[number] = {m_builder.thread(name), whereOfThread(name)};
    }

    bool hasCutStacks() const
    {
        std::vector<int> depths(m_file.frames.size());
        for (std::size_t i = 1; i < depths.size(); ++i) {
            depths[i] = depths[m_file.frames[i].caller] + 1;
            if (depths[i] >= AgentFormat::MostFrames && m_stacks[i] != StackId::None)
                return true;
        }
        return false;
    }

    Millis timeIn(RecordFields& in) const { return static_cast<Millis>(in.u64() / 1000) - m_log.vm().startTime; }

    Thread& threadIn(RecordFields& in)
    {
        const auto [known, isNew] = m_threads.try_emplace(in.u32());
        if (isNew)
            known->second.id = m_builder.thread(fmt::format("thread {}", known->first));
        return known->second;
    }

    std::uint32_t frameIn(RecordFields& in) const
    {
        const auto frame = in.u32();
        if (frame >= m_file.frames.size())
            throw FormatError("a sample has an unknown frame");
        return frame;
    }

    StackId stackOf(std::uint32_t innermost)
    {
        m_unseen.clear();
        for (auto id = innermost; id != 0 && m_stacks[id] == StackId::None; id = m_file.frames[id].caller)
            m_unseen.push_back(id);
        std::ranges::reverse(m_unseen);
        for (const std::uint32_t id : m_unseen) {
            const AgentFrame& frame = m_file.frames[id];
            m_stacks[id] = m_builder.frame({.caller = m_stacks[frame.caller],
                                            .method = m_locator.methodOf(frame.method),
                                            .bci = std::max(frame.bci, EntryBci)});
        }
        return m_stacks[innermost];
    }

    Where whereWithoutJava(const Thread& thread, StackSource source) const
    {
        if (namesItsThreads() || thread.hasRunJava)
            return thread.whereWithoutJava;
        return source == StackSource::NoJavaThread ? Where::Gc : Where::Compiler;
    }

    Spot javaSpot(std::uint64_t address, Millis time, std::uint32_t frame, StackSource source)
    {
        // What AsyncGetCallTrace gives a native method.
        constexpr int nativeBci = -3;
        if (source == StackSource::Deoptimising)
            return {.stub = m_builder.label(std::string(DeoptimisationLabel)), .where = Where::Runtime};
        const StackId stack = stackOf(frame);
        const auto code = m_locator.locate(address, time);
        if (!code)
            return {.stack = stack, .where = m_file.frames[frame].bci == nativeBci ? Where::Native : Where::Runtime};
        Spot spot = code->spot;
        const bool endsAtCaller = source == StackSource::FromCaller;
        spot.stack = m_builder.withRunningFrames(stack, code->frames, endsAtCaller);
        // The JVM cannot walk a frame that is half built or half gone.
        spot.isCallOverhead |= endsAtCaller && isCompiledCode(spot.where);
        if (spot.where == Where::Interpreter && source == StackSource::Walked && stack != StackId::None) {
            StackFrame top = m_builder.contents().frames[toIndex(stack)];
            top.tier = Where::Interpreter;
            spot.stack = m_builder.frame(top);
        }
        return spot;
    }

    void takeSample(RecordFields& in)
    {
        const Millis time = timeIn(in);
        Thread& thread = threadIn(in);
        const std::uint64_t address = in.u64();
        const auto frame = frameIn(in);
        const auto source = static_cast<StackSource>(in.u8());
        const bool runsJava = source != StackSource::NoJavaThread && source != StackSource::NoJavaFrames
                              && (frame != 0 || thread.whereWithoutJava == Where::Other);
        thread.hasRunJava |= frame != 0;
        const Spot spot =
            runsJava ? javaSpot(address, time, frame, source) : Spot{.where = whereWithoutJava(thread, source)};
        m_builder.add(Sample{sampleTime(time), thread.id, m_builder.spot(spot)});
    }

    void takeAllocation(RecordFields& in)
    {
        AllocationSample sample{
            .time = sampleTime(timeIn(in)), .thread = threadIn(in).id, .stack = stackOf(frameIn(in))};
        constexpr std::uint64_t largestObject = std::uint64_t{1} << 35;
        const auto size = static_cast<double>(std::clamp<std::uint64_t>(in.u64(), 1, largestObject));
        const double meanBytes = std::max(in.u32(), 1U);
        // The JVM draws the bytes between samples from an exponential distribution, so this is an object's chance.
        const double chance = -std::expm1(-size / meanBytes);
        sample.bytes = std::llround(size / chance);
        sample.className = m_builder.label(classNameOfSignature(in.text()));
        m_builder.add(sample);
    }

    const JitLog& m_log;
    const int m_feature = m_log.vm().feature();
    const AgentFile& m_file;
    ProfileBuilder m_builder;
    CodeLocator m_locator;
    std::vector<StackId> m_stacks; // by the agent's frame
    std::vector<std::uint32_t> m_unseen;
    std::unordered_map<std::uint32_t, Thread> m_threads;
};

} // namespace

AgentProfile::AgentProfile(std::shared_ptr<const JitLog> log, std::shared_ptr<const AgentCodeReader> code)
    : m_log(std::move(log))
    , m_code(std::move(code))
{
}

std::shared_ptr<const Profile> AgentProfile::profile() const
{
    std::call_once(m_reading, [this] {
        if (const AgentFile* file = m_code->file(); file && file->samples + file->allocations > 0)
            m_profile = AgentSampleReader(AssemblyBuilder(m_log, m_code), *m_code).read();
    });
    return m_profile;
}

} // namespace jitlens
