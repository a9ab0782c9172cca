#pragma once

#include "model/listing/heat_column.h"
#include "model/run/run.h"

// A method's best compilation by the lines of its source, for those who show no bytecode.
namespace jitlens {

struct LineNotes
{
    int line = Unknown;
    int bci = EntryBci; // one of the line's
    RowHeat heat;
    std::vector<Annotation> annotations;
};

struct MethodNotes
{
    SourceListing source;
    // Those with samples or annotations. Without a source that fits, one for each such instruction.
    std::vector<LineNotes> lines;
    // "#412 C2"
    std::string context;
    bool isOptimised = false;
    std::string samplesText;
    std::int64_t totalSamples = 0;
    std::int64_t javaSamples = 0;
};

MethodNotes queryMethodNotes(const Run& run, const MethodName& method, SourceFinder& finder);
// Those that the log, the samples or the counts name, and whose class files name this file.
std::vector<MethodName> methodsOfSourceFile(const Run& run, const std::set<std::string>& packages,
                                            const std::string& fileName);

} // namespace jitlens
