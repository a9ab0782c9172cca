#include "model/inspection/loop_text.h"

#include "model/text/wording.h"

#include <fmt/ranges.h>

namespace jitlens {
namespace {

// In the order of LoopOverhead::Kind.
constexpr std::array<std::string_view, 8> OverheadNouns{"range check", "null check",     "check",      "call",
                                                        "allocation",  "safepoint poll", "GC barrier", "spill"};

// "a range check stays at line 19", "2 calls and an allocation stay". The Details pane has the lesser kinds.
std::string stayingText(const LoopVerdict& loop)
{
    using enum LoopOverhead::Kind;
    std::vector<std::string> parts;
    const LoopOverhead* last = nullptr;
    int total = 0;
    for (const LoopOverhead::Kind kind : {RangeCheck, NullCheck, Call, Allocation}) {
        const int count = loop.countOf(kind);
        if (count == 0)
            continue;
        const auto noun = OverheadNouns[toIndex(kind)];
        parts.push_back(count > 1 ? counted(count, noun) : fmt::format("{} {}", kind == Allocation ? "an" : "a", noun));
        last = &*std::ranges::find(loop.overheads, kind, &LoopOverhead::kind);
        total += count;
    }
    if (total == 0)
        return {};
    if (total == 1)
        return parts.front() + (last->place.empty() ? " stays" : " stays at " + last->place);
    const std::string final = parts.back();
    parts.pop_back();
    return fmt::format("{}{}{} stay", fmt::join(parts, ", "), parts.empty() ? "" : " and ", final);
}

// One call or allocation, which need not be named twice.
bool isCauseAllThatStays(const LoopVerdict& loop)
{
    using enum LoopOverhead::Kind;
    const bool isCallOrAllocation = !loop.causes.empty()
                                    && (loop.causes.front().kind == ScalarCause::Kind::Call
                                        || loop.causes.front().kind == ScalarCause::Kind::Allocation);
    return isCallOrAllocation
           && loop.countOf(RangeCheck) + loop.countOf(NullCheck) + loop.countOf(Call) + loop.countOf(Allocation) == 1;
}

std::pair<std::string, std::string> loopWords(const LoopVerdict& loop)
{
    using enum LoopVerdict::State;
    if (!loop.hasMachineLoop())
        return {loop.state == NotAnalysed ? "loop not analysed:" : "no machine loop:", loop.remark};
    std::vector<std::string> clauses;
    const std::string staying = stayingText(loop);
    if (loop.state == Vectorised) {
        clauses.push_back(fmt::format("{}-bit", loop.vectorBits));
        if (loop.elementsPerPass)
            clauses.back() += fmt::format(", {} a pass", counted(*loop.elementsPerPass, "element"));
        if (staying.empty())
            clauses.back() += ", no range checks";
    } else if (loop.elementsPerPass) {
        clauses.push_back(*loop.elementsPerPass == 1 ? "not unrolled"
                                                     : fmt::format("unrolled {} times", *loop.elementsPerPass));
    }
    if (!staying.empty() && !isCauseAllThatStays(loop))
        clauses.push_back(staying);
    if (loop.addsInOrder)
        clauses.emplace_back("its floating-point sum still takes one element at a time");
    if (loop.hasScalarStores)
        clauses.emplace_back("some of its stores take one element at a time");
    if (loop.hasScalarVersion)
        clauses.emplace_back("another version of it is scalar");
    if (loop.holdsLoops)
        return {"outer loop:", staying.empty() ? "no range check, call or allocation of its own" : staying};
    if (loop.state == Scalar)
        clauses.push_back(loop.causes.empty() ? "cause unknown" : "likely cause: " + loop.causes.front().text);
    const char* ifVectorised = loop.isWhollyVectorised() ? "vectorised:" : "partly vectorised:";
    return {loop.state == Vectorised ? ifVectorised : "scalar:", fmt::format("{}", fmt::join(clauses, "; "))};
}

std::string_view loopMeaning(const LoopVerdict& loop)
{
    if (!loop.hasMachineLoop())
        return {};
    if (loop.usesVectorApi)
        return "Read from the machine code of the main loop. Its vector instructions are the Vector API's.";
    if (loop.state == LoopVerdict::State::Vectorised)
        return "Read from the machine code of the main loop, which does all but the first and the last few iterations.";
    return "What stays is read from the machine code of the main loop. The causes are inferred from the bytecode: the "
           "JVM does not say why it left a loop scalar.";
}

Remark::Fact overheadFact(const LoopOverhead& overhead)
{
    auto text = std::string(OverheadNouns[toIndex(overhead.kind)]);
    if (overhead.kind == LoopOverhead::Kind::Call && !overhead.name.empty())
        text += " to " + overhead.name;
    else if (overhead.kind == LoopOverhead::Kind::OtherCheck && !overhead.name.empty())
        text += fmt::format(" ({})", overhead.name);
    if (!overhead.place.empty())
        text += fmt::format(" at {} (bci {})", overhead.place, overhead.site.bci);
    if (overhead.addresses.size() > 1)
        text += fmt::format(", in {} instructions", overhead.addresses.size());
    return {"Stays", text, overhead.site, overhead.addresses.front()};
}

Remark loopRemark(const LoopVerdict& loop)
{
    auto [headline, detail] = loopWords(loop);
    Remark remark{loop.isWhollyVectorised() ? Remark::Kind::VectorisedLoop : Remark::Kind::OtherLoop,
                  std::move(headline), std::move(detail), std::string(loopMeaning(loop))};
    for (const ScalarCause& cause : loop.causes)
        remark.facts.push_back({&cause == &loop.causes.front() ? "Likely cause" : "Also", cause.text, cause.site});
    if (loop.causes.size() == 1 && !loop.causes.front().cure.empty())
        remark.facts.push_back({"Try", std::string(loop.causes.front().cure)});
    std::ranges::transform(loop.overheads, std::back_inserter(remark.facts), overheadFact);
    for (const LoopPart& part : loop.parts) {
        const auto size = counted(std::ssize(part.addresses), "instruction");
        remark.facts.push_back({"Machine code", fmt::format("{}, {}", loopPartText(part.role), size), {}, part.head});
    }
    return remark;
}

} // namespace

std::string verdictText(const LoopVerdict& loop)
{
    const auto [headline, detail] = loopWords(loop);
    return headline + ' ' + detail;
}

std::string_view loopPartText(LoopPart::Role role)
{
    constexpr std::array<std::string_view, LoopPartNames.size()> texts{
        "main loop", "pre-loop", "post-loop", "vector post-loop", "strip-mining loop", "outer part", "another copy"};
    return texts[toIndex(role)];
}

void nameLoops(MachineCode& code, const std::vector<LoopVerdict>& loops)
{
    for (const LoopVerdict& loop : loops) {
        for (const LoopPart& part : loop.parts) {
            MachineInstruction& head = code.instructions.at(code.indexFrom(part.head));
            const bool isMain = part.role == LoopPart::Role::Main;
            const auto role = isMain && loop.holdsLoops ? "outer loop" : loopPartText(part.role);
            head.loopName = fmt::format("{} of {}", role, loop.place);
            head.headsMainLoop = isMain && !loop.holdsLoops;
        }
    }
}

void addLoopRemarks(const std::vector<LoopVerdict>& loops, const InlinedCode& code, Remarks& remarks)
{
    for (const LoopVerdict& loop : loops) {
        Remark remark = loopRemark(loop);
        remarks.bySite.emplace(loop.head, remark);
        // As for a stream or Arrays.fill, whose loop the caller cannot see.
        if (!loop.isWhollyVectorised())
            continue;
        remark.headline = "vectorised inside:";
        remark.isOfCallee = true;
        for (InlinedSite call = code.callOf(loop.head.frame); call.frame != FrameId::None;
             call = code.callOf(call.frame))
            remarks.bySite.emplace(call, remark);
    }
}

} // namespace jitlens
