#include "model/analysis/refusal.h"

#include "model/analysis/reasons.h"
#include "model/analysis/refusal_limit.h"
#include "model/text/wording.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace jitlens {
namespace {

// The parts that a reason's brief can name.
class RefusalParts
{
public:
    RefusalParts(const JitLog& log, const EventView& refusal)
        : m_log(log)
        , m_refusal(refusal)
        , m_call(*refusal.event->call())
        , m_limit(limitOf(log, refusal))
    {
    }

    std::string text(std::string_view part) const
    {
        if (part == "size")
            return counted(m_call.calleeBytes, "byte");
        if (part == "c1Size")
            return c1SizeText();
        if (part == "native")
            return nativeSizeText();
        if (part == "quarter")
            return quarterText();
        if (part == "depth")
            return depthText();
        if (part == "unloaded")
            return unloadedClassOf(m_log, m_refusal).value_or("a class") + " in its signature is not loaded";
        if (part == "notHot")
            return notHotText();
        if (part == "frequency")
            return frequencyText(m_limit);
        if (part == "receivers")
            return receiverSharesText();
        if (part == "notInlineable")
            return notInlineableText();
        return m_limit.statement();
    }

private:
    std::string c1SizeText() const
    {
        const int depth = m_refusal.depth();
        const int limit = m_limit.value ? c1SizeLimitAt(m_log.vm(), depth).value_or(0) : 0;
        auto limitText = m_limit.statement();
        if (limit > 0 && depth > 0)
            limitText += fmt::format(", {} at this depth", limit);
        if (mayNameAnotherCallee(m_log, m_call) && m_call.calleeBytes <= limit)
            return fmt::format("its real target, which the log does not name, is too large; {}", limitText);
        return fmt::format("{}{}, and {}", counted(m_call.calleeBytes, "byte"),
                           m_call.mayBeOverridden ? " unless overridden" : "", limitText);
    }

    std::string nativeSizeText() const
    {
        // Where size and limit disagree, either may be the wrong one.
        const auto bytes = m_limit.isShownByLog ? std::nullopt : calleeCodeBytes(m_log, m_refusal);
        return bytes ? "its machine code has about " + counted(*bytes, "byte") : "its machine code is too large";
    }

    std::string quarterText() const
    {
        if (!m_limit.value)
            return fmt::format("a quarter of {} is the limit", m_limit.name);
        return fmt::format("the limit is {}, a quarter of {}", std::floor(*m_limit.value / 4), m_limit.name);
    }

    std::string depthText() const
    {
        const int depth = countedDepth(m_refusal);
        return fmt::format("the caller is inlined {} deep{}", counted(depth, "level"),
                           depth < m_refusal.depth() ? ", not counting method handles" : "");
    }

    std::string notInlineableText() const
    {
        if (m_log.vm().flag("Inline") == "false")
            return "inlining is off";
        return m_log.vm().feature() < 17 ? "its class or interface is not initialised, or the call is not linked yet"
                                         : "its class or the call is not linked yet";
    }

    // Starts a sentence of its own.
    std::string notHotText() const
    {
        const VmInfo& vm = m_log.vm();
        // C2 says "too big" of a hot call too, if the limit for hot calls is not the higher one.
        if (const auto hotLimit = flagValue(vm, "FreqInlineSize");
            m_limit.name == "MaxInlineSize" && hotLimit.value && hotLimit.value <= flagValue(vm, "MaxInlineSize").value
            && m_call.calleeBytes > *hotLimit.value)
            return ". For a hot call, " + hotLimit.statement();

        if (vm.feature() >= FirstJdkWithHotRatio)
            return ". The call is not hot: " + frequencyText(flagValue(vm, "InlineFrequencyRatio"));
        if (vm.feature() == 0 || vm.feature() > LastJdkWithHotCount)
            return ". The call is not hot";
        if (m_call.count <= 0)
            return ". The call is not hot: " + noRunsText();
        auto hotCount = flagValue(vm, "InlineFrequencyCount");
        if (hotCount.value <= m_call.count)
            hotCount.value.reset();
        return fmt::format(". The call is not hot: it ran {}, and {}", counted(m_call.count, "time"),
                           hotCount.statement());
    }

