#include "parsers/classpath/class_set.h"

#include "model/base/input_error.h"
#include "model/bytecode/format_error.h"
#include "model/text/wording.h"
#include "parsers/classfile/class_reader.h"
#include "parsers/classpath/jdk.h"

#include <fmt/format.h>

#include <QDirIterator>

#include <algorithm>

namespace jitlens {

ClassSet::ClassSet(const QStringList& paths)
{
    if (paths.isEmpty())
        throw InputError("Give a jar, a class file or a folder to scan.");
    for (const auto& path : paths) {
        if (!QFileInfo::exists(path))
            throw InputError(fmt::format("There is no {}. Give a jar, a class file or a folder.", path.toStdString()));
        const auto jdk = jdkAt(path);
        QStringList files = jdk ? jdk->classFiles() : QStringList();
        for (QDirIterator each(path, archivePatterns(), QDir::Files, QDirIterator::Subdirectories);
             !jdk && each.hasNext();)
            files += each.next();
        files.sort();
        for (const auto& file : jdk ? files : QStringList{path} + files)
            add(file);
    }
    if (m_entries.empty()) {
        throw InputError(
            m_containers.problems().empty()
                ? fmt::format("There is no class file in {}. Give a jar, a class file or a folder with some.",
                              paths.join(", ").toStdString())
                : m_containers.problems().front());
    }
}

void ClassSet::add(const QString& path)
{
    // The others are those that its manifest refers to.
    const auto opened = m_containers.open(path, ContainerList::Folder::ClassesOnly);
    if (opened.empty() || !m_added.insert(opened.front()).second)
        return;
    auto entries = opened.front()->entries();
    std::ranges::sort(entries);
    entries.erase(std::unique(entries.begin(), entries.end()), entries.end());
    for (auto& entry : entries) {
        if (!entry.ends_with("module-info.class"))
            m_entries.emplace_back(opened.front(), std::move(entry));
    }
}

std::vector<std::string> ClassSet::warnings() const
{
    auto all = m_containers.problems();
    if (!m_repeated.empty()) {
        all.push_back(fmt::format("More than one file was found for {}, such as {}. Only the first counts.",
                                  counted(std::ssize(m_repeated), "class name"), *m_repeated.begin()));
    }
    return all;
}

ClassFile ClassSet::read(std::size_t index)
{
    const auto& [container, entry] = m_entries[index];
    const auto found = container->read(entry).value_or(ClassBytes{.origin = entry, .problem = "it is gone"});
    try {
        if (!found.problem.empty())
            throw FormatError(found.problem);
        ClassFile file = readClassFile(found.bytes);
        if (m_indexByName.try_emplace(file.name, index).first->second != index) {
            m_repeated.insert(file.name);
            file.methods.clear();
        }
        return file;
    } catch (const FormatError& error) {
        throw FormatError(fmt::format("{} cannot be read ({})", found.origin, error.what()));
    }
}

const std::vector<ClassCandidate>& ClassSet::find(const std::string& className)
{
    const auto [slot, isNew] = m_found.try_emplace(className);
    if (const auto known = m_indexByName.find(className); isNew && known != m_indexByName.end()) {
        const auto& [container, entry] = m_entries[known->second];
        ClassCandidate& candidate =
            slot->second.emplace_back(ClassCandidate{.origin = container->originOf(entry).value_or(entry)});
        try {
            candidate.file = std::make_shared<const ClassFile>(read(known->second));
        } catch (const FormatError& error) {
            candidate.problem = error.what();
        }
    }
    return slot->second;
}

std::string ClassSet::whyMissing(const std::string& className)
{
    return className + " is not among the scanned classes.";
}

} // namespace jitlens
