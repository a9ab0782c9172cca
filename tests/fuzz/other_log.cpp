// Opens HotSpot's text, a Truffle trace, OpenJ9's log or a part of Graal's, and shows all of it.

#include "model/analysis/compilation_text.h"
#include "model/analysis/explanation.h"
#include "model/base/input_error.h"
#include "model/listing/listing_rows.h"
#include "model/queries/findings_query.h"
#include "parsers/run/run_reader.h"
#include "tests/fuzz/input.h"

using namespace jitlens;

extern "C" int LLVMFuzzerTestOneInput(const char* data, std::size_t size)
try {
    // No JDK, whose classes would slow each input. run.sh puts the other files there.
    qputenv("JITLENS_JDKS", "none");
    const QString file = fileWith(data, size);
    const bool isGraals = std::string_view(data, size).starts_with('{');
    const SharedRun run =
        openRun(isGraals ? "../graal-hotspot.log" : file,
                {.paths = {"../other-classes"}, .optimizationLog = isGraals ? file : QString()}, {.threads = 1});
    const JitLog& log = run->log();
    for (const Compilation& compilation : log.compilations()) {
        if (isGraals && compilation.compiler != Compiler::Jvmci)
            continue;
        compilationLife(log, compilation);
        log.forEachEvent(log.idOf(compilation), [&](const EventView& event) { explain(log, annotate(log, event)); });
        const auto listing = std::make_shared<const Listing>(run->listings().build(FrameRef{log.idOf(compilation)}));
        listingRows(run->listings(), listing, [](FrameId) { return true; });
    }
    queryFindings(*run, {});
    return 0;
} catch (const InputError&) {
    return 0;
}
