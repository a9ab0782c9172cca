#include "views/export/json_output.h"

#include "model/text/wording.h"

namespace jitlens {
namespace {

Json toJson(const JitLog& log, const std::vector<EventView>& events)
{
    Json list = Json::array();
    for (const EventView& event : events)
        list.push_back(toJson(log, event));
    return list;
}

void addCall(const JitLog& log, const EventView& view, Json& json)
{
    const CallDetail& call = *view.event->call();
    json["callee"] = log.name(call.callee).exact();
    if (call.calleeBytes > 0)
        json["callee_bytes"] = call.calleeBytes;
    if (call.count >= 0)
        json["count"] = call.count;
    if (call.isOnlyImplementation)
        json["only_implementation"] = true;
    const ReceiverProfile* profile = view.profile();
    if (!profile)
        return;
    if (profile->guard != StringId::Empty)
        json["receiver"] = log.text(profile->guard);
    if (profile->calls >= 0)
        json["site_count"] = profile->calls;
    for (const Receiver& receiver : profile->receivers) {
        if (receiver.className != StringId::Empty)
            json["receivers"].push_back({{"class", log.text(receiver.className)}, {"count", receiver.count}});
    }
}

Json toJson(const JitLog& log, const ListingLine& line)
{
    const Instruction& instruction = line.instruction;
    Json json{{"bci", instruction.bci}};
    if (instruction.opcode != Unknown)
        json["opcode"] = instruction.mnemonic();
    json["operands"] = instruction.operands.exact;
    if (!instruction.localName.empty())
        json["local"] = instruction.localName;
    if (instruction.line != Unknown)
        json["line"] = instruction.line;
    json["events"] = toJson(log, line.events);
    for (std::size_t i = 0; i < line.events.size(); ++i) {
        if (const auto fate = line.checks.find(line.events[i].event); fate != line.checks.end())
            json["events"][i]["check"] = CheckFateNames[toIndex(fate->second)];
    }
    for (const Remark* remark : line.remarks)
        json["remarks"].push_back(remark->headline + ' ' + remark->detail);
    return json;
}

} // namespace

Json toJson(const JitLog& log, const std::vector<Site>& path)
{
    Json sites = Json::array();
    for (const Site& site : path)
        sites.push_back({{"method", log.name(site.method).exact()}, {"bci", site.bci}});
    return sites;
}

void addCompilation(Json& json, const Compilation& compilation)
{
    json["compile_id"] = compilation.compileId;
    if (compilation.compiler != Compiler::None)
        json["compiler"] = CompilerNames[toIndex(compilation.compiler)];
    json["tier"] = compilation.tier;
}

void addTime(Json& json, const char* key, Millis time)
{
    if (time != NoTime)
        json[key] = static_cast<double>(time) / 1000;
}

Json toJson(const JitLog& log, const EventView& view)
{
    const Event& event = *view.event;
    Json json{{"kind", EventKindNames[toIndex(event.kind)]},
              {"compile_id", view.compilation->compileId},
              {"compiler", CompilerNames[toIndex(view.compilation->compiler)]},
              {"tier", view.compilation->tier},
              {"method", log.name(view.site().method).exact()},
              {"bci", event.bci},
              {"path", toJson(log, view.path())}};
    if (view.compilation->run > 0)
        json["jvm"] = view.compilation->run + 1;
    if (event.call())
        addCall(log, view, json);
    if (const auto reason = log.text(event.reason); !reason.empty())
        json[event.kind == EventKind::Intrinsic && reason != "intrinsic" ? "intrinsic" : "reason"] = reason;

    if (const auto* branch = std::get_if<BranchDetail>(&event.detail)) {
        json["target"] = branch->target;
        json["taken"] = branch->taken;
        json["not_taken"] = branch->notTaken;
    } else if (const auto* trap = std::get_if<TrapDetail>(&event.detail)) {
        json["action"] = log.text(trap->action);
        if (trap->className != StringId::Empty)
            json["class"] = log.text(trap->className);
    } else if (const auto* hotThrow = std::get_if<ThrowDetail>(&event.detail)) {
        json["preallocated"] = hotThrow->preallocated;
    } else if (const auto* allocation = std::get_if<AllocationDetail>(&event.detail)) {
        json["class"] = log.text(allocation->className);
    } else if (const auto* concat = std::get_if<ConcatDetail>(&event.detail)) {
        json["arguments"] = concat->arguments;
    }
    if (view.deopt)
        addTime(json, "time", view.deopt->time);
    if (view.deopt && !view.deopt->counts())
        json[view.deopt->followsLoss ? "follows_loss" : "loop_upgrade"] = true;
    if (!event.isFinal()) {
        json["overruled"] = true;
        json["overruled_by"] = OverruledNames[toIndex(event.overruled)];
    }
    return json;
}

Json toJson(const JitLog& log, const Listing& listing)
{
    Json json{{"method", listing.method.exact()}};
    if (listing.frame) {
        const Compilation& compilation = log.compilation(listing.frame->compilation);
        addCompilation(json, compilation);
        if (compilation.osrBci != Unknown)
            json["osr_bci"] = compilation.osrBci;
        json["outcome"] = OutcomeNames[toIndex(compilation.outcome)];
        json["path"] = toJson(log, inlinePath(compilation.decisions.frames, listing.frame->frame));
    }
    json["bytes"] = listing.bytes;
    json["bytecode_from"] = listing.isFromClassFile() ? "class-file" : "log";
    if (listing.isFromClassFile())
        json["class_file"] = listing.origin;
    json["notes"] = toJson(listing.notices);
    json["entry_events"] = toJson(log, listing.entry.events);
    json["instructions"] = Json::array();
    for (const ListingLine& line : listing.lines)
        json["instructions"].push_back(toJson(log, line));
    for (const ExceptionHandler& handler : listing.handlers) {
        Json entry{{"start", handler.startBci}, {"end", handler.endBci}, {"handler", handler.handlerBci}};
        if (!handler.className.empty())
            entry["class"] = handler.className;
        json["exception_table"].push_back(std::move(entry));
    }
    return json;
}

Json toJson(const VmInfo& vm)
{
    return {{"name", vm.name}, {"version", vm.javaVersion}, {"arguments", vm.arguments}, {"command", vm.command}};
}

Json toJson(const SourceListing& source)
{
    Json json;
    if (source.file)
        json["file"] = source.file->origin;
    json["notes"] = toJson(source.notices);
    Json& lines = json["lines"] = Json::array();
    for (int number = source.firstLine; number <= source.lastLine; ++number) {
        lines.push_back({{"line", number}, {"text", source.file->lines[number - 1]}});
        if (const auto line = source.lines.find(number); line != source.lines.end()) {
            lines.back()["bcis"] = line->second.bcis;
            for (const Annotation& annotation : line->second.annotations)
                lines.back()["summary"].push_back(annotation.text());
        }
    }
    return json;
}

Json toJson(const std::vector<Notice>& notices)
{
    Json texts = Json::array();
    for (const Notice& notice : notices)
        texts.push_back(notice.text);
    return texts;
}

std::string dump(const Json& json, int indent)
{
    // The library escapes only ASCII's controls. The others can stand only in strings, where \u keeps the value.
    return printableLines(json.dump(indent, ' ', false, Json::error_handler_t::replace));
}

} // namespace jitlens
