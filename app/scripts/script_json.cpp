#include "app/scripts/script_json.h"

#include "model/log/method_history.h"

#include <algorithm>

namespace jitlens {
namespace {

std::optional<FrameRef> frameOf(const JitLog& log, MethodId method, const Json& row)
{
    if (method == MethodId::None || !row.contains("compile_id") || !row["compile_id"].is_number_integer())
        return std::nullopt;
    const int compileId = row["compile_id"];
    for (const FrameRef copy : row.contains("path") ? log.framesOf(method) : std::span<const FrameRef>()) {
        const Compilation& owner = log.compilation(copy.compilation);
        if (owner.compileId == compileId && toJson(log, inlinePath(owner.decisions.frames, copy.frame)) == row["path"])
            return copy;
    }
    return frameInCompilation(log, method, compileId);
}

Value valueOf(const MethodsByName& methods, const Json& json)
{
    if (const auto method = methods.find(json))
        return method->name;
    if (json.is_number_integer())
        return json.get<std::int64_t>();
    if (json.is_number())
        return json.get<double>();
    if (json.is_null())
        return {};
    return json.is_string() ? json.get<std::string>() : dump(json);
}

} // namespace

void writeFrame(FieldWriter& out, const FrameView& frame)
{
    out.method("method", frame.frame().method);
    out.integer("compile_id", frame.compilation->compileId);
    if (frame.compilation->compiler != Compiler::None)
        out.text("compiler", CompilerNames[toIndex(frame.compilation->compiler)]);
    out.integer("tier", frame.compilation->tier);
    writePath(out, frame.path());
    if (frame.deopt)
        out.boolean("deopt", true);
}

void writeAllocation(FieldWriter& out, const AllocationSite& site)
{
    writeFrame(out, site.frame);
    out.integer("bci", site.bci);
    out.text("class", site.className);
    out.boolean("array", site.isArray);
    out.text("state", AllocationStateNames[toIndex(site.state)]);
}

void writeSample(FieldWriter& out, const JitLog& log, const Profile& profile, const Sample& sample)
{
    const Spot& spot = profile.spot(sample.spot);
    writeTime(out, "time", profile.info().hasTimes ? sample.time : NoTime);
    out.text("thread", profile.threads()[toIndex(sample.thread)]);
    out.integer("count", sample.count);
    out.text("where", WhereNames[toIndex(spot.where)]);
    if (spot.compilation != CompilationId::None)
        out.integer("compile_id", log.compilation(spot.compilation).compileId);
    out.integer("stack", spot.stack == StackId::None ? Unknown : static_cast<std::int64_t>(spot.stack));
}

Json toJson(const JitLog& log, const Compilation& compilation)
{
    Json json{{"method", log.name(compilation.method).exact()}};
    addCompilation(json, compilation);
    json["bytes"] = compilation.bytes;
    if (compilation.osrBci != Unknown)
        json["osr_bci"] = compilation.osrBci;
    if (compilation.nativeBytes != Unknown)
        json["native_bytes"] = compilation.nativeBytes;
    addTime(json, "queued", compilation.queued);
    addTime(json, "started", compilation.started);
    addTime(json, "installed", compilation.installed);
    addTime(json, "retired", compilation.retired);
    if (compilation.retireReason != StringId::Empty)
        json["retire_reason"] = log.text(compilation.retireReason);
    return json;
}

Json toJson(const JitLog& log, const CompilerThread& thread)
{
    Json json{{"name", log.text(thread.name)}, {"thread", thread.thread}};
    if (thread.compiler != Compiler::None)
        json["compiler"] = CompilerNames[toIndex(thread.compiler)];
    addTime(json, "time", thread.time);
    return json;
}

Json toJson(const VmTextLine& line)
{
    Json json{{"text", line.text}, {"thread", line.thread}};
    addTime(json, "time", line.time);
    return json;
}

MethodsByName::MethodsByName(const JitLog& log)
    : m_log(log)
{
    for (std::size_t i = 0; i < log.methodCount(); ++i)
        m_ids.emplace(log.name(toId<MethodId>(i)).exact(), toId<MethodId>(i));
}

std::optional<ProbedMethod> MethodsByName::find(const Json& name) const
{
    if (!name.is_string())
        return std::nullopt;
    const auto& text = name.get_ref<const std::string&>();
    if (const auto found = m_ids.find(text); found != m_ids.end())
        return ProbedMethod{m_log.name(found->second), found->second};
    // Samples and counts name methods that the log does not.
    const auto unlogged = methodNameOfExact(text);
    if (!unlogged || !isMethodDescriptor(unlogged->descriptor))
        return std::nullopt;
    return ProbedMethod{m_log.named(*unlogged)};
}

Table tableOf(const JitLog& log, const MethodsByName& methods, const Json& rows)
{
    struct Row
    {
        std::vector<Value> cells;
        std::optional<Location> location;
    };
    std::vector<std::string> keys;
    std::vector<Row> records;
    for (const Json& row : rows) {
        Row& record = records.emplace_back();
        for (const auto& [key, cell] : row.items()) {
            if (key == "path" && cell.is_array())
                continue;
            const auto column = static_cast<std::size_t>(std::ranges::find(keys, key) - keys.begin());
            if (column == keys.size())
                keys.push_back(key);
            record.cells.resize(keys.size());
            record.cells[column] = valueOf(methods, cell);
        }
        if (const auto method = methods.find(row.value("method", Json()))) {
            record.location = {.method = method->name, .frame = frameOf(log, method->logged, row)};
            if (const Json bci = row.value("bci", Json()); bci.is_number_integer())
                record.location->rowBci = bci.get<int>();
        }
    }
    TableOf table(std::move(records));
    for (std::size_t i = 0; i < keys.size(); ++i) {
        const bool isName = keys[i] == "bci" || keys[i] == "line" || keys[i].ends_with("id");
        table.column(
            keys[i], keys[i], [i](const Row& row) { return i < row.cells.size() ? row.cells[i] : Value(); },
            isName ? Unit::None : Unit::Count);
    }
    return table.locate(&Row::location).table();
}

} // namespace jitlens
