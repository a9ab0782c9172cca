#include "model/reports/sampled_code.h"

#include "model/text/wording.h"

#include <fmt/format.h>

namespace jitlens {

SampledCode::SampledCode(RunPart& part)
    : m_log(part.sharedLog())
    , m_heat(part.heat())
    , m_compilations(profile().frames().size(), CompilationId::None)
{
    std::vector<std::int64_t> hottest(m_compilations.size());
    m_heat->forEachSpot([&](const Spot& spot, std::int64_t samples) {
        StackId id = spot.compilation == CompilationId::None ? StackId::None : spot.stack;
        while (id != StackId::None && samples > hottest[toIndex(id)]) {
            hottest[toIndex(id)] = samples;
            m_compilations[toIndex(id)] = spot.compilation;
            id = profile().frame(id).isInlined ? profile().frame(id).caller : StackId::None;
        }
    });
}

std::optional<FrameRef> SampledCode::copyOf(StackId frame) const
{
    FrameRef copy{m_compilations[toIndex(frame)]};
    if (copy.compilation == CompilationId::None)
        return std::nullopt;
    std::vector<StackId> inlined;
    for (; profile().frame(frame).isInlined && profile().frame(frame).caller != StackId::None;
         frame = profile().frame(frame).caller)
        inlined.push_back(frame);
    const Compilation& compilation = m_log->compilation(copy.compilation);
    if (profile().methodAt(frame).logged != compilation.method)
        return std::nullopt;
    std::ranges::reverse(inlined);
    const auto frames = compilation.decisions.frames;
    for (const StackId callee : inlined) {
        const int callerBci = profile().frame(profile().frame(callee).caller).bci;
        const auto found = std::ranges::find_if(frames, [&](const Frame& each) {
            return each.inlined && each.parent == copy.frame && each.callerBci == callerBci
                   && each.method == profile().methodAt(callee).logged;
        });
        if (found == frames.end())
            return std::nullopt;
        copy.frame = toId<FrameId>(found - frames.begin());
    }
    return copy;
}

std::optional<Location> SampledCode::locate(StackId frame) const
{
    if (frame == StackId::None || !profile().methodAt(frame).isJava())
        return std::nullopt;
    Location location{.method = nameOf(profile().frame(frame).method), .frame = copyOf(frame)};
    if (const int bci = profile().frame(frame).bci; bci != EntryBci)
        location.rowBci = bci;
    return location;
}

StackId SampledCode::hotter(StackId left, StackId right) const
{
    if (left == StackId::None || right == StackId::None)
        return std::min(left, right);
    return m_heat->of(right).total > m_heat->of(left).total ? right : left;
}

SharedSampledCode sampledCodeOf(RunPart& part)
{
    return part.heat() ? std::make_shared<const SampledCode>(part) : nullptr;
}

Value shareCell(std::int64_t samples, std::int64_t base)
{
    if (base == 0 || (samples > 0 && samples < FewSamples))
        return {};
    return static_cast<double>(samples) / static_cast<double>(base);
}

std::string samplesInWords(const Heat& heat)
{
    const std::string& event = heat.profile().info().event;
    const auto all = fmt::format("{} of {}", counted(heat.allSamples(), "sample"), event.empty() ? "CPU time" : event);
    if (heat.javaSamples() == heat.allSamples())
        return all + '.';
    return fmt::format("{}, {} of them on Java threads.", all, grouped(heat.javaSamples()));
}

std::vector<Notice> noticesOf(const ProfileInfo& info)
{
    std::vector<Notice> notices;
    notices.reserve(info.warnings.size() + info.notes.size());
    for (const std::string& warning : info.warnings)
        notices.push_back({Notice::Kind::Doubt, warning});
    for (const std::string& note : info.notes)
        notices.push_back({Notice::Kind::Info, note});
    return notices;
}

void addProfileNotes(Table& table, const Heat& heat)
{
    const ProfileInfo& info = heat.profile().info();
    table.note = samplesInWords(heat) + (table.note.empty() ? "" : ' ' + table.note);
    for (const std::string& note : info.notes)
        table.note += ' ' + note;
    table.warnings.insert(table.warnings.end(), info.warnings.begin(), info.warnings.end());
}

} // namespace jitlens
