#include "model/base/input_error.h"
#include "model/text/wording.h"
#include "parsers/java_text.h"
#include "parsers/jfr/jfr_stack.h"
#include "parsers/jfr/jfr_survey.h"
#include "parsers/profile/named_stacks.h"
#include "parsers/profile/profile_readers.h"

#include <fmt/format.h>

namespace jitlens {
namespace {

// Process ids repeat, in containers with every run, so the time has to agree too.
bool isJfrOfRun(const JfrSurvey& survey, const JitLog& log)
{
    constexpr Millis leeway = 2000;
    const VmInfo& vm = log.vm();
    // Early updates of JDK 8 give no pid.
    if (survey.hasSeveralJvms || vm.startTime <= 0 || (survey.vm.process != 0 && survey.vm.process != vm.process))
        return false;
    const Millis later = survey.vm.startTime - vm.startTime;
    // An agent that attached counts from that moment.
    if (log.format().isOnlyCode && later < 0)
        return survey.vm.startTime > 0 && survey.lastStart + leeway >= vm.startTime;
    // JFR's start is the end of the JVM's own initialisation, by when it begins to compile.
    const Millis firstCompilation = log.compilations().empty() ? 0 : log.compilations().front().time();
    return later >= -leeway && later <= firstCompilation + leeway;
}

FrameMark markOfJfrFrame(JfrFrameType type)
{
    using enum FrameMark;
    constexpr std::array marks{None, Interpreted, Compiled, Inlined, Native, C1, Native, Kernel};
    return marks[toIndex(type)];
}

class JfrSampleReader
{
public:
    JfrSampleReader(const ProfileReading& reading, const JfrSurvey& survey)
        : m_reading(reading)
        , m_survey(survey)
        , m_builder(reading.builder)
        , m_namedStacks(m_builder, *reading.log, survey.isOfAsyncProfiler)
        , m_sampleType(survey.sampleType())
        , m_threadField(m_sampleType == "jdk.CPUTimeSample" ? "eventThread" : "sampledThread")
        , m_hasAllocationSamples(survey.count("jdk.ObjectAllocationSample") > 0)
    {
    }

    void read()
    {
        ProfileInfo& info = m_builder.info();
        info.format = "jfr";
        info.showsCallOverhead = false;
        info.isOfSameRun = m_reading.isTheLog || isJfrOfRun(m_survey, *m_reading.log);
        info.hasTimes = info.isOfSameRun;
        info.hasAllThreads = m_survey.isOfAsyncProfiler;
        info.event = countedEvent();

        const LogInput& input = m_reading.input;
        const auto damage = readJfrEvents(*input.file, input.name,
                                          {.chunkStarts = [this] { m_chunk = {}; },
                                           .event = [this](const JfrEvent& event) { take(event); },
                                           .progress = progressOfPass(m_reading.options, 1, input.file->size())});
        if (!m_reading.isTheLog)
            info.warnings.insert(info.warnings.end(), damage.begin(), damage.end());
        if (m_lostSamples > 0)
            info.warnings.push_back(fmt::format("JFR lost {}.", counted(m_lostSamples, "sample")));
        if (m_survey.count("jdk.DataLoss") > 0)
            info.warnings.emplace_back("JFR's buffers overflowed, so events are missing. Give it a larger memorysize.");
        addNotes(info.notes);
    }

private:
    struct Thread
    {
        ThreadId id{};
        Where whereWithoutJava = Where::Other;
    };

    // By the keys of its constants.
    struct Chunk
    {
        JfrStacks stacks;
        std::unordered_map<std::int64_t, SampledMethodId> methods;
        std::unordered_map<std::int64_t, SpotId> spots;
        std::unordered_map<std::int64_t, Thread> threads;
        std::unordered_map<std::int64_t, LabelId> classes;
    };

    template <typename Value, typename Make>
    static Value remembered(std::unordered_map<std::int64_t, Value>& known, const JfrValue& constant, const Make& make)
    {
        const auto key = constant.number();
        const auto found = known.find(key);
        return found != known.end() ? found->second : known.emplace(key, make()).first->second;
    }

    std::string countedEvent() const
    {
        constexpr std::array<std::string_view, 6> cpuTime{"", "cpu", "cpu-clock", "cycles", "itimer", "ctimer"};
        if (m_sampleType == "profiler.WallClockSample")
            return "wall";
        const bool isCpuTime = m_sampleType.empty() || std::ranges::count(cpuTime, m_survey.profilerEvent) > 0;
        return isCpuTime ? "" : m_survey.profilerEvent;
    }

    void take(const JfrEvent& event)
    {
        if (event.type == m_sampleType)
            takeSample(event);
        else if (event.type == "jdk.ObjectAllocationSample")
            takeAllocation(event, "weight");
        // An object that starts a new buffer stands for all that the buffer will hold.
        else if (event.type == "jdk.ObjectAllocationInNewTLAB" && !m_hasAllocationSamples)
            takeAllocation(event, "tlabSize");
        else if (event.type == "jdk.ObjectAllocationOutsideTLAB" && !m_hasAllocationSamples)
            takeAllocation(event, "allocationSize");
        else if (event.type == "jdk.CPUTimeSamplesLost")
            m_lostSamples += std::clamp<std::int64_t>(event["lostSamples"].number(), 0, INT32_MAX);
    }

