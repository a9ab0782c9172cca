#include "model/queries/place_query.h"

#include "model/log/guest_names.h"
#include "model/log/source_names.h"
#include "model/text/wording.h"

#include <algorithm>

namespace jitlens {
namespace {

int lineInClassFile(const Listing& listing, int bci)
{
    const auto found =
        std::ranges::find_if(listing.lines, [&](const ListingLine& each) { return each.instruction.bci >= bci; });
    return found == listing.lines.end() ? listing.entry.instruction.line : found->instruction.line;
}

} // namespace

std::string PlaceInSource::text() const
{
    if (fileName.empty())
        return method.brief();
    return line == Unknown ? fileName : fileName + ':' + std::to_string(line);
}

PlaceInSource queryPlaceInSource(const Run& run, const Location& location)
{
    const bool isInlined = location.frame && location.rowFrame != FrameId::None;
    const auto listing = std::make_shared<const Listing>(
        isInlined ? run.listings().build(FrameRef{location.frame->compilation, location.rowFrame})
                  : run.listings().build(location.method, location.frame));
    if (const auto reference = referenceSiteOf(run.log().named(listing->method)))
        return queryPlaceInSource(run, {.method = reference->method, .rowBci = reference->bci});
    return placeOfInstruction(sourceListing(run.log(), listing, run.sources()), location.rowBci);
}

PlaceInSource placeOfInstruction(const SourceListing& source, std::optional<int> bci)
{
    const int instruction = bci.value_or(EntryBci);
    const int line = source.lineToShow(instruction);
    return placeOfLine(source, line == Unknown ? lineInClassFile(*source.listing, instruction) : line);
}

PlaceInSource placeOfLine(const SourceListing& source, int line)
{
    return {.method = source.listing->method,
            .fileName = source.listing->sourceFile,
            .line = line,
            .file = source.file,
            .problem = source.file ? std::string() : source.notices.front().text,
            .isOutdated = source.file && source.lines.empty()};
}

bool hasSourceFile(const Run& run, const Listing& listing)
{
    const bool namesLines = !listing.lines.empty() && listing.lines.back().instruction.line != Unknown;
    return ((listing.classFile && namesLines) || isGuestFile(listing.method.holder)) && !listing.sourceFile.empty()
           && run.sources().find(listing.method.holder, listing.sourceFile, listing.origin).file;
}

int lineAfterEdits(const SourceFile& before, int line, const SourceFile& after)
{
    if (line < 1 || line > std::ssize(before.lines))
        return line;
    const std::string_view text = trimmed(before.lines[line - 1]);
    for (int distance = 0; distance < std::max<std::int64_t>(std::ssize(after.lines), line); ++distance) {
        for (const int candidate : {line + distance, line - distance}) {
            if (candidate >= 1 && candidate <= std::ssize(after.lines) && trimmed(after.lines[candidate - 1]) == text)
                return candidate;
        }
    }
    return line;
}

} // namespace jitlens
