#include "model/source/source_listing.h"

#include "model/log/guest_names.h"
#include "model/source/source_branches.h"
#include "model/source/source_map.h"
#include "model/source/staleness.h"
#include "model/text/wording.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <set>

namespace jitlens {
namespace {

std::optional<Notice> whyNoLines(const Listing& listing)
{
    if (isLambdaClass(listing.method.holder)) {
        return Notice{Notice::Kind::Info,
                      "The JVM generated this method for a lambda or a method reference, so it has no "
                      "source. The method that it calls has."};
    }
    if (isGuestFile(listing.method.holder))
        return Notice{Notice::Kind::Info, "No source line is known. Truffle's trace has that of each function that it "
                                          "compiles, but for built-in ones."};
    if (!listing.classFile) {
        return Notice{Notice::Kind::Info, isUnnamedCaller(listing.method) ? "The text does not name this method."
                                          : listing.bytes == 0 || isGeneratedClass(listing.method.holder)
                                              ? "This method has no source."
                                              : "Only the class file says which source line an instruction is from, "
                                                "and none that matches was found."};
    }
    if (listing.lines.empty())
        return Notice{Notice::Kind::Info, "This method has no bytecode, so its class file names no source line."};
    if (listing.sourceFile.empty() || listing.lines.back().instruction.line == Unknown) {
        return Notice{Notice::Kind::Info, "The class file names no source lines for this method. It was generated, "
                                          "stripped, or compiled with -g:none."};
    }
    return std::nullopt;
}

// Instructions by line, with those of inline functions on the line that calls them.
void gatherLines(SourceListing& source)
{
    const SourceMap map(source.listing->classFile->sourceMap);
    std::set<std::string> lenders;
    int homeless = 0;
    for (const ListingLine& each : source.listing->lines) {
        int line = each.instruction.line;
        if (const auto borrowed = map.find(line); !borrowed.file.empty()) {
            line = borrowed.callLine;
            if (line > 0)
                lenders.insert(borrowed.file);
        }
        if (line >= 1 && line <= std::ssize(source.file->lines))
            source.lines[line].bcis.push_back(each.instruction.bci);
        else if (line != Unknown)
            ++homeless;
    }
    if (!lenders.empty()) {
        source.notices.push_back(
            {Notice::Kind::Info,
             fmt::format("Inline functions from {} count for the lines that call them.", fmt::join(lenders, ", "))});
    }
    if (homeless > 0) {
        source.notices.push_back(
            {Notice::Kind::Doubt, fmt::format("Only in the bytecode: {} with no line in this file. That is "
                                              "code of inline functions, or the file has changed.",
                                              counted(homeless, "instruction"))});
    }
}

void summarise(const JitLog& log, const ListingLine& line, int number, const SourceBranches& branches,
               SourceListing& source)
{
    auto annotations = annotate(log, line, false);
    if (!line.deoptsInside.empty())
        annotations.push_back(annotateDeoptsInside(log, line));
    for (Annotation& annotation : annotations) {
        annotation.aside.clear();
        if (annotation.mark == Mark::Branch && !annotation.remark)
            branches.reword(annotation);
        else if (annotation.remark && annotation.remark->kind == Remark::Kind::CountedBranch)
            branches.rewordCounted(annotation, *line.counts);
        // The call has counted its allocations already.
        const bool isMinor = annotation.remark && annotation.remark->isMinor;
        if (annotation.mark != Mark::Trap && !isMinor)
            source.lines[number].annotations.push_back(std::move(annotation));
    }
}

// Line numbers start at the first statement, and can end before the closing brace.
void findExtent(SourceListing& source)
{
    constexpr int longestHead = 8;
    const auto& text = source.file->lines;
    const MethodName& method = source.listing->method;
    const auto className = withoutPackage(method.holder);
    const auto head =
        (method.name == "<init>" ? std::string(className.substr(className.rfind('$') + 1)) : method.name) + '(';
    source.firstLine = source.lines.begin()->first;
    source.lastLine = source.lines.rbegin()->first;
    for (int line = source.firstLine - 1; line >= std::max(source.firstLine - longestHead, 1); --line) {
        if (trimmed(text[line - 1]) == "}")
            break;
        if (const auto at = text[line - 1].find(head);
            at != std::string::npos && !trimmed(text[line - 1]).starts_with('*')) {
            source.firstLine = line;
            const auto indent = text[line - 1].find_first_not_of(" \t");
            while (source.lastLine < std::ssize(text) && trimmed(text[source.lastLine]) == "}"
                   && text[source.lastLine].find('}') >= indent)
                ++source.lastLine;
            break;
        }
    }
}

// The trace gives a guest function's first line, and all that is known of it stands there.
void placeGuest(const JitLog& log, SourceListing& source, SourceFinder& finder)
{
    const Listing& code = *source.listing;
    const FoundSource found = finder.find(code.method.holder, code.sourceFile, {});
    const int line = code.entry.instruction.line;
    if (!found.file || line < 1 || line > std::ssize(found.file->lines)) {
        source.notices = {
            {Notice::Kind::NeedsPath,
             found.file ? found.file->origin + " is not the text that ran: it is too short." : found.problem}};
        return;
    }
    source.file = found.file;
    const auto name = code.method.name.substr(code.method.name.find_last_of(".#") + 1);
    if (name.find_first_of("<: ") == std::string::npos && found.file->lines[line - 1].find(name) == std::string::npos) {
        source.notices.push_back(
            {Notice::Kind::Doubt,
             fmt::format("Line {} does not name {}, so this may not be the text that ran.", line, name)});
    }
    source.firstLine = source.lastLine = line;
    source.lines[line].bcis = {0};
    source.lines[line].annotations = annotate(log, code.entry, false);
    if (!code.entry.deoptsInside.empty())
        source.lines[line].annotations.push_back(annotateDeoptsInside(log, code.entry));
}

} // namespace

int SourceListing::lineOf(int bci) const
{
    for (const auto& [number, line] : lines) {
        if (std::binary_search(line.bcis.begin(), line.bcis.end(), std::max(bci, 0)))
            return number;
    }
    return Unknown;
}

int SourceListing::lineToShow(int bci) const
{
    return bci == EntryBci && !lines.empty() ? firstLine : lineOf(bci);
}

SourceListing sourceListing(const JitLog& log, std::shared_ptr<const Listing> listing, SourceFinder& finder)
{
    SourceListing source{.listing = std::move(listing)};
    const Listing& code = *source.listing;
    if (isGuestFile(code.method.holder) && !code.sourceFile.empty()) {
        placeGuest(log, source, finder);
        return source;
    }
    if (const auto notice = whyNoLines(code)) {
        source.notices = {*notice};
        return source;
    }
    const FoundSource found = finder.find(code.method.holder, code.sourceFile, code.origin);
    source.file = found.file;
    if (!source.file) {
        source.notices = {{Notice::Kind::NeedsPath, found.problem}};
        return source;
    }
    const ClassMethod& method = *code.classFile->findMethod(code.method.name, code.method.descriptor);
    if (const auto sign = signOfStaleness(*source.file, *code.classFile, method)) {
        source.notices = {
            {Notice::Kind::NeedsPath,
             fmt::format("{} is not the text that was compiled, so nothing is marked in it: {}. Add the source "
                         "that matches, or build and run again.",
                         source.file->origin, *sign)}};
        return source;
    }
    if (!found.problem.empty())
        source.notices.push_back({Notice::Kind::Doubt, found.problem});
    gatherLines(source);
    if (source.lines.empty())
        return source;
    findExtent(source);
    const SourceBranches branches(log, source);
    const auto addSummary = [&](const ListingLine& line) {
        const bool hasNews = !line.events.empty() || !line.overruled.empty() || !line.deoptsInside.empty()
                             || !line.remarks.empty() || line.countRemark;
        if (const int number = hasNews ? source.lineOf(line.instruction.bci) : Unknown; number != Unknown)
            summarise(log, line, number, branches, source);
    };
    addSummary(code.entry);
    std::for_each(code.lines.begin(), code.lines.end(), addSummary);
    return source;
}

std::optional<MethodName> methodOnLine(const Listing& listing, int line)
{
    if (!listing.classFile)
        return std::nullopt;
    for (const ClassMethod& method : listing.classFile->methods) {
        if (std::ranges::any_of(method.lines, [&](const LineNumber& each) { return each.line == line; }))
            return MethodName{listing.method.holder, method.name, method.descriptor};
    }
    return std::nullopt;
}

} // namespace jitlens
