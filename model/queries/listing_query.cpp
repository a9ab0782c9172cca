#include "model/queries/listing_query.h"

#include "model/log/method_pattern.h"
#include "model/queries/heat_query.h"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

namespace jitlens {
namespace {

// What can change about a compilation while its log grows.
struct CompilationState
{
    Outcome outcome{};
    TaskState taskState{};
    bool hasNmethod = false;
    bool isRetired = false;
    bool isPrinted = false;
    std::size_t events = 0;
    std::size_t deopts = 0;

    bool operator==(const CompilationState&) const = default;
};

std::vector<CompilationState> statesOf(const JitLog& log, const MethodName& name)
{
    const auto method = log.findMethod(name);
    if (!method)
        return {};
    const auto own = log.compilationsOf(*method);
    std::vector ids(own.begin(), own.end());
    if (const auto best = bestFrame(log, *method))
        ids.push_back(best->compilation);
    std::vector<CompilationState> states;
    for (const CompilationId id : ids) {
        const Compilation& each = log.compilation(id);
        states.push_back({each.outcome, each.taskState, each.hasNmethod, each.isRetired, each.isPrinted(),
                          each.decisions.events.size(), log.deoptsOf(id).size() + log.forcedDeoptsOf(id).size()});
    }
    return states;
}

std::vector<EventView> callsBehindPlumbing(const ListingLine& line)
{
    std::vector<EventView> calls;
    for (const EventView& event : line.events) {
        if (!event.event->call())
            continue;
        const auto inlined = line.inlined.find(event.event->call()->inlined);
        if (inlined == line.inlined.end() || inlined->second.targets.empty())
            calls.push_back(event);
        else
            calls.insert(calls.end(), inlined->second.targets.begin(), inlined->second.targets.end());
    }
    return calls;
}

// A class can be typed without its package, and a nested one with dots. The packages to try are those of the log.
std::set<std::string> classesNamedBy(const JitLog& log, const MethodPattern& pattern)
{
    std::set<StringId> holders;
    for (std::size_t i = 0; i < log.methodCount(); ++i)
        holders.insert(log.method(toId<MethodId>(i)).holder);
    std::set<std::string> classes;
    std::set<std::string> packages{""};
    const auto mainClass = log.vm().command.substr(0, log.vm().command.find(' '));
    packages.emplace(packageOf(std::string_view(mainClass).substr(mainClass.find('/') + 1)));
    for (const StringId id : holders) {
        const auto holder = log.text(id);
        if (!isJdkClass(holder))
            packages.emplace(packageOf(holder));
        if (!pattern.typedClasses().empty() && pattern.namesClass(holder))
            classes.emplace(holder);
    }
    for (std::string typed : pattern.typedClasses()) {
        for (auto dot = typed.size(); dot != std::string::npos; dot = typed.rfind('.')) {
            if (dot < typed.size())
                typed[dot] = '$';
            for (const std::string& package : packages)
                classes.insert(package.empty() ? typed : fmt::format("{}.{}", package, typed));
        }
    }
    return classes;
}

} // namespace

std::vector<ListingChoice> chooseFromClassFiles(const Run& run, std::string_view pattern)
{
    const MethodPattern wanted(pattern);
    std::vector<ListingChoice> choices;
    for (const std::string& className : classesNamedBy(run.log(), wanted)) {
        const ClassFile* file = run.classes().likeliestFile(className);
        if (!file)
            continue;
        for (const ClassMethod& method : file->methods) {
            if (MethodName name{className, method.name, method.descriptor}; wanted.matches(name))
                choices.push_back({.method = std::move(name)});
        }
    }
    std::ranges::sort(choices, {}, &ListingChoice::method);
    return choices;
}

std::vector<ListingChoice> withMethodsThatRan(const Run& run, std::string_view pattern,
                                              std::vector<ListingChoice> choices)
{
    const MethodPattern wanted(pattern);
    std::set<MethodName> chosen;
    for (const ListingChoice& choice : choices)
        chosen.insert(choice.method);
    for (const MethodName& sampled : ranButNotCompiled(run)) {
        if (!wanted.matches(sampled))
            continue;
        if (MethodName name = withDescriptor(run, sampled); chosen.insert(name).second)
            choices.push_back({.method = std::move(name)});
    }
    // That a method never ran is a count too.
    for (MethodName& name : run.counts() ? run.counts()->methodsMatching(wanted) : std::vector<MethodName>()) {
        if (!isGeneratedClass(name.holder) && chosen.insert(name).second)
            choices.push_back({.method = std::move(name)});
    }
    return choices;
}

std::vector<FrameRef> framesToOffer(const JitLog& log, FrameRef shown)
{
    // A small method of the JDK has thousands.
    constexpr std::size_t mostCopies = 30;
    const MethodId method = log.frame(shown).method;
    std::vector<FrameRef> frames;
    for (const CompilationId id : log.compilationsOf(method))
        frames.push_back({id});
    std::set<CompilationId> callers;
    for (const FrameRef copy : topTierCopies(log, method)) {
        if (callers.size() < mostCopies && callers.insert(copy.compilation).second)
            frames.push_back(copy);
    }
    if (std::ranges::find(frames, shown) == frames.end())
        frames.push_back(shown);
    return frames;
}

std::vector<ListingChoice> chooseListings(const JitLog& log, std::string_view pattern, std::optional<int> compileId)
{
    std::vector<ListingChoice> choices;
    for (const MethodId method : matchingMethods(log, pattern)) {
        const auto frame = compileId ? frameInCompilation(log, method, *compileId) : std::nullopt;
        if (frame || !compileId)
            choices.push_back({log.name(method), method, frame});
    }
    return choices;
}

std::vector<ListingChoice> preferMachineCode(const JitLog& log, std::vector<ListingChoice> choices)
{
    for (ListingChoice& choice : choices) {
        if (choice.frame)
            continue;
        auto own = bestPrintedCompilation(log, *choice.id);
        // The agent has the code of them all.
        if (!own && (log.format().isOnlyCode || log.vm().agentOptions()))
            own = bestCompilation(log, *choice.id);
        choice.frame = own ? FrameRef{*own} : bestFrame(log, *choice.id);
    }
    return choices;
}

std::vector<int> compileIdsFor(const JitLog& log, std::string_view pattern)
{
    std::vector<int> ids;
    for (const MethodId method : matchingMethods(log, pattern)) {
        for (const CompilationId id : log.compilationsOf(method))
            ids.push_back(log.compilation(id).compileId);
        if (const auto frame = bestFrame(log, method); frame && frame->frame != FrameId::Root)
            ids.push_back(log.compilation(frame->compilation).compileId);
    }
    return ids;
}

std::vector<Location> calleesOf(const Run& run, const ListingRow& row)
{
    if (!row.line)
        return {{.method = row.listing->method}};
    const JitLog& log = run.log();
    std::vector<Location> callees;
    for (const EventView& event : callsBehindPlumbing(*row.line)) {
        const CallDetail* call = event.event->call();
        Location callee{.method = log.name(call->callee)};
        // A method with no code of its own, or lesser code, is best read as it was inlined here.
        const auto own = bestCompilation(log, call->callee);
        const bool isBetterHere = !own || (event.compilation->isTopTier() && !log.compilation(*own).isTopTier());
        if (call->inlined != FrameId::None && isBetterHere)
            callee.frame = FrameRef{row.listing->frame->compilation, call->inlined};
        if (std::ranges::find(callees, callee.method, &Location::method) == callees.end())
            callees.push_back(std::move(callee));
    }
    if (const auto& declared = row.line->instruction.callee; callees.empty() && declared && !declared->holder.empty())
        callees.push_back({.method = run.listings().resolve(*declared)});
    return callees;
}

bool isListingUnchanged(const JitLog& earlier, const JitLog& later, const MethodName& method)
{
    return statesOf(earlier, method) == statesOf(later, method);
}

} // namespace jitlens
