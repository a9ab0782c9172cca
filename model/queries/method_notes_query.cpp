#include "model/queries/method_notes_query.h"

#include "model/analysis/compilation_text.h"
#include "model/queries/heat_query.h"
#include "model/queries/inspection_query.h"

#include <algorithm>

namespace jitlens {

MethodNotes queryMethodNotes(const Run& run, const MethodName& method, SourceFinder& finder)
{
    const JitLog& log = run.log();
    Listing best = run.listings().build(method);
    if (const auto ran = copyThatRanInstead(run, best.frame))
        best = run.listings().build(*ran);
    const SampledListing sampled = withSamples(run, withRemarks(run, std::move(best)));
    const Listing& listing = *sampled.listing;
    MethodNotes notes{.source = sourceListing(log, sampled.listing, finder),
                      .context = frameContext(log, listing.frame),
                      .isOptimised =
                          listing.frame && log.compilation(listing.frame->compilation).compilerTraits().isOptimising,
                      .samplesText = sampled.summary};
    if (sampled.heat) {
        notes.totalSamples = sampled.heat->of(FrameId::None).total;
        notes.javaSamples = sampled.heat->base();
    }
    if (notes.source.lines.empty()) {
        auto heat = sampled.heat ? sampled.heat->byInstruction(listing) : std::map<int, RowHeat>();
        for (const ListingLine& line : listing.lines) {
            auto annotations = annotate(log, line, false);
            std::erase_if(annotations, [](const Annotation& each) { return each.mark == Mark::Trap; });
            notes.lines.push_back(
                {line.instruction.line, line.instruction.bci, heat[line.instruction.bci], std::move(annotations)});
        }
    } else {
        const HeatColumn heat = heatColumn(sampled.heat.get(), notes.source);
        for (const auto& [number, line] : notes.source.lines)
            notes.lines.push_back({number, line.bcis.front(), heat.at(number - 1), line.annotations});
    }
    std::erase_if(notes.lines, [](const LineNotes& line) { return line.heat.total == 0 && line.annotations.empty(); });
    return notes;
}

std::vector<MethodName> methodsOfSourceFile(const Run& run, const std::set<std::string>& packages,
                                            const std::string& fileName)
{
    const JitLog& log = run.log();
    const auto isOfFile = [&](const std::string& className) {
        if (!packages.contains(std::string(packageOf(className))) || isGeneratedClass(className))
            return false;
        return std::ranges::any_of(run.classes().find(className),
                                   [&](const auto& each) { return each.file && each.file->sourceFile == fileName; });
    };
    std::set<MethodName> methods;
    for (std::size_t i = 0; i < log.methodCount(); ++i) {
        const auto id = toId<MethodId>(i);
        if (isOfFile(std::string(log.text(log.method(id).holder))))
            methods.insert(log.name(id));
    }
    for (const MethodName& method : ranButNotCompiled(run)) {
        if (isOfFile(method.holder))
            methods.insert(withDescriptor(run, method));
    }
    return {methods.begin(), methods.end()};
}

} // namespace jitlens
