#include "model/queries/diff_query.h"

#include "model/compare/change_costs.h"
#include "model/instrument/run_part.h"
#include "model/log/method_history.h"

#include <algorithm>
#include <utility>

namespace jitlens {
namespace {

// For each matching method that either run compiled: the chosen compilations, or else the best.
std::vector<FramePair> chooseFrames(Comparison& comparison, const std::string& pattern, Both<std::optional<int>> ids)
{
    std::vector<FramePair> pairs;
    for (const int side : {New, Old}) {
        const int other = opposite(side);
        for (const MethodId method : matchingMethods(comparison.log(side), pattern)) {
            const auto otherMethod = comparison.counterpart(side, method);
            const auto frameOf = [&](int each, MethodId of) {
                return ids[each] ? frameInCompilation(comparison.log(each), of, *ids[each])
                                 : bestFrame(comparison.log(each), of);
            };
            const auto own = frameOf(side, method);
            if (!own || (side == Old && otherMethod && bestFrame(comparison.log(New), *otherMethod)))
                continue;
            const FramePair pair =
                paired(side, own,
                       ids[other] && otherMethod ? frameOf(other, *otherMethod) : comparison.counterpart(side, *own));
            if ((!ids[Old] && !ids[New]) || (pair[Old] && pair[New]))
                pairs.push_back(pair);
        }
    }
    return pairs;
}

bool changePasses(const Change& change, int side, RunPart& part)
{
    Selector& selector = part.selector();
    if (change.events[side])
        return selector.passes(*change.events[side]);
    if (!change.frames[side] || selector.asksAboutEvents())
        return false;
    const Compilation& compilation = part.log().compilation(change.frames[side]->compilation);
    return selector.admits(compilation) && selector.admitsTime(compilation.time())
           && selector.admits(Site{part.log().frame(*change.frames[side]).method, change.bci[side].value_or(EntryBci)});
}

void weighAgainst(Diff& diff, const Run& baseline, const Run& after, const DiffRequest& request)
{
    Comparison comparison(baseline, after);
    Diff other = comparison.ofRuns(MethodPattern(request.pattern.value_or("*")));
    addCosts(other, {&baseline, &after}, request.filter);
    std::map<std::string, const Change*> counted;
    for (const Change& change : other.changes) {
        if (!change.isSetApart())
            counted.emplace(change.key(), &change);
    }
    for (Change& change : diff.changes) {
        const auto same = counted.find(change.key());
        if (same == counted.end() && !change.isSetApart())
            change.setApart = SetApart::OtherBaseline;
        if (same != counted.end() && change.cost && same->second->cost)
            change.cost->isClear = change.cost->isClear && same->second->cost->isClear;
    }
    for (const auto& note : other.notes)
        diff.notes.push_back(baseline.fileName() + ": " + note);
    rankChanges(diff.changes);
}

} // namespace

void filterChanges(Diff& diff, const Run& before, const Run& after, Filter filter)
{
    const auto owners = std::exchange(filter.owners, {});
    const bool isMineOnly = std::exchange(filter.isMineOnly, false);
    RunPart oldPart(before, filter);
    RunPart newPart(after, filter);
    std::erase_if(diff.changes, [&](const Change& each) {
        if ((owners.any() && !owners[toIndex(each.owner)]) || (isMineOnly && !each.isMine()))
            return true;
        return newPart.isNarrowed() && !changePasses(each, New, newPart) && !changePasses(each, Old, oldPart);
    });
}

std::optional<DiffResult> queryDiff(const Run& before, const Run& after, const DiffRequest& request)
{
    DiffResult result{.comparison = std::make_shared<Comparison>(before, after)};
    const auto pattern = request.pattern.value_or("*");
    if (request.pattern || request.isOfCompilations()) {
        result.listings = chooseFrames(*result.comparison, pattern, request.compileIds);
        if (result.listings.empty())
            return std::nullopt;
    }
    if (request.isOfCompilations()) {
        const FramePair outermost = std::ranges::min(
            result.listings, {}, [](const FramePair& each) { return std::pair(each[New]->frame, each[Old]->frame); });
        result.listings = {outermost};
        result.diff = result.comparison->ofFrames({*outermost[Old], *outermost[New]});
    } else {
        result.diff = result.comparison->ofRuns(MethodPattern(pattern));
    }
    filterChanges(result.diff, before, after, request.filter);
    if (!request.isOfCompilations()) {
        addCosts(result.diff, {&before, &after}, request.filter);
        for (const auto& open : request.otherBaselines)
            weighAgainst(result.diff, *open(), after, request);
    }
    return result;
}

FramePair lastTwoCompilations(const Comparison& comparison, MethodId method)
{
    const JitLog& log = comparison.log(New);
    FramePair frames{std::nullopt, bestFrame(log, method)};
    for (const CompilationId id : log.compilationsOf(method)) {
        if (FrameRef{id} != frames[New] && comparison.isComparable(Old, {id}))
            frames[Old] = {id};
    }
    if (!frames[Old])
        frames[Old] = frames[New];
    return frames;
}

} // namespace jitlens
