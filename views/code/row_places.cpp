#include "views/code/row_places.h"

#include "views/code/code_panes.h"

namespace jitlens {

std::optional<PlaceInSource> currentSourcePlace(const CodePanes& panes)
{
    const SourceView& view = panes.source();
    if (!view.source().file || !view.currentIndex().isValid())
        return std::nullopt;
    return placeOfLine(view.source(), view.currentIndex().row() + 1);
}

std::optional<PlaceInSource> currentBytecodePlace(const CodePanes& panes)
{
    const ListingRow* row = panes.bytecode().currentRow();
    if (!row)
        return std::nullopt;
    const Run& run = *panes.run();
    return placeOfInstruction(sourceListing(run.log(), row->listing, run.sources()), row->bci());
}

std::optional<PlaceInSource> currentAssemblyPlace(const CodePanes& panes)
{
    const AssemblyView& view = panes.assembly();
    const MachineInstruction* instruction = view.code() ? view.subjectAt(view.currentIndex().row()) : nullptr;
    if (!instruction)
        return std::nullopt;
    const JitLog& log = panes.run()->log();
    Location location = locationOf(log, log.compilation(view.code()->compilation));
    // Code of no bytecode, such as the prologue, leads to the method's head.
    if (const CodeSpot spot = spotOf(*view.code(), *instruction); !spot.bcis.empty()) {
        location.rowFrame = spot.frame;
        location.rowBci = spot.bcis.front();
    }
    return queryPlaceInSource(*panes.run(), location);
}

} // namespace jitlens
