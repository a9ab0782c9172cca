#include "views/export/event_fields.h"

namespace jitlens {
namespace {

void writeReceivers(FieldWriter& out, const JitLog& log, const ReceiverProfile& profile)
{
    if (profile.guard != StringId::Empty)
        out.text("receiver", log.text(profile.guard));
    if (profile.calls >= 0 && !profile.isInShares)
        out.integer("site_count", profile.calls);
    const auto isNamed = [](const Receiver& each) { return each.className != StringId::Empty; };
    if (std::ranges::none_of(profile.receivers, isNamed))
        return;
    out.beginList("receivers");
    for (const Receiver& receiver : profile.receivers) {
        if (!isNamed(receiver))
            continue;
        out.beginItem();
        out.text("class", log.text(receiver.className));
        if (profile.isInShares)
            out.real("share", static_cast<double>(receiver.count) / ReceiverProfile::WholeShare);
        else
            out.integer("count", receiver.count);
    }
    out.endList();
}

void writeCall(FieldWriter& out, const JitLog& log, const EventView& view)
{
    const CallDetail& call = *view.event->call();
    out.method("callee", call.callee);
    if (call.calleeBytes > 0)
        out.integer("callee_bytes", call.calleeBytes);
    if (call.count >= 0)
        out.integer("count", call.count);
    if (call.isOnlyImplementation)
        out.boolean("only_implementation", true);
    if (const ReceiverProfile* profile = view.profile())
        writeReceivers(out, log, *profile);
}

void writeDetail(FieldWriter& out, const JitLog& log, const Event& event)
{
    if (const auto* branch = std::get_if<BranchDetail>(&event.detail)) {
        out.integer("target", branch->target);
        out.integer("taken", branch->taken);
        out.integer("not_taken", branch->notTaken);
    } else if (const auto* trap = std::get_if<TrapDetail>(&event.detail)) {
        out.text("action", log.text(trap->action));
        if (trap->className != StringId::Empty)
            out.text("class", log.text(trap->className));
        if (trap->place != StringId::Empty)
            out.text("place", log.text(trap->place));
    } else if (const auto* hotThrow = std::get_if<ThrowDetail>(&event.detail)) {
        out.boolean("preallocated", hotThrow->preallocated);
    } else if (const auto* allocation = std::get_if<AllocationDetail>(&event.detail)) {
        out.text("class", log.text(allocation->className));
    } else if (const auto* concat = std::get_if<ConcatDetail>(&event.detail)) {
        out.integer("arguments", concat->arguments);
    } else if (const auto* loop = std::get_if<LoopDetail>(&event.detail); loop && loop->unrollFactor > 0) {
        out.integer("unroll_factor", loop->unrollFactor);
    } else if (const auto* warning = std::get_if<WarningDetail>(&event.detail);
               warning && warning->place != StringId::Empty) {
        out.text("place", log.text(warning->place));
    }
}

} // namespace

void writePath(FieldWriter& out, const std::vector<Site>& path)
{
    out.beginList("path");
    for (const Site& site : path) {
        out.beginItem();
        out.method("method", site.method);
        out.integer("bci", site.bci);
    }
    out.endList();
}

void writeTime(FieldWriter& out, const char* key, Millis time)
{
    if (time != NoTime)
        out.real(key, static_cast<double>(time) / 1000);
}

void writeEvent(FieldWriter& out, const JitLog& log, const EventView& view)
{
    const Event& event = *view.event;
    out.text("kind", EventKindNames[toIndex(event.kind)]);
    out.integer("compile_id", view.compilation->compileId);
    out.text("compiler", CompilerNames[toIndex(view.compilation->compiler)]);
    out.integer("tier", view.compilation->tier);
    out.method("method", view.site().method);
    out.integer("bci", event.bci);
    writePath(out, view.path());
    if (view.compilation->run > 0)
        out.integer("jvm", view.compilation->run + 1);
    if (event.call())
        writeCall(out, log, view);
    if (const auto reason = log.text(event.reason); !reason.empty())
        out.text(event.kind == EventKind::Intrinsic && reason != "intrinsic" ? "intrinsic" : "reason", reason);
    writeDetail(out, log, event);
    if (view.deopt)
        writeTime(out, "time", view.deopt->time);
    if (view.deopt && !view.deopt->counts())
        out.boolean(view.deopt->followsLoss ? "follows_loss" : "loop_upgrade", true);
    if (!event.isFinal()) {
        out.boolean("overruled", true);
        out.text("overruled_by", OverruledNames[toIndex(event.overruled)]);
    }
}

} // namespace jitlens
