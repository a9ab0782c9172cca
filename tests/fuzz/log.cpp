// Loads a log, and reads all of it as the commands and the window would.

#include "model/analysis/compilation_text.h"
#include "model/analysis/explanation.h"
#include "model/analysis/listing_rows.h"
#include "model/analysis/method_index.h"
#include "parsers/input_error.h"
#include "parsers/log/log_reader.h"
#include "tests/fuzz/input.h"

using namespace jitlens;

namespace {

class NoClasses : public ClassSource
{
public:
    const std::vector<ClassCandidate>& find(const std::string& /*className*/) override { return m_none; }
    std::string whyMissing(const std::string& /*className*/) const override { return {}; }

private:
    std::vector<ClassCandidate> m_none;
};

} // namespace

extern "C" int LLVMFuzzerTestOneInput(const char* data, std::size_t size)
try {
    const auto [log, journals] = loadLog(fileWith(data, size), {.threads = 1, .blockBytes = 4096});
    const MethodIndex index(*log);
    ListingBuilder builder(log, std::make_shared<NoClasses>());
    for (const Compilation& compilation : log->compilations()) {
        journals->journal(compilation);
        compilationLife(*log, compilation);
        log->forEachEvent(log->idOf(compilation),
                          [&](const EventView& event) { explain(*log, annotate(*log, event)); });
        const auto listing = std::make_shared<const Listing>(builder.build(FrameRef{log->idOf(compilation)}));
        jumpArrows(listingRows(builder, listing, [](FrameId) { return true; }));
    }
    return 0;
} catch (const InputError&) {
    return 0;
}
