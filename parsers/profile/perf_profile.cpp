#include "model/base/input_error.h"
#include "model/text/wording.h"
#include "parsers/java_text.h"
#include "parsers/profile/code_locator.h"
#include "parsers/profile/frame_names.h"
#include "parsers/profile/perf_survey.h"
#include "parsers/profile/profile_readers.h"

#include <fmt/format.h>

namespace jitlens {
namespace {

class PerfSampleReader
{
public:
    PerfSampleReader(const ProfileReading& reading, const PerfSurvey& survey)
        : m_reading(reading)
        , m_survey(survey)
        , m_builder(reading.builder)
        , m_assemblies(reading.log, reading.code)
        , m_hasTimes(survey.isOfSameRun && survey.text.clockOffset)
        // Only the log of the same run tells. Another run's chains are taken as they are.
        , m_keepsFramePointer(!survey.isOfSameRun || reading.log->vm().flag("PreserveFramePointer") == "true")
    {
        if (survey.isOfSameRun)
            m_locator.emplace(m_assemblies, *reading.code, m_builder);
    }

    void read()
    {
        const LogInput& input = m_reading.input;
        readPerfText(LineReader(input, progressOfPass(m_reading.options, 1, input.file->size())),
                     {.sampleStarts = [this](const PerfHeading& heading) { start(heading); },
                      .frame = [this](const PerfFrame& frame) { take(frame); },
                      .sampleEnds = [this] { finishSample(); }});
        if (!m_survey.isOfSameRun && m_builder.contents().frames.empty()) {
            throw InputError(
                fmt::format("{} is not of this log's JVM, and has no names for Java code, so nothing joins "
                            "the two. Give the log of its own run, or run with -XX:+DumpPerfMapAtExit.",
                            input.name));
        }
        ProfileInfo& info = m_builder.info();
        info.format = "perf";
        info.event = m_survey.isCpuTime ? "" : fromModifiedUtf8(m_survey.event);
        info.isOfSameRun = m_survey.isOfSameRun;
        info.hasTimes = m_hasTimes;
        info.hasBcis = m_hasBcis;
        addNotes(info.notes);
        if (m_survey.text.isCutOff)
            info.warnings.push_back(input.name + " is cut off, so later samples are missing. Write it again.");
        if (const auto count = m_survey.text.badLines; count > 0)
            info.warnings.push_back(fmt::format("{} has {} that perf's samples do not have, left out here.", input.name,
                                                counted(count, "line")));
    }

private:
    struct Thread
    {
        ThreadId id{};
        Where whereWithoutJava = Where::Other;
    };

    struct Symbol
    {
        SampledMethodId method{};
        bool isJava = false;
        bool isDispatch = false;
    };

    void start(const PerfHeading& heading)
    {
        const auto chosen = m_survey.threads.find(heading.thread);
        m_isChosen = chosen != m_survey.threads.end() && heading.event == m_survey.event;
        if (!m_isChosen)
            return;
        auto thread = m_threads.find(heading.threadName);
        if (thread == m_threads.end()) {
            const auto name = fromModifiedUtf8(heading.threadName);
            thread = m_threads.emplace(heading.threadName, Thread{m_builder.thread(name), whereOfThread(name)}).first;
        }
        m_thread = thread->second.id;
        m_time =
            m_hasTimes ? (heading.microseconds + *m_survey.text.clockOffset) / 1000 - m_reading.log->vm().startTime : 0;
        const bool runsJava = chosen->second && thread->second.whereWithoutJava == Where::Other;
        m_spot = {.where = runsJava ? Where::Native : thread->second.whereWithoutJava};
        m_frames.clear();
        m_javaEnd = m_depth = 0;
        m_isChainOver = !runsJava;
        m_hasUserFrame = m_hasGeneratedFrame = false;
    }

    Symbol symbolOf(std::string_view text, bool mayBeJava)
    {
        auto& known = mayBeJava ? m_generatedSymbols : m_nativeSymbols;
        if (const auto found = known.find(text); found != known.end())
            return found->second;
        const MethodName name = mayBeJava ? methodOfSymbol(text) : MethodName{.name = fromModifiedUtf8(text)};
        const Symbol symbol{m_builder.method(name), !name.holder.empty(), whereOfSymbol(text) == Where::Dispatch};
        return known.emplace(text, symbol).first->second;
    }

    std::optional<LocatedCode> locate(const PerfFrame& frame)
    {
        const bool isInFile = frame.file.starts_with('/') && !frame.file.ends_with(".map") && frame.file != "//anon";
        if (!m_locator || frame.isKernel() || isInFile)
            return std::nullopt;
        // A caller's address is where it will go on, just after its call.
        const std::uint64_t address = frame.address - (m_hasUserFrame ? 1 : 0);
        if (m_hasTimes)
            return m_locator->locate(address, m_time);
        if (!m_locator->wasUsedAgain(address))
            return m_locator->locate(address, CodeLocator::AnyTime);
        m_unplaced += m_depth == 0 ? 1 : 0;
        return LocatedCode{{.where = Where::Compiled}};
    }

    // By its name in the perf map, where the run does not know the address.
    LocatedCode named(const PerfFrame& frame)
    {
        if (frame.symbol.empty())
            return {{.where = Where::Java}};
        if (frame.symbol == "Interpreter")
            return {{.where = Where::Interpreter}};
        const Symbol symbol = symbolOf(frame.symbol, true);
        if (symbol.isJava) {
            m_namedFrame = {.method = symbol.method, .tier = Where::Compiled};
            return {{.where = Where::Compiled}, {&m_namedFrame, 1}};
        }
        const auto& name = m_builder.contents().methods[toIndex(symbol.method)].name.name;
        return {{.stub = m_builder.label(name), .where = symbol.isDispatch ? Where::Dispatch : Where::Stubs}};
    }

