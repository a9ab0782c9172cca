#include "parsers/classpath/jdk_image.h"

#include "model/bytecode/byte_reader.h"
#include "parsers/input_limits.h"

#include <fmt/format.h>

#include <QtEndian>

#include <array>

namespace jitlens {
namespace {

constexpr std::size_t HeaderBytes = 28;
constexpr std::size_t LongestName = 4096;

// The header and the tables are in the byte order of the JDK's machine.
template <typename Number>
Number readNumber(ByteReader& in, bool isBigEndian)
{
    const auto number = static_cast<Number>(in.number(sizeof(Number)));
    return isBigEndian ? number : qbswap(number);
}

} // namespace

JdkImage::JdkImage(const QString& path)
    : m_origin(path.toStdString())
    , m_file(path)
{
    const auto header = m_file.read(0, HeaderBytes);
    m_isBigEndian = header.starts_with("\xCA\xFE\xDA\xDA");
    if (!m_isBigEndian && !header.starts_with("\xDA\xDA\xFE\xCA"))
        throw FormatError("it is not a JDK image");
    ByteReader in(header);
    const auto next = [&]() -> std::uint64_t { return readNumber<quint32>(in, m_isBigEndian); };
    next(); // magic
    if (const auto major = next() >> 16; major != 1)
        throw FormatError(fmt::format("its format version {} is newer than JITLens", major));
    in.take(8); // flags, resource count
    const auto tableBytes = next() * 4;
    const auto locationBytes = next();
    const auto stringBytes = next();
    const auto indexBytes = HeaderBytes + 2 * tableBytes + locationBytes + stringBytes;
    if (indexBytes > std::min(m_file.size(), Limits::ClassBytes))
        throw FormatError("its index is cut off or too large");

    m_index = m_file.read(0, indexBytes);
    in = ByteReader(m_index);
    in.take(HeaderBytes + tableBytes); // The hash table is not needed: one pass over all locations is quick.
    ByteReader offsets(in.take(tableBytes));
    const auto locations = in.take(locationBytes);
    m_strings = in.take(stringBytes);
    while (!offsets.atEnd())
        addResource(
            locations.substr(std::min<std::size_t>(readNumber<quint32>(offsets, m_isBigEndian), locationBytes)));
}

void JdkImage::addResource(std::string_view location)
{
    enum Attribute { End, Module, Parent, Base, Extension, Offset, Compressed, Uncompressed, Count };
    std::array<std::uint64_t, Count> values{};
    ByteReader in(location);
    // Each attribute starts with a byte that holds its kind and, less one, its length. None comes twice.
    for (int read = 0; read < 32; ++read) {
        const int tag = in.u1();
        if (tag >> 3 == End)
            break;
        const auto value = in.number((tag & 7) + 1);
        if (tag >> 3 < Count)
            values[tag >> 3] = value;
    }
    if (stringAt(values[Extension]) == "class") {
        const auto parent = stringAt(values[Parent]);
        m_classes.try_emplace(
            fmt::format("{}{}{}.class", parent, parent.empty() ? "" : "/", stringAt(values[Base])),
            Resource{stringAt(values[Module]), values[Offset], values[Compressed], values[Uncompressed]});
    }
}

std::string_view JdkImage::stringAt(std::uint64_t offset) const
{
    if (offset >= m_strings.size())
        throw FormatError("its index names a string that it does not hold");
    const auto rest = m_strings.substr(offset, LongestName);
    return rest.substr(0, rest.find('\0'));
}

std::string JdkImage::contentOf(const Resource& resource) const
{
    if (std::max(resource.size, resource.compressedSize) > Limits::ClassBytes || resource.offset > m_file.size())
        throw FormatError("the image's index gives it an impossible size or place");
    auto stored = m_file.read(m_index.size() + resource.offset,
                              resource.compressedSize ? resource.compressedSize : resource.size);
    if (resource.compressedSize == 0)
        return stored;

    ByteReader in(stored);
    in.take(4); // magic
    const auto packedBytes = readNumber<quint64>(in, m_isBigEndian);
    in.take(8); // unpacked size
    const auto scheme = stringAt(readNumber<quint32>(in, m_isBigEndian));
    in.take(5); // the scheme's settings, and whether it is the last
    if (scheme != "zip")
        throw FormatError(
            fmt::format("jlink compressed it with \"{}\"; add the JDK that the image was made from", scheme));
    // qUncompress wants the unpacked size before the zlib stream.
    QByteArray packed(4, '\0');
    qToBigEndian(static_cast<quint32>(resource.size), packed.data());
    const auto stream = in.take(packedBytes);
    return qUncompress(packed.append(stream.data(), static_cast<qsizetype>(stream.size()))).toStdString();
}

std::optional<ClassBytes> JdkImage::read(const std::string& entry)
{
    const auto found = m_classes.find(entry);
    if (found == m_classes.end())
        return std::nullopt;
    ClassBytes result{.origin = fmt::format("{}!/{}/{}", m_origin, found->second.module, entry)};
    try {
        result.bytes = contentOf(found->second);
    } catch (const std::runtime_error& error) {
        result.problem = error.what();
    }
    return result;
}

std::vector<std::string> JdkImage::entries() const
{
    std::vector<std::string> all;
    all.reserve(m_classes.size());
    for (const auto& [entry, resource] : m_classes)
        all.push_back(entry);
    return all;
}

} // namespace jitlens
