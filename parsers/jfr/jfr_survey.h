#pragma once

#include "model/log/vm_info.h"
#include "parsers/jfr/jfr_file.h"

namespace jitlens {

// What has to be known of a recording before its events can be understood.
struct JfrSurvey
{
    // Its start is 0 if the file does not describe its JVM.
    VmInfo vm;
    // Recordings were joined into one file.
    bool hasSeveralJvms = false;
    bool isOfAsyncProfiler = false;
    // What async-profiler was told to count: "cpu", "cache-misses".
    std::string profilerEvent;
    // Of its first and last chunks, in milliseconds since 1970.
    std::int64_t firstStart = 0;
    std::int64_t lastStart = 0;
    std::map<std::string, std::int64_t, std::less<>> eventCounts;

    std::int64_t count(std::string_view type) const;
    // The one type that stands for time. Empty if the file has none.
    std::string_view sampleType() const;
    // The moment from which times count where there is no log.
    std::int64_t origin() const { return vm.startTime > 0 && !hasSeveralJvms ? vm.startTime : firstStart; }
};

// Throws InputError, and what progress throws.
JfrSurvey surveyJfr(const InputFile& file, const std::string& name,
                    const std::function<void(std::uint64_t bytesDone)>& progress);

} // namespace jitlens
