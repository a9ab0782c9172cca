// Adds a profile to a log, opens it alone if it is a JFR file, and reads all of it as the reports would.

#include "model/base/input_error.h"
#include "model/reports/report.h"
#include "parsers/jfr/jfr_file.h"
#include "parsers/run/run_reader.h"
#include "tests/fuzz/input.h"

using namespace jitlens;

namespace {

void fillReports(const Run& run)
{
    RunPart part(run, {});
    for (const Report& report : reports()) {
        const Table table = report.figures(part).table;
        for (const Column& column : table.columns) {
            for (std::size_t row = 0; row < table.rowCount; ++row)
                column.value(row);
        }
    }
}

} // namespace

extern "C" int LLVMFuzzerTestOneInput(const char* data, std::size_t size)
try {
    // run.sh puts it there. perf's addresses need the log of their run.
    static const SharedRun logged = openRun("../perf-run.log");
    const QString path = fileWith(data, size);
    if (std::string_view(data, size).starts_with(JfrMagic))
        fillReports(*openRun(path));
    withClassPath(*logged, {.profile = path})->heat();
    return 0;
} catch (const InputError&) {
    return 0;
}
