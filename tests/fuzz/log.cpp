// Loads a log, and reads all of it as the commands and the window would.

#include "model/analysis/compilation_text.h"
#include "model/analysis/explanation.h"
#include "model/analysis/method_index.h"
#include "model/assembly/assembly_builder.h"
#include "model/assembly/assembly_rows.h"
#include "model/assembly/code_positions.h"
#include "model/assembly/machine_help.h"
#include "model/assembly/missing_code.h"
#include "model/base/input_error.h"
#include "model/listing/listing_rows.h"
#include "parsers/assembly/machine_code_reader.h"
#include "parsers/log/log_reader.h"
#include "tests/fuzz/input.h"

using namespace jitlens;

namespace {

class NoClasses : public ClassSource
{
public:
    const std::vector<ClassCandidate>& find(const std::string& /*className*/) override { return m_none; }
    std::string whyMissing(const std::string& /*className*/) override { return {}; }

private:
    std::vector<ClassCandidate> m_none;
};

} // namespace

extern "C" int LLVMFuzzerTestOneInput(const char* data, std::size_t size)
try {
    const auto [log, journals, file, openText] = loadLog(fileWith(data, size), {.threads = 1, .blockBytes = 4096});
    const MethodIndex index(
        *log, [](const std::string& className) { return isJdkClass(className) ? Owner::Jdk : Owner::App; });
    ListingBuilder builder(log, std::make_shared<NoClasses>());
    AssemblyBuilder assemblies(log, std::make_shared<MachineCodeReader>(file));
    for (const Compilation& compilation : log->compilations()) {
        journals->journal(compilation);
        compilationLife(*log, compilation);
        log->forEachEvent(log->idOf(compilation),
                          [&](const EventView& event) { explain(*log, annotate(*log, event)); });
        const auto listing = std::make_shared<const Listing>(builder.build(FrameRef{log->idOf(compilation)}));
        jumpArrows(listingRows(builder, listing, [](FrameId) { return true; }));
        machineCodeOf(assemblies, listing->method, listing->frame);
        const auto code = assemblies.build(log->idOf(compilation));
        nearJumps(*code, assemblyRows(*code, true));
        bytesByFrame(*code, compilation.decisions.frames.size());
        for (const MachineInstruction& instruction : code->instructions)
            mnemonicHelp(instruction, code->architecture);
    }
    return 0;
} catch (const InputError&) {
    return 0;
}
