#include "parsers/jfr/jfr_survey.h"

#include <QRegularExpression>
#include <QStringList>

namespace jitlens {
namespace {

// The JDK gives the JVM's whole description, and async-profiler only the number.
void readJfrVersion(const QString& text, VmInfo& vm)
{
    static const QRegularExpression oldVersion(QStringLiteral(R"(\((1\.\d\.\d[^)]*)\))"));
    static const QRegularExpression version(QStringLiteral(R"((?:^|\()(\d[^) ]*))"));
    const auto old = oldVersion.match(text);
    vm.javaVersion = (old.hasMatch() ? old : version.match(text)).captured(1).toStdString();
    // JDK 8 gives HotSpot's own version, in which 25.472-b08 stands for update 472.
    static const QRegularExpression oldHotSpot(QStringLiteral(R"(^25\.(\d+-b\d+))"));
    if (const auto hotSpot = oldHotSpot.match(text); hotSpot.hasMatch())
        vm.javaVersion = "1.8.0_" + hotSpot.captured(1).toStdString();

    static const QRegularExpression platform(QStringLiteral(R"( for (\w+)-(\w+))"));
    const auto builtFor = platform.match(text);
    vm.os = builtFor.captured(1).toStdString();
    vm.cpu = builtFor.captured(2).toStdString();
}

void readJfrJvm(const JfrEvent& event, JfrSurvey& survey)
{
    constexpr std::int64_t farFuture = std::int64_t{1} << 50;
    VmInfo& vm = survey.vm;
    const auto startTime = std::clamp<std::int64_t>(event["jvmStartTime"].number(), 0, farFuture);
    if (vm.startTime != 0) {
        survey.hasSeveralJvms |= startTime != vm.startTime || event["pid"].number() != vm.process;
        return;
    }
    vm.name = event["jvmName"].text();
    readJfrVersion(QString::fromStdString(event["jvmVersion"].text()), vm);
    vm.arguments = event["jvmArguments"].text();
    vm.command = event["javaArguments"].text();
    vm.process = event["pid"].number();
    vm.startTime = startTime;
}

} // namespace

std::int64_t JfrSurvey::count(std::string_view type) const
{
    const auto found = eventCounts.find(type);
    return found == eventCounts.end() ? 0 : found->second;
}

std::string_view JfrSurvey::sampleType() const
{
    // Each kind covers the same time, so together they would count it twice.
    for (const std::string_view type : {"jdk.CPUTimeSample", "jdk.ExecutionSample", "profiler.WallClockSample"}) {
        if (count(type) > 0)
            return type;
    }
    return {};
}

JfrSurvey surveyJfr(const InputFile& file, const std::string& name,
                    const std::function<void(std::uint64_t bytesDone)>& progress)
{
    JfrSurvey survey;
    auto counted = survey.eventCounts.end();
    const auto take = [&](const JfrEvent& event) {
        if (counted == survey.eventCounts.end() || counted->first != event.type) {
            counted = survey.eventCounts.find(event.type);
            if (counted == survey.eventCounts.end())
                counted = survey.eventCounts.emplace(event.type, 0).first;
        }
        ++counted->second;
        const auto chunkStart = std::max<std::int64_t>(event.clock.startNanos / 1'000'000, 1);
        survey.firstStart = survey.firstStart == 0 ? chunkStart : std::min(survey.firstStart, chunkStart);
        survey.lastStart = std::max(survey.lastStart, chunkStart);

        if (event.type == "jdk.JVMInformation")
            readJfrJvm(event, survey);
        else if (event.type == "jdk.InitialSystemProperty")
            survey.vm.properties.try_emplace(event["key"].text(), event["value"].text());
        else if (event.type == "jdk.ActiveRecording")
            survey.isOfAsyncProfiler |= event["name"].text().starts_with("async-profiler");
        else if (event.type == "jdk.ActiveSetting" && survey.isOfAsyncProfiler && event["name"].text() == "event")
            survey.profilerEvent = event["value"].text();
    };
    readJfrEvents(file, name, {.event = take, .progress = progress});
    return survey;
}

} // namespace jitlens
