#include "parsers/classpath/class_archive.h"

#include "model/bytecode/format_error.h"
#include "parsers/input_limits.h"

#include <fmt/format.h>

#include <algorithm>
#include <set>

namespace jitlens {
namespace {

constexpr std::string_view VersionsFolder = "META-INF/versions/";

} // namespace

std::string unreadableArchive(const std::string& origin, std::string_view cause)
{
    return fmt::format("{} cannot be read ({}), so its classes are skipped. Replace it with a sound copy.", origin,
                       cause);
}

ClassArchive::ClassArchive(ZipArchive zip, std::string origin)
    : m_zip(std::move(zip))
    , m_origin(std::move(origin))
{
}

ClassArchive::ClassArchive(ZipArchive zip, std::string origin, int javaFeature, std::vector<std::string>& problems)
    : ClassArchive(std::move(zip), std::move(origin))
{
    std::uint64_t bytesLeft = Limits::NestedJarBytes;
    index(javaFeature, {0, bytesLeft}, problems);
}

void ClassArchive::index(int javaFeature, Nesting nesting, std::vector<std::string>& problems)
{
    m_manifestClassPath = m_zip.manifestValue(QStringLiteral("Class-Path")).split(u' ', Qt::SkipEmptyParts);
    const bool isMultiRelease = m_zip.manifestValue(QStringLiteral("Multi-Release")).toLower() == u"true";

    std::set<int, std::greater<>> versions;
    for (const auto& entry : m_zip.entries()) {
        if (entry.ends_with(".jar") || entry.ends_with(".war"))
            openInnerJar(entry, javaFeature, nesting, problems);
        else if (isMultiRelease && entry.starts_with(VersionsFolder))
            versions.insert(QByteArray::fromStdString(entry).split('/').value(2).toInt());
    }
    for (const int version : versions) {
        if (version > BaseRelease && (javaFeature == 0 || version <= javaFeature))
            m_roots.push_back(fmt::format("{}{}/", VersionsFolder, version));
    }
    m_roots.insert(m_roots.end(), {"", "BOOT-INF/classes/", "WEB-INF/classes/", "classes/"});
}

void ClassArchive::openInnerJar(const std::string& entry, int javaFeature, Nesting nesting,
                                std::vector<std::string>& problems)
{
    const auto origin = m_origin + "!/" + entry;
    try {
        if (nesting.depth == Limits::JarDepth)
            throw FormatError(fmt::format("jars are nested more than {} deep", Limits::JarDepth));
        auto bytes = m_zip.read(entry, nesting.bytesLeft);
        nesting.bytesLeft -= bytes.size();
        std::unique_ptr<ClassArchive> inner(new ClassArchive(ZipArchive::fromBytes(std::move(bytes)), origin));
        inner->index(javaFeature, {nesting.depth + 1, nesting.bytesLeft}, problems);
        m_innerJars.push_back(std::move(inner));
    } catch (const FormatError& error) {
        problems.push_back(unreadableArchive(origin, error.what()));
    }
}

std::vector<std::string> ClassArchive::entries() const
{
    std::vector<std::string> all;
    for (auto& entry : m_zip.entries()) {
        if (!entry.ends_with(".class"))
            continue;
        if (!entry.starts_with(VersionsFolder))
            all.push_back(std::move(entry));
        else if (const auto root =
                     std::ranges::find_if(m_roots, [&](const auto& each) { return entry.starts_with(each); });
                 !root->empty())
            all.push_back(entry.substr(root->size()));
    }
    for (const auto& inner : m_innerJars) {
        const auto more = inner->entries();
        all.insert(all.end(), more.begin(), more.end());
    }
    return all;
}

std::optional<std::string> ClassArchive::originOf(const std::string& entry)
{
    for (const auto& root : m_roots) {
        if (const auto path = root + entry; m_zip.contains(path))
            return m_origin + "!/" + path;
    }
    for (const auto& inner : m_innerJars) {
        if (auto origin = inner->originOf(entry))
            return origin;
    }
    return std::nullopt;
}

std::optional<ClassBytes> ClassArchive::read(const std::string& entry)
{
    for (const auto& root : m_roots) {
        const auto path = root + entry;
        if (!m_zip.contains(path))
            continue;
        ClassBytes result{.origin = m_origin + "!/" + path};
        try {
            result.bytes = m_zip.read(path, Limits::ClassBytes);
        } catch (const FormatError& error) {
            result.problem = error.what();
        }
        return result;
    }
    for (const auto& inner : m_innerJars) {
        if (auto result = inner->read(entry))
            return result;
    }
    return std::nullopt;
}

} // namespace jitlens