    void takeNative(const PerfFrame& frame)
    {
        // What the JVM calls in libc or the kernel is the JVM's work.
        if (frame.isJvm() && !m_hasGeneratedFrame)
            m_spot.where = Where::Runtime;
        const auto name = frame.symbol.empty() ? frame.file.substr(frame.file.rfind('/') + 1) : frame.symbol;
        m_frames.push_back({.method = symbolOf(name.empty() ? "[unknown]" : name, false).method,
                            .tier = frame.isJvm() ? Where::Runtime : Where::Native});
    }

    void takeGenerated(const LocatedCode& code)
    {
        const Where where = code.spot.where;
        if (m_depth == 0) {
            m_spot = code.spot;
            const bool lacksPosition = code.frames.size() == 1 && code.frames.front().bci == EntryBci;
            m_withoutPosition += lacksPosition && !code.spot.isCallOverhead ? 1 : 0;
            m_inCompiledCode += code.frames.empty() ? 0 : 1;
        }
        m_hasGeneratedFrame = true;
        if (!code.frames.empty()) {
            m_frames.insert(m_frames.end(), code.frames.rbegin(), code.frames.rend());
            m_javaEnd = m_frames.size();
            m_hasBcis |= code.frames.back().bci != EntryBci;
            m_isChainOver = !m_keepsFramePointer;
        } else if (m_javaEnd == 0 && (where != Where::Stubs || m_depth == 0)) {
            // The sample is of a Java method that has no name here, or that the chain skips since a stub has no frame.
            // Going on would charge it to a caller.
            m_isChainOver = true;
        } else {
            const std::string_view name = where == Where::Interpreter ? "Interpreter" : "generated code";
            const std::string& stub = m_builder.contents().labels[toIndex(code.spot.stub)];
            m_frames.push_back({.method = symbolOf(stub.empty() ? name : stub, false).method, .tier = where});
        }
    }

    void take(const PerfFrame& frame)
    {
        if (!m_isChosen)
            return;
        m_hasChains |= m_depth > 0;
        if (!m_isChainOver) {
            if (const auto code = locate(frame))
                takeGenerated(*code);
            else if (frame.generatingProcess() != 0)
                takeGenerated(named(frame));
            else
                takeNative(frame);
        }
        m_hasUserFrame |= !frame.isKernel();
        ++m_depth;
    }

    void finishSample()
    {
        if (!m_isChosen)
            return;
        // Beyond the outermost Java frame, all threads have the same functions, which start them.
        m_frames.resize(m_javaEnd);
        std::ranges::reverse(m_frames);
        m_spot.stack = m_builder.stack(m_frames);
        m_builder.add(Sample{sampleTime(m_time), m_thread, m_builder.spot(m_spot)});
    }

    void addNotes(std::vector<std::string>& notes) const
    {
        const std::string& name = m_reading.input.name;
        notes = m_survey.notes;
        if (!m_survey.isOfSameRun) {
            notes.insert(notes.begin(),
                         name
                             + " is not of this log's JVM, so its samples join by method only, each with "
                               "all that was inlined into it.");
            return;
        }
        if (!m_hasTimes) {
            notes.push_back(fmt::format("{} has no reference time, so its samples have no times. Use \"perf record -k "
                                        "mono\" and \"{}\".",
                                        name, PerfScriptCommand));
        }
        if (m_unplaced > 0) {
            notes.push_back(
                fmt::format("Without times, no method is known for {} at addresses that the JVM used twice.",
                            counted(m_unplaced, "sample")));
        }
        if (m_withoutPosition * 10 > m_inCompiledCode) {
            notes.push_back(fmt::format("The run has no bci for {} in compiled code. Each counts for the compiled "
                                        "method, even if it fell in an inlined one. \"jitlens record\" keeps the bcis.",
                                        counted(m_withoutPosition, "sample")));
        }
        if (!m_hasChains)
            notes.emplace_back("The samples have no callers but the inlined ones. \"perf record -g\" adds them.");
        else if (!m_keepsFramePointer)
            notes.emplace_back("Without -XX:+PreserveFramePointer, perf finds wrong callers of compiled code, so they "
                               "are left out.");
    }

    const ProfileReading& m_reading;
    const PerfSurvey& m_survey;
    ProfileBuilder& m_builder;
    const AssemblyBuilder m_assemblies;
    const bool m_hasTimes;
    const bool m_keepsFramePointer;
    std::optional<CodeLocator> m_locator;
    MapByText<Thread> m_threads;
    MapByText<Symbol> m_generatedSymbols;
    MapByText<Symbol> m_nativeSymbols;
    bool m_hasBcis = false;
    bool m_hasChains = false;
    std::int64_t m_unplaced = 0;
    std::int64_t m_inCompiledCode = 0;
    std::int64_t m_withoutPosition = 0;

    // Of the current sample.
    bool m_isChosen = false;
    bool m_isChainOver = false;
    bool m_hasUserFrame = false;
    bool m_hasGeneratedFrame = false;
    ThreadId m_thread{};
    Millis m_time = 0;
    Spot m_spot;
    std::size_t m_depth = 0;
    std::vector<StackFrame> m_frames; // innermost first
    std::size_t m_javaEnd = 0;
    StackFrame m_namedFrame;
};

} // namespace

void readPerfProfile(const ProfileReading& reading)
{
    const PerfSurvey survey = surveyPerf(reading.input, *reading.log, reading.options);
    PerfSampleReader(reading, survey).read();
}

} // namespace jitlens
