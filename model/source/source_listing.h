#pragma once

#include "model/analysis/annotation.h"
#include "model/source/source_file.h"

namespace jitlens {

struct SourceLine
{
    std::vector<int> bcis;
    // Its instructions' annotations, each readable without the instruction. Planted traps are left out.
    std::vector<Annotation> annotations;
};

// A listing's instructions, gathered by the lines of its source file.
struct SourceListing
{
    std::shared_ptr<const Listing> listing;
    std::shared_ptr<const SourceFile> file; // null if there is none; the notices say why
    std::vector<Notice> notices;
    std::map<int, SourceLine> lines; // empty if the file is not the one that was compiled
    // The method's stretch of the file.
    int firstLine = 1;
    int lastLine = 0;

    int lineOf(int bci) const;
    // As lineOf, but the method's head for its entry.
    int lineToShow(int bci) const;
};

SourceListing sourceListing(const JitLog& log, std::shared_ptr<const Listing> listing, SourceFinder& finder);
// The method of the listing's class that has code on a line.
std::optional<MethodName> methodOnLine(const Listing& listing, int line);

} // namespace jitlens
