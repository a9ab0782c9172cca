#pragma once

#include "parsers/classpath/class_container.h"
#include "parsers/classpath/zip_archive.h"

#include <QStringList>

namespace jitlens {

// A jar, war, ear or jmod, with the jars inside it.
class ClassArchive : public ClassContainer
{
public:
    // javaFeature picks the classes of a multi-release jar. Inner jars that cannot be read add to `problems`.
    ClassArchive(ZipArchive zip, std::string origin, int javaFeature, std::vector<std::string>& problems);

    std::optional<ClassBytes> read(const std::string& entry) override;
    std::optional<std::string> originOf(const std::string& entry) override;
    std::vector<std::string> entries() const override;
    // The manifest's Class-Path: URLs, relative to the jar's folder.
    const QStringList& manifestClassPath() const { return m_manifestClassPath; }

private:
    struct Nesting
    {
        int depth = 0;
        std::uint64_t& bytesLeft; // for all inner jars of the outermost
    };

    ClassArchive(ZipArchive zip, std::string origin);
    void index(int javaFeature, Nesting nesting, std::vector<std::string>& problems);
    void openInnerJar(const std::string& entry, int javaFeature, Nesting nesting, std::vector<std::string>& problems);

    ZipArchive m_zip;
    std::string m_origin;
    std::vector<std::string> m_roots; // the folders that hold packages, by precedence
    std::vector<std::unique_ptr<ClassArchive>> m_innerJars;
    QStringList m_manifestClassPath;
};

// The message for a jar that has to be skipped.
std::string unreadableArchive(const std::string& origin, std::string_view cause);

} // namespace jitlens
