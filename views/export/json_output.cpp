#include "views/export/json_output.h"

#include "model/text/wording.h"
#include "views/export/counts_json.h"
#include "views/export/event_fields.h"

namespace jitlens {
namespace {

class JsonFields : public FieldWriter
{
public:
    explicit JsonFields(const JitLog& log)
        : m_log(log)
    {
    }

    void text(const char* key, std::string_view value) override { field(key) = value; }
    void method(const char* key, MethodId value) override { field(key) = m_log.name(value).exact(); }
    void integer(const char* key, std::int64_t value) override { field(key) = value; }
    void real(const char* key, double value) override { field(key) = value; }
    void boolean(const char* key, bool value) override { field(key) = value; }
    void beginList(const char* key) override { m_list = &(m_object[key] = Json::array()); }
    void beginItem() override { m_list->push_back(Json::object()); }
    void endList() override { m_list = nullptr; }

    Json take() { return std::move(m_object); }

private:
    Json& field(const char* key) { return (m_list ? m_list->back() : m_object)[key]; }

    const JitLog& m_log;
    Json m_object;
    Json* m_list = nullptr;
};

Json toJson(const JitLog& log, const std::vector<EventView>& events)
{
    Json list = Json::array();
    for (const EventView& event : events)
        list.push_back(toJson(log, event));
    return list;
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
    if (line.counts)
        addCounts(json, *line.counts);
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
    if (const auto level = LevelNames[toIndex(compilation.level)]; !level.empty())
        json["level"] = level;
}

void addTime(Json& json, const char* key, Millis time)
{
    if (time != NoTime)
        json[key] = static_cast<double>(time) / 1000;
}

Json toJson(const JitLog& log, const EventView& event)
{
    JsonFields fields(log);
    writeEvent(fields, log, event);
    return fields.take();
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
    if (listing.counts)
        addCount(json, "executions", listing.counts->entries);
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
