// Reads a counted run's counters, and works out all their counts.

#include "model/base/input_error.h"
#include "model/bytecode/count_text.h"
#include "model/counts/run_counts.h"
#include "parsers/counts/counter_reader.h"
#include "parsers/run/run_reader.h"
#include "tests/fuzz/input.h"

using namespace jitlens;

extern "C" int LLVMFuzzerTestOneInput(const char* data, std::size_t size)
try {
    // run.sh puts it there.
    static const SharedRun run = openRun("../counted-head.log");
    auto methods = readCounters({.file = std::make_shared<const InputFile>(fileWith(data, size))}, run->log().vm(), {});
    if (!methods)
        return 0;
    RunCounters counters{std::move(*methods)};
    if (size % 2 == 0)
        counters.exits.emplace();
    const RunCounts counts(std::move(counters), run->sharedLog(), run->inputs().classes);
    for (const MethodName& method : counts.methodsThatRan()) {
        const auto own = counts.countsOf(method);
        for (std::size_t i = 0; own && i < own->instructions.size(); ++i) {
            remarkOnCounts(own->instructions[i]);
            counts.calleesAt(method, own->instructions[i]);
        }
    }
    return 0;
} catch (const InputError&) {
    return 0;
}
