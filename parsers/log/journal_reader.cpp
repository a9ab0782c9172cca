#include "parsers/log/journal_reader.h"

#include "model/base/input_error.h"
#include "model/bytecode/opcodes.h"
#include "model/log/method_name.h"
#include "parsers/java_text.h"
#include "parsers/log/record_cutter.h"
#include "parsers/log/record_xml.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>

namespace jitlens {
namespace {

using Names = std::map<int, std::string>;

std::string meaningOf(pugi::xml_node tag, Names& names)
{
    const std::string_view name = tag.name();
    if (name == "bc") {
        const OpcodeInfo* info = opcodeInfo(integerOf(tag, "code"));
        return info ? std::string(info->mnemonic) : "";
    }
    if (name == "klass" || name == "type" || name == "method") {
        auto defined = fromLoggedName(textOf(tag, "name"));
        dotClassName(defined);
        if (name == "method")
            return names[integerOf(tag, "id")] = names[integerOf(tag, "holder")] + '.' + defined;
        names[integerOf(tag, "id")] = javaClassName(defined);
        return "";
    }
    std::string meaning;
    for (const char* reference : {"method", "klass", "type", "receiver", "receiver2", "ctxk", "x"}) {
        if (const auto known = names.find(toInteger(tag.attribute(reference).value(), -2)); known != names.end())
            meaning += (meaning.empty() ? "" : ", ") + known->second;
    }
    return meaning;
}

JournalTag describe(pugi::xml_node tag, int parent, Names& names)
{
    std::string attributes;
    for (const auto attribute : tag.attributes())
        attributes += fmt::format("{}{}='{}'", attributes.empty() ? "" : " ", attribute.name(), attribute.value());
    if (tag.type() == pugi::node_pcdata)
        return {"(text)", fromModifiedUtf8(tag.value()), "", parent};
    return {fromModifiedUtf8(tag.name()), fromModifiedUtf8(attributes), meaningOf(tag, names), parent};
}

} // namespace

JournalReader::JournalReader(std::vector<std::shared_ptr<const InputFile>> files)
    : m_files(std::move(files))
{
}

Journal JournalReader::journal(const Compilation& compilation) const
{
    if (compilation.taskState == TaskState::Absent)
        return {.problem = "The log holds no task for this compilation."};
    RecordXml xml;
    pugi::xml_node task;
    try {
        std::vector<Record> spliced;
        const auto& [offset, length, source] = compilation.task;
        task = xml.parse(withoutSplices(m_files[source]->read(offset, length), spliced));
    } catch (const InputError& error) {
        return {.problem = error.what()};
    }
    if (task.name() != std::string_view("task") || integerOf(task, "compile_id") != compilation.compileId
        || stampOf(task) != compilation.started)
        return {.problem = "The file has changed since it was opened. Reload it to read this journal."};

    Names names;
    Journal journal{.tags = {describe(task, Unknown, names)}};
    std::vector<int> open{0};
    walkTags(
        task,
        [&](pugi::xml_node tag, int /*depth*/) {
            journal.tags.push_back(describe(tag, open.back(), names));
            open.push_back(static_cast<int>(journal.tags.size()) - 1);
            return true;
        },
        [&](pugi::xml_node /*tag*/) { open.pop_back(); });
    return journal;
}

} // namespace jitlens
