#include "parsers/agent/agent_file.h"

#include "model/base/input_error.h"
#include "model/text/wording.h"
#include "parsers/agent/agent_format.h"
#include "parsers/agent/record_fields.h"

#include <fmt/format.h>

#include <algorithm>

namespace jitlens {
namespace {

constexpr std::string_view AgentMagic(AgentFormat::Magic, sizeof AgentFormat::Magic);

void checkAgentVersion(std::string_view header, const std::string& path)
{
    if (const auto version = RecordFields(header.substr(AgentMagic.size())).u32(); version != AgentFormat::Version) {
        throw InputError(fmt::format("{} has version {} of the agent's format, and this JITLens reads version {}. Open "
                                     "it with the release of JITLens whose agent wrote it, or a later one.",
                                     path, version, AgentFormat::Version));
    }
}

AgentStart toAgentStart(RecordFields& in)
{
    return {in.u64(), in.u32(), in.u8() == 1, in.u32(), in.text()};
}

// Up to the code's bytes.
AgentCode toAgentCode(RecordFields& in)
{
    AgentCode code{.time = in.u64(), .method = in.u64(), .address = in.u64()};
    for (int* field :
         {&code.compileId, &code.tier, &code.osrBci, &code.firstInstruction, &code.verifiedEntry, &code.stubs})
        *field = std::max(in.i32(), Unknown);
    return code;
}

class AgentIndexer
{
public:
    explicit AgentIndexer(AgentFile& file)
        : m_file(file)
    {
    }

    void readRecords(const std::function<void(std::uint64_t)>& progress)
    {
        constexpr std::uint64_t bytesBetweenReports = 64 << 10;
        std::uint64_t nextReport = 0;
        m_file.indexedBytes = m_file.input->size();
        AgentRecords records(*m_file.input, m_file.indexedBytes);
        while (const auto record = records.next()) {
            const std::uint64_t offset = record->place.offset - RecordHeadBytes;
            if (progress && offset >= nextReport) {
                progress(offset);
                nextReport = offset + bytesBetweenReports;
            }
            try {
                if (record->isDamaged)
                    noteDamage(offset);
                else
                    take(record->kind, record->bytes, record->place);
            } catch (const FormatError&) {
                noteDamage(offset);
            }
        }
        if (m_damagedRecords > 0) {
            m_file.warnings.push_back(
                fmt::format("{} is damaged in {}, the first at byte {}, so code, classes or samples are missing or "
                            "wrong. Copy or record it again.",
                            m_file.path, counted(m_damagedRecords, "record"), grouped(m_firstDamage)));
        }
    }

private:
    void noteDamage(std::uint64_t offset)
    {
        if (m_damagedRecords++ == 0)
            m_firstDamage = static_cast<std::int64_t>(offset);
    }

    void take(AgentFormat::Record kind, std::string_view bytes, RecordPlace place)
    {
        using Kind = AgentFormat::Record;
        RecordFields in(bytes);
        switch (kind) {
        case Kind::Start:
            m_file.start = m_file.start.value_or(toAgentStart(in));
            break;
        case Kind::Property: {
            const auto key = in.text();
            m_file.properties[key] = in.text();
            break;
        }
        case Kind::Class:
            takeClass(in);
            break;
        case Kind::ClassFile: {
            auto name = in.text();
            dotClassName(name);
            in.bytes();
            m_file.classFiles.emplace(std::move(name), place);
            break;
        }
        case Kind::ConstantPool:
            m_file.pools.emplace(in.u64(), place);
            break;
        case Kind::Bytecode:
            takeBytecode(in, place);
            break;
        case Kind::Code:
            takeCode(in, place);
            break;
        case Kind::CodeUnloaded: {
            const AgentTime time = in.u64();
            if (const auto live = m_liveCode.extract(in.u64()))
                m_file.code[live.mapped()].unloaded = time;
            break;
        }
        case Kind::Stub:
            m_file.stubs.push_back({in.u64(), in.u64(), in.u32(), in.text()});
            break;
        case Kind::Frames:
            takeFrames(in);
            break;
        case Kind::Sample:
            takeSample(in);
            break;
        case Kind::Allocation:
            ++m_file.allocations;
            break;
        case Kind::Note:
            takeNote(in.text());
            break;
        case Kind::End:
            in.u64();
            m_file.lostSamples = in.u32();
            m_file.hasEnd = true;
            break;
        case Kind::Exceptions:
            takeExceptions(in);
            break;
        default:
            break;
        }
    }

    void takeClass(RecordFields& in)
    {
        const std::size_t index = m_file.classes.size();
        m_file.classes.push_back({classNameOfSignature(in.text()), in.text()});
        for (auto count = in.u32(); count > 0; --count) {
            const MethodKey key = in.u64();
            if (m_file.methods.emplace(key, AgentMethod{index, in.text(), in.text()}).second)
                m_file.classes.back().methods.push_back(key);
        }
    }

    void takeBytecode(RecordFields& in, RecordPlace place)
    {
        const MethodKey method = in.u64();
        AgentBytecode bytecode{.place = place, .pool = in.u64(), .accessFlags = in.u16()};
        const auto size = in.bytes().size();
        if (size > UINT16_MAX)
            throw FormatError("it has more code than a method may have");
        bytecode.bytes = static_cast<std::uint16_t>(size);
        m_file.bytecodes.emplace(method, bytecode);
    }