    std::uint32_t timeOf(const JfrEvent& event) const
    {
        return m_builder.info().hasTimes ? sampleTime(event.start() - m_reading.log->vm().startTime) : 0;
    }

    Thread threadOf(const JfrValue& thread)
    {
        return remembered(m_chunk.threads, thread, [&] {
            auto name = thread["javaName"].text();
            if (name.empty())
                name = thread["osName"].text();
            if (name.empty())
                name = thread["virtual"].number() != 0 ? "virtual threads" : "unknown thread";
            return Thread{m_builder.thread(name), whereOfThread(name)};
        });
    }

    SpotId spotOf(const JfrValue& stackTrace)
    {
        return remembered(m_chunk.spots, stackTrace, [&] {
            m_frames.clear();
            for (const JfrFrame& frame : m_chunk.stacks.framesOf(stackTrace)) {
                const auto method = remembered(m_chunk.methods, frame.method,
                                               [&] { return m_builder.method(jfrMethodName(frame.method)); });
                m_frames.push_back({method, frame.bci, frame.line, markOfJfrFrame(frame.type)});
            }
            Spot spot = m_namedStacks.spotOf(m_frames);
            // The JDK samples no other threads.
            if (!m_survey.isOfAsyncProfiler && spot.stack == StackId::None)
                spot.where = Where::Java;
            return m_builder.spot(spot);
        });
    }

    void takeSample(const JfrEvent& event)
    {
        const Thread thread = threadOf(event[m_threadField]);
        Sample sample{timeOf(event), thread.id, spotOf(event["stackTrace"])};
        if (m_builder.contents().spots[toIndex(sample.spot)].where == Where::Other)
            sample.spot = m_builder.spot({.where = thread.whereWithoutJava});
        if (m_sampleType == "profiler.WallClockSample")
            sample.count =
                static_cast<std::uint32_t>(std::clamp<std::int64_t>(event["samples"].number(), 1, INT32_MAX));
        m_builder.add(sample);
    }

    void takeAllocation(const JfrEvent& event, std::string_view bytesField)
    {
        constexpr std::int64_t mostBytes = std::int64_t{1} << 40;
        const JfrValue objectClass = event["objectClass"];
        const SpotId spot = spotOf(event["stackTrace"]);
        m_builder.add(AllocationSample{
            .time = timeOf(event),
            .thread = threadOf(event["eventThread"]).id,
            .stack = m_builder.contents().spots[toIndex(spot)].stack,
            .className = remembered(m_chunk.classes, objectClass,
                                    [&] { return m_builder.label(profiledClassName(objectClass["name"].text())); }),
            .bytes = std::clamp<std::int64_t>(event[bytesField].number(), 0, mostBytes)});
    }

    std::string whoseRun() const
    {
        if (m_survey.hasSeveralJvms)
            return "joins recordings of several JVMs";
        if (m_survey.vm.startTime == 0)
            return "does not say which JVM it is of";
        if (m_reading.log->vm().startTime <= 0)
            return "cannot be tied to this log, which names no process";
        return "is of another run than the log";
    }

    void addNotes(std::vector<std::string>& notes) const
    {
        const std::string& name = m_reading.input.name;
        if (!m_builder.info().isOfSameRun) {
            notes.push_back(fmt::format("{} {}, so its samples join by method and bci only. The JIT may have decided "
                                        "otherwise in their run.",
                                        name, whoseRun()));
        }
        if (m_sampleType.empty()) {
            notes.push_back(fmt::format("{} has no samples of CPU time. Record with settings=profile.", name));
            return;
        }
        if (!m_survey.isOfAsyncProfiler && m_survey.vm.flag("DebugNonSafepoints") != "true") {
            notes.emplace_back("Without -XX:+UnlockDiagnosticVMOptions -XX:+DebugNonSafepoints, JFR moves a sample in "
                               "compiled code to a nearby call or loop end, which can be in another inlined method.");
        }
        if (const auto count = m_survey.count("jdk.NativeMethodSample");
            count > 0 && m_sampleType == "jdk.ExecutionSample") {
            notes.push_back(
                fmt::format("Left out: {} in native methods, where JFR counts waiting too.", counted(count, "sample")));
        }
    }

    const ProfileReading& m_reading;
    const JfrSurvey& m_survey;
    ProfileBuilder& m_builder;
    NamedStacks m_namedStacks;
    const std::string_view m_sampleType;
    const std::string_view m_threadField;
    const bool m_hasAllocationSamples;
    std::int64_t m_lostSamples = 0;
    Chunk m_chunk;
    std::vector<NamedFrame> m_frames;
};

} // namespace

void readJfrProfile(const ProfileReading& reading)
{
    const LogInput& input = reading.input;
    const JfrSurvey survey = surveyJfr(*input.file, input.name, progressOfPass(reading.options, 0, input.file->size()));
    JfrSampleReader(reading, survey).read();
    const ProfileContents& contents = reading.builder.contents();
    if (!reading.isTheLog && contents.samples.empty() && contents.allocations.empty()) {
        const auto& damage = contents.info.warnings;
        throw InputError(damage.empty()
                             ? input.name + " has no samples. Record with -XX:StartFlightRecording=settings=profile."
                             : fmt::format("{} has no samples that can be read. {}", input.name, damage.front()));
    }
}

} // namespace jitlens
