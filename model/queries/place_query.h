#pragma once

#include "model/log/location.h"
#include "model/run/run.h"
#include "model/source/source_listing.h"

namespace jitlens {

// An instruction or a method, as a line of a source file.
struct PlaceInSource
{
    MethodName method;
    std::string fileName; // empty if the class file does not say
    int line = Unknown;
    std::shared_ptr<const SourceFile> file; // null if it was not found
    // Why there is no file, with the cure.
    std::string problem;
    // The file is not the text that was compiled, so the line may be off.
    bool isOutdated = false;

    // "Tour.java:67", or the method's name where the file is not known.
    std::string text() const;
};

// The location's row. Without one, the head of its method.
PlaceInSource queryPlaceInSource(const Run& run, const Location& location);
PlaceInSource placeOfInstruction(const SourceListing& source, std::optional<int> bci);
PlaceInSource placeOfLine(const SourceListing& source, int line);

// Whether a source file is found for the listing, be it an outdated one.
bool hasSourceFile(const Run& run, const Listing& listing);

// Where a line of a file is after edits: the nearest line with the same text, or else the same number.
int lineAfterEdits(const SourceFile& before, int line, const SourceFile& after);

} // namespace jitlens