    void takeCode(RecordFields& in, RecordPlace place)
    {
        AgentCode code = toAgentCode(in);
        code.place = place;
        code.size = static_cast<std::uint32_t>(in.bytes().size());
        if (code.address > UINT64_MAX - code.size)
            throw FormatError("its code passes the end of memory");
        const auto [live, isNew] = m_liveCode.try_emplace(code.address);
        if (!isNew) {
            AgentCode& known = m_file.code[live->second];
            const bool isAlike = known.method == code.method && known.size == code.size;
            if (isAlike && known.compileId == code.compileId)
                return;
            // While the JVM starts, the agent cannot read compile ids yet. That code comes again, with them.
            if (isAlike && known.compileId == Unknown) {
                code.time = known.time;
                known = code;
                return;
            }
        }
        live->second = m_file.code.size();
        m_file.code.push_back(code);
    }

    void takeSample(RecordFields& in)
    {
        constexpr std::size_t mostAddresses = 8192;
        if (m_file.samples++ % m_samplesPerAddress != 0)
            return;
        in.u64(); // its time
        in.u32(); // its thread
        auto& addresses = m_file.someSampledAddresses;
        addresses.push_back(in.u64());
        if (addresses.size() < mostAddresses)
            return;
        for (std::size_t i = 0; i < mostAddresses / 2; ++i)
            addresses[i] = addresses[2 * i];
        addresses.resize(mostAddresses / 2);
        m_samplesPerAddress *= 2;
    }

    void takeFrames(RecordFields& in)
    {
        constexpr std::size_t frameBytes = 16;
        bool isSound = true;
        while (in.left() >= frameBytes) {
            const auto caller = in.u32();
            const AgentFrame frame{in.u64(), caller, in.i32()};
            // A bad one keeps its number, so that the later ones keep theirs.
            const bool followsCaller = caller < m_file.frames.size();
            m_file.frames.push_back(followsCaller ? frame : AgentFrame());
            isSound &= followsCaller;
        }
        if (!isSound)
            throw FormatError("a frame comes before its caller");
    }

    void takeExceptions(RecordFields& in)
    {
        std::vector<AgentExits> exits;
        for (auto count = in.u32(); count > 0; --count)
            exits.push_back({in.u64(), in.u16(), in.u64(), in.u64(), in.u64(), in.u64()});
        m_file.exits = std::move(exits);
    }

    void takeNote(const std::string& text)
    {
        constexpr std::size_t mostNotes = 20;
        constexpr std::size_t longestNote = 1000;
        auto warning = "The agent says: " + shortened(text, longestNote);
        if (m_file.warnings.size() < mostNotes && std::ranges::count(m_file.warnings, warning) == 0)
            m_file.warnings.push_back(std::move(warning));
    }

    AgentFile& m_file;
    std::map<std::uint64_t, std::size_t> m_liveCode; // by address
    std::int64_t m_samplesPerAddress = 1;
    std::int64_t m_damagedRecords = 0;
    std::int64_t m_firstDamage = 0;
};

} // namespace

std::optional<MethodName> AgentFile::nameOf(MethodKey method) const
{
    const auto found = methods.find(method);
    if (found == methods.end())
        return std::nullopt;
    return MethodName{classes[found->second.holder].name, found->second.name, found->second.descriptor};
}

std::string AgentFile::read(RecordPlace place) const
{
    auto bytes = input->read(place.offset, place.length);
    const auto now = readAgentStart(*input, path);
    if (bytes.size() < place.length || (start && (!now || now->time != start->time)))
        throw InputError(path + " has changed since it was opened. Reload the log.");
    return bytes;
}

AgentCodeBody AgentFile::bodyOf(const AgentCode& nmethod) const
try {
    const auto record = read(nmethod.place);
    RecordFields in(record);
    toAgentCode(in);
    AgentCodeBody body{.bytes = std::string(in.bytes())};
    for (auto count = in.u32(); count > 0; --count) {
        const AgentPosition position{in.u32(), in.u32()};
        if (position.frame != 0 && position.frame < frames.size())
            body.positions.push_back(position);
    }
    return body;
} catch (const FormatError&) {
    throw InputError(fmt::format("This code is damaged in {}. Copy or record it again.", path));
}

MethodName unnamedMethod(MethodKey method)
{
    return {"(unknown)", fmt::format("method_{:x}", method), "()V"};
}

bool isAgentFile(std::string_view head)
{
    return head.starts_with(AgentMagic);
}

std::optional<AgentStart> readAgentStart(const InputFile& input, const std::string& path)
try {
    constexpr std::size_t enoughBytes = 256;
    const auto head = input.read(0, enoughBytes);
    if (!isAgentFile(head))
        return std::nullopt;
    checkAgentVersion(head, path);
    RecordFields record(std::string_view(head).substr(AgentHeaderBytes));
    if (static_cast<AgentFormat::Record>(record.u8()) != AgentFormat::Record::Start)
        return std::nullopt;
    record.u32();
    return toAgentStart(record);
} catch (const FormatError&) {
    return std::nullopt;
}

AgentFile readAgentFile(std::shared_ptr<const InputFile> input, std::string path,
                        const std::function<void(std::uint64_t)>& progress)
{
    const auto header = input->read(0, AgentHeaderBytes);
    if (!isAgentFile(header) || header.size() < AgentHeaderBytes)
        throw InputError(path + " does not start as the agent's files do. Copy or record it again.");
    checkAgentVersion(header, path);
    AgentFile file{.path = std::move(path), .input = std::move(input)};
    AgentIndexer(file).readRecords(progress);
    return file;
}

std::string classNameOfSignature(std::string_view signature)
{
    if (signature.starts_with('L') && signature.ends_with(';'))
        signature = signature.substr(1, signature.size() - 2);
    // No other name has a dot.
    const auto suffix = signature.find('.');
    std::string name(signature.substr(0, suffix));
    dotClassName(name);
    if (suffix != std::string_view::npos)
        name.append("/").append(signature.substr(suffix + 1));
    return name;
}

} // namespace jitlens