    std::string noRunsText() const { return m_call.count == 0 ? "it had never run" : "it had no profile yet"; }

    std::string frequencyText(const FlagValue& ratio) const
    {
        if (m_call.count <= 0)
            return noRunsText();
        const auto runs = counted(m_call.count, "time");
        if (!ratio.value)
            return fmt::format("it ran {}, too seldom for {}", runs, ratio.name);
        // We have the caller's calls only for the root, and only until it was queued.
        const int callerCalls = m_refusal.event->frame == FrameId::Root ? m_refusal.compilation->invocations : 0;
        if (m_call.count < *ratio.value * callerCalls)
            return fmt::format("it ran {} in at least {} of its caller, and {}", runs, counted(callerCalls, "call"),
                               ratio.statement());
        return fmt::format("it ran {}, under {} for each call of its caller ({})", runs, *ratio.value, ratio.name);
    }

    std::string receiverSharesText() const
    {
        const ReceiverProfile* profile = m_refusal.profile();
        if (!profile || profile->calls <= 0 || profile->receivers[0].count <= 0)
            return "a virtual call with no receiver profile";

        // Rounded down, so that it never seems to reach the limit that it missed.
        const auto permille = std::int64_t{profile->receivers[0].count} * 1000 / profile->allCalls();
        const auto share =
            fmt::format("the commonest recorded class has {}.{}% of the calls", permille / 10, permille % 10);
        if (m_limit.isShownByLog)
            return "a virtual call, although " + share;

        auto shares = fmt::format("{}, too few for C2 ({})", share, m_limit.statement());
        // The log names two classes, so in a wider profile the others may be recorded too.
        const bool namesAllRecorded = flagValue(m_log.vm(), "TypeProfileWidth").value.value_or(2) <= 2;
        const auto unnamed = profile->allCalls() - profile->namedCalls();
        if (namesAllRecorded && unnamed > profile->receivers[0].count) {
            shares += fmt::format(
                ". The JVM records only the first classes that it meets, and {} of the calls went to others",
                percent(static_cast<double>(unnamed), static_cast<double>(profile->allCalls())));
        }
        return shares;
    }

    const JitLog& m_log;
    const EventView& m_refusal;
    const CallDetail& m_call;
    FlagValue m_limit;
};

} // namespace

std::optional<std::string> unloadedClassOf(const JitLog& log, const EventView& refusal)
{
    for (const Assumption& each : refusal.compilation->decisions.assumptions) {
        if (each.kind == Assumption::Kind::NotLoaded && each.method == refusal.event->call()->callee
            && each.className != StringId::Empty) {
            const auto name = qualifiedJavaName(log.text(each.className));
            return name.substr(0, name.find('['));
        }
    }
    return std::nullopt;
}

std::string refusalText(const JitLog& log, const EventView& refusal)
{
    const auto jvmWords = log.text(refusal.event->reason);
    const Reason* reason = inlineReason(jvmWords, refusal.compilation->compiler);
    // JFR has none of the sizes and counts that the plain words quote.
    if (!reason || reason->brief.empty()
        || (log.format().isExcerpt && reason->brief.find('{') != std::string_view::npos))
        return std::string(jvmWords);

    // Text has sizes, but no counts, and it may not name the JDK or its flags.
    if (log.format().isText() && reason->brief.find('{') != std::string_view::npos) {
        const bool isOfSize = reason->brief.find("{size}") != std::string_view::npos || reason->brief == "{c1Size}";
        const int bytes = refusal.event->call()->calleeBytes;
        return isOfSize && bytes > 0 ? fmt::format("{} ({})", jvmWords, counted(bytes, "byte")) : std::string(jvmWords);
    }

    const RefusalParts parts(log, refusal);
    std::string text;
    std::string_view rest = reason->brief;
    for (auto open = rest.find('{'); open != std::string_view::npos; open = rest.find('{')) {
        const auto close = rest.find('}', open);
        text += rest.substr(0, open);
        text += parts.text(rest.substr(open + 1, close - open - 1));
        rest.remove_prefix(close + 1);
    }
    return text.append(rest);
}

} // namespace jitlens
