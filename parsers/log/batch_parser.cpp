#include "parsers/log/batch_parser.h"

#include "parsers/log/classification.h"
#include "parsers/log/header_reader.h"
#include "parsers/log/printed_line.h"

#include <algorithm>

namespace jitlens {
namespace {

CompileKind kindNamed(std::string_view kind)
{
    if (kind.empty())
        return CompileKind::Normal;
    return kind == "osr" ? CompileKind::Osr : CompileKind::NativeWrapper;
}

// From an nmethod's "C1" or "c1", or a thread's "C1 CompilerThread0".
Compiler compilerNamed(std::string_view name)
{
    if (name.starts_with("C1") || name.starts_with("c1"))
        return Compiler::C1;
    if (name.starts_with("C2") || name.starts_with("c2"))
        return Compiler::C2;
    return name.starts_with("JVMCI") || name.starts_with("jvmci") ? Compiler::Jvmci : Compiler::None;
}

template <typename Item>
std::uint32_t append(std::vector<Item>& to, const std::vector<Item>& items)
{
    to.insert(to.end(), items.begin(), items.end());
    return static_cast<std::uint32_t>(items.size());
}

} // namespace

Batch BatchParser::parse(const Block& block)
{
    Batch batch;
    batch.facts.reserve(block.records.size());
    m_block = &block;
    m_batch = &batch;
    for (const Record& record : block.records)
        readRecord(record);
    m_batch = nullptr;
    classifyReasons(batch);
    return batch;
}

void BatchParser::readRecord(const Record& record)
{
    if (record.kind == RecordKind::Task)
        return readTask(record);
    if (record.kind == RecordKind::StrayTaskEnd)
        return reportDamage(record);
    if (record.kind == RecordKind::LoadedClass)
        return readLoadedClass(record.text);
    if (record.kind == RecordKind::BrokenDependency)
        return record.isClosed ? readBrokenDependency(record.text) : void();
    if (record.kind == RecordKind::PrintedLine)
        return readPrinted(record.text);
    if (record.kind == RecordKind::EscapedLine)
        return readPrinted(m_xml.unescaped(record.text));
    if (record.kind == RecordKind::FullCacheLine) {
        m_batch->facts.emplace_back(CodeCacheEvent{.kind = CodeCacheEvent::Kind::Full});
        return;
    }
    if (record.kind == RecordKind::CodeHeader) {
        if (const auto header = readCodeHeader(record.text))
            m_batch->facts.emplace_back(Fact::CodeStart{*header, offsetOf(record)});
        return;
    }
    const bool isHeader = record.kind == RecordKind::VmVersion || record.kind == RecordKind::VmArguments;
    const auto tag = m_xml.parse(record.text);
    const bool isUsable = m_xml.wasWhole() || isHeader || record.kind == RecordKind::LogStart;
    if (!tag || !isUsable || !readTag(record.kind, tag))
        reportDamage(record);
}

void BatchParser::readTask(const Record& record)
{
    std::vector<Record> spliced;
    const auto tag = record.hasSplices ? m_xml.parse(withoutSplices(record.text, spliced)) : m_xml.parse(record.text);
    Attributes attributes(tag);
    auto compilation = readCompilation(attributes, attributes);
    if (compilation) {
        compilation->started = toMillis(attributes.text("stamp"));
        compilation->outcome = Outcome::Unfinished;
        compilation->taskState = TaskState::Partial;
        compilation->task = {offsetOf(record), static_cast<std::uint32_t>(record.text.size()), m_block->source};
        const DecisionChunk& task = m_taskReader.read(tag, *compilation, m_batch->symbols);
        DecisionChunk& all = m_batch->decisions;
        m_batch->facts.emplace_back(
            Fact::Task{*compilation, append(all.frames, task.frames), append(all.events, task.events),
                       append(all.instructions, task.instructions), append(all.profiles, task.profiles),
                       append(all.phases, task.phases), append(all.assumptions, task.assumptions)});
    }
    // A task that was still running at exit is left open in a CDATA section, which is no damage.
    const bool isFragment =
        !record.isClosed && record.text.substr(record.text.rfind('<')).find("]]>") != std::string_view::npos;
    if (!isFragment && (!compilation || compilation->taskState != TaskState::Whole))
        reportDamage(record);
    for (const Record& event : spliced)
        readRecord(event);
}

bool BatchParser::readTag(RecordKind kind, pugi::xml_node tag)
{
    Attributes attributes(tag);
    auto& facts = m_batch->facts;
    switch (kind) {
    case RecordKind::LogStart:
        facts.emplace_back(Fact::LogStart{attributes.integer("process"), tag.attribute("time_ms").as_llong()});
        return true;
    case RecordKind::VmVersion:
    case RecordKind::VmArguments:
        facts.emplace_back(Fact::Header{std::make_shared<VmInfo>(readHeader(tag))});
        return true;
    case RecordKind::Writer:
        facts.emplace_back(Fact::Writer{tag.attribute("thread").as_ullong()});
        return true;
    case RecordKind::ThreadFile:
        facts.emplace_back(Fact::ThreadFile{m_batch->symbols.intern(textOf(tag, "filename"))});
        return true;
    case RecordKind::ThreadStart:
        facts.emplace_back(
            Fact::ThreadStart{attributes.integer("process"),
                              {toMillis(attributes.text("stamp")), tag.attribute("thread").as_ullong(),
                               m_batch->symbols.internName(textOf(tag, "name")), compilerNamed(textOf(tag, "name"))}});
        return true;
    case RecordKind::Queued:
    case RecordKind::Installed: {
        auto compilation = readCompilation(attributes, attributes);
        if (compilation && kind == RecordKind::Queued) {
            compilation->queued = toMillis(attributes.text("stamp"));
            compilation->invocations = std::max(attributes.integer("iicount"), 0);
            compilation->backedges = std::max(attributes.integer("backedge_count"), 0);
            facts.emplace_back(Fact::Queued{*compilation});
        } else if (compilation) {
            compilation->installed = toMillis(attributes.text("stamp"));
            compilation->address = tag.attribute("address").as_ullong();
            compilation->blobBytes = std::max(attributes.integer("size"), Unknown);
            const int start = attributes.integer("insts_offset");
            const int end = attributes.integer("stub_offset");
            compilation->nativeBytes = start >= 0 && end >= start ? end - start : Unknown;
            compilation->instsOffset = std::max(start, 0);
            const int constants = attributes.integer("consts_offset");
            compilation->constsOffset = constants > 0 && constants < start ? constants : compilation->instsOffset;
            if (compilation->compiler == Compiler::Jvmci
                && textOf(tag, "method").find(".OptimizedCallTarget ") != std::string_view::npos)
                compilation->guestName = m_batch->symbols.internName(textOf(tag, "jvmci_mirror_name"));
            facts.emplace_back(Fact::Installed{*compilation});
        }
        return compilation.has_value();
    }
    case RecordKind::Retired:
        facts.emplace_back(Fact::Retired{attributes.integer("compile_id"), kindNamed(attributes.text("compile_kind")),
                                         toMillis(attributes.text("stamp")),
                                         m_batch->symbols.internName(textOf(tag, "reason")),
                                         attributes.find("zombie") != nullptr});
        return true;
    case RecordKind::GivenUp:
        facts.emplace_back(
            GivenUp{toMillis(attributes.text("stamp")),
                    m_batch->symbols.internMethodText(textOf(tag, "method"), toCodeBytes(attributes.integer("bytes"))),
                    m_batch->symbols.internName(textOf(tag, "reason")), attributes.integer("level"),
                    attributes.integer("osr") == 1});
        return true;
    case RecordKind::CodeCacheFull:
        facts.emplace_back(CodeCacheEvent{toMillis(attributes.text("stamp")), CodeCacheEvent::Kind::Full,
                                          attributes.integer("free_code_cache")});
        return true;
    case RecordKind::Sweep:
        if (textOf(tag, "state") == "finished")
            facts.emplace_back(CodeCacheEvent{toMillis(attributes.text("stamp")), CodeCacheEvent::Kind::Sweep,
                                              attributes.integer("free_code_cache")});
        return true;
    case RecordKind::FiredTrap:
        return readFiredTrap(tag);
    case RecordKind::ForcedDeopt:
        facts.emplace_back(Fact::ForcedDeopt{attributes.integer("compile_id"),
                                             kindNamed(attributes.text("compile_kind")),
                                             readDeopt(tag, EventKind::ForcedDeopt)});
        return true;
    case RecordKind::RuntimeEventsDone:
        facts.emplace_back(Fact::RuntimeEventsDone{toMillis(attributes.text("stamp"))});
        return true;
    case RecordKind::LogDone:
        facts.emplace_back(Fact::LogDone{});
        return true;
    default:
        return true;
    }
}

Deopt BatchParser::readDeopt(pugi::xml_node tag, EventKind kind)
{
    Symbols& symbols = m_batch->symbols;
    Deopt deopt{.time = stampOf(tag),
                .event = {.frame = FrameId::None, .reason = symbols.internName(textOf(tag, "reason")), .kind = kind}};
    // The <jvms> list is innermost first.
    for (auto entry = tag.last_child(); entry; entry = entry.previous_sibling()) {
        if (XmlName(entry.name()) != "jvms")
            continue;
        const auto bytes = toCodeBytes(integerOf(entry, "bytes"));
        deopt.frames.push_back(
            {symbols.internMethodText(textOf(entry, "method"), bytes), deopt.event.frame, deopt.event.bci, bytes});
        deopt.event.frame = toId<FrameId>(deopt.frames.size() - 1);
        deopt.event.bci = std::max(integerOf(entry, "bci"), EntryBci);
    }
    return deopt;
}

bool BatchParser::readFiredTrap(pugi::xml_node tag)
{
    auto root = tag.last_child();
    while (root && XmlName(root.name()) != "jvms")
        root = root.previous_sibling();
    Attributes attributes(tag);
    Attributes rootAttributes(root);
    const auto compilation = readCompilation(attributes, rootAttributes);
    if (!compilation)
        return false;
    Deopt deopt = readDeopt(tag, EventKind::Deopt);
    deopt.event.detail = TrapDetail{m_batch->symbols.internName(attributes.text("action")),
                                    m_batch->symbols.internClassName(attributes.text("name"))};
    m_batch->facts.emplace_back(Fact::FiredTrap{*compilation, std::move(deopt)});
    return true;
}

// Its values are not escaped, so it is no XML.
void BatchParser::readBrokenDependency(std::string_view line)
{
    const auto value = [&](const std::string& name) {
        const auto start = line.find(' ' + name + "='");
        const auto rest = start == std::string_view::npos ? "" : line.substr(start + name.size() + 3);
        return rest.substr(0, std::min(rest.find("' "), rest.rfind('\'')));
    };
    Symbols& symbols = m_batch->symbols;
    Assumption assumption{kindOfDependency(value("type")), symbols.internClassName(value("ctxk"))};
    if (assumption.kind == Assumption::Kind::OneImplementation)
        assumption.method = symbols.internMethodText(m_xml.unescaped(value("x")), 0);
    m_batch->facts.emplace_back(BrokenDependency{toMillis(std::string(value("stamp")).c_str()),
                                                 symbols.internName(value("type")), assumption,
                                                 symbols.internClassName(value("witness"))});
}

void BatchParser::readLoadedClass(std::string_view line)
{
    constexpr std::string_view separator = " from ";
    line = line.substr(0, line.rfind(']'));
    line.remove_prefix(line.find(' ') + 1);
    if (const auto at = line.find(separator); at != std::string_view::npos) {
        const char* location = m_xml.unescaped(line.substr(at + separator.size()));
        m_batch->facts.emplace_back(
            ClassOrigin{m_batch->symbols.internClassName(line.substr(0, at)), m_batch->symbols.intern(location)});
    }
}

void BatchParser::readPrinted(std::string_view line)
{
    Symbols& symbols = m_batch->symbols;
    if (widthBeforeVerdict(line.substr(endOfDecorations(line))) != std::string_view::npos) {
        if (m_batch->facts.empty() || !std::holds_alternative<Fact::PrintedVerdict>(m_batch->facts.back()))
            m_batch->facts.emplace_back(Fact::PrintedVerdict{});
        // Only another thread's line can name a second method.
        if (line.find("::") == line.rfind("::"))
            return;
    }
    for (const PrintedCompilation& printed : readPrintedLine(line)) {
        using enum PrintedCompilation::News;
        const auto bytes = static_cast<std::uint16_t>(printed.bytes);
        const auto reason = symbols.intern(printed.reason);
        m_batch->facts.emplace_back(Fact::Printed{
            {
                .compileId = printed.compileId,
                .method = symbols.intern({symbols.internClassName(printed.holder), symbols.internName(printed.name),
                                          symbols.intern(sizeAsDescriptor(bytes)), bytes}),
                .osrBci = printed.osrBci,
                .bytes = bytes,
                .kind = printed.kind,
                .tier = static_cast<std::int8_t>(printed.tier),
                .outcome = printed.news == Failed ? Outcome::Failed : Outcome::Succeeded,
                .isRetired = printed.news == Retired,
                .started = printed.news == Started || printed.news == Code ? printed.time : NoTime,
                .finished = printed.news == Failed ? printed.time : NoTime,
                .retired = printed.news == Retired ? printed.time : NoTime,
                .failure = printed.news == Failed ? reason : StringId::Empty,
                .retireReason = printed.news == Retired ? reason : StringId::Empty,
            },
            printed.isFromXlog,
            printed.news == Code});
    }
}

std::optional<Compilation> BatchParser::readCompilation(Attributes& attributes, Attributes& ofMethod)
{
    Compilation compilation;
    compilation.compileId = attributes.integer("compile_id");
    const std::string_view method = ofMethod.text("method");
    if (compilation.compileId < 0 || method.empty())
        return std::nullopt;
    compilation.bytes = toCodeBytes(ofMethod.integer("bytes"));
    compilation.method = m_batch->symbols.internMethodText(method, compilation.bytes);
    compilation.kind = kindNamed(attributes.text("compile_kind"));
    compilation.osrBci = compilation.kind == CompileKind::Osr ? attributes.integer("osr_bci") : Unknown;
    compilation.compiler = compilerNamed(attributes.text("compiler"));
    compilation.tier = static_cast<std::int8_t>(std::clamp(attributes.integer("level"), Unknown, TopTier));
    return compilation;
}

std::uint64_t BatchParser::offsetOf(const Record& record) const
{
    return m_block->offset + (record.text.data() - m_block->text.data());
}

void BatchParser::reportDamage(const Record& record)
{
    const bool isCutOff = m_block->isEnd && !record.isClosed && record.text.end() == m_block->text.end();
    if (!isCutOff)
        m_batch->facts.emplace_back(Fact::Damage{offsetOf(record)});
}

} // namespace jitlens
