#include "model/inspection/allocation_text.h"

#include "model/profile/heat.h"
#include "model/text/wording.h"

#include <fmt/format.h>

namespace jitlens {
namespace {

std::string sampledBytesText(const Allocation& allocation)
{
    if (allocation.samples == 0)
        return allocation.hasCache ? " (unless its value is small, and cached)" : "";
    if (allocation.samples < FewSamples)
        return fmt::format(" ({})", counted(allocation.samples, "sample"));
    return fmt::format(" (about {})", byteSize(allocation.bytes.value_or(0)));
}

Remark allocationRemark(const Allocation& allocation)
{
    constexpr std::size_t mostEscapes = 6;
    if (allocation.state == Allocation::State::Eliminated) {
        return {Remark::Kind::Eliminated, "allocation eliminated:", allocatedText(allocation),
                "The log is silent about it, but the machine code has no allocation here."};
    }
    const bool isSeen = allocation.state == Allocation::State::Allocated;
    Remark remark{
        Remark::Kind::Allocated, isSeen ? "allocated:" : "probably allocated:",
        fmt::format("{}{}, {}", allocatedText(allocation), sampledBytesText(allocation), escapeText(allocation))};
    remark.meaning = isSeen ? "The machine code allocates here. "
                            : "The log tells of no elimination, but only machine code settles it: C2 drops some "
                              "allocations without a record. ";
    remark.meaning += "The cause is inferred by following the object through the bytecode that C2 compiled. If it "
                      "escapes on any path, it is allocated on all of them.";
    for (const Escape& escape : std::span(allocation.escapes).first(std::min(allocation.escapes.size(), mostEscapes)))
        remark.facts.push_back({remark.facts.empty() ? "Cause" : "Also", escape.text, escape.site});
    if (allocation.samples > 0) {
        remark.facts.push_back({"Bytes", fmt::format("estimated from {} since this code was installed",
                                                     counted(allocation.samples, "sample"))});
    }
    if (isSeen)
        remark.facts.push_back({"Machine code", "the call of its slow path", {}, allocation.addresses.front()});
    return remark;
}

// From a plain log, one with no known escape may as well be gone.
bool isWorthARemark(const Allocation& allocation)
{
    if (allocation.state == Allocation::State::Eliminated)
        return !allocation.isEliminationLogged;
    return allocation.state == Allocation::State::Allocated
           || (!allocation.escapes.empty() && allocation.escapes.front().kind <= Escape::Kind::Passed);
}

Remark remarkOnCall(std::vector<const Allocation*> inside)
{
    constexpr std::size_t mostNamed = 3;
    constexpr std::size_t mostLinked = 12;
    std::ranges::stable_sort(inside, std::greater(), &Allocation::bytes);
    Remark remark = allocationRemark(*inside.front());
    remark.headline.insert(remark.headline.size() - 1, " inside");
    remark.isOfCallee = true;
    remark.isMinor = inside.front()->bytes && inside.front()->samples < FewSamples;
    if (inside.size() == 1) {
        remark.facts.insert(remark.facts.begin(), {"Allocation", allocatedText(*inside.front()), inside.front()->site});
        return remark;
    }
    remark.facts.clear();
    std::vector<std::string> names;
    for (const Allocation* each : inside) {
        names.push_back(allocatedText(*each) + sampledBytesText(*each));
        if (remark.facts.size() < mostLinked)
            remark.facts.push_back({names.back(), escapeText(*each), each->site});
    }
    remark.detail = someOf(names, mostNamed);
    return remark;
}

} // namespace

std::string allocatedText(const Allocation& allocation)
{
    if (isLambdaClass(allocation.className))
        return "a lambda";
    return allocation.className.empty() ? "an object or array" : std::string(withoutPackage(allocation.className));
}

std::string escapeText(const Allocation& allocation)
{
    if (!allocation.escapes.empty())
        return allocation.escapes.front().text;
    if (allocation.isFusedConcatenation)
        return "the result of a fused concatenation";
    return allocation.lostIn.empty()
               ? "cause unknown"
               : fmt::format("cause unknown: it goes into {}, whose bytecode is missing", allocation.lostIn);
}

std::string verdictText(const Allocation& allocation)
{
    const Remark remark = allocationRemark(allocation);
    return remark.headline + ' ' + remark.detail;
}

void addAllocationRemarks(const std::vector<Allocation>& allocations, const InlinedCode& code, Remarks& remarks)
{
    std::map<InlinedSite, std::vector<const Allocation*>> byCall;
    for (const Allocation& each : allocations) {
        if (!isWorthARemark(each))
            continue;
        remarks.bySite.emplace(each.site, allocationRemark(each));
        if (each.state == Allocation::State::Eliminated)
            continue;
        for (InlinedSite call = code.callOf(each.site.frame); call.frame != FrameId::None;
             call = code.callOf(call.frame))
            byCall[call].push_back(&each);
    }
    for (auto& [call, inside] : byCall)
        remarks.bySite.emplace(call, remarkOnCall(std::move(inside)));
}

} // namespace jitlens
