#include "parsers/log/header_reader.h"

#include <QRegularExpression>
#include <QStringList>

namespace jitlens {

VmInfo readHeader(pugi::xml_node element)
{
    const auto text = [&](const char* child) { return QString::fromUtf8(element.child_value(child)).trimmed(); };
    VmInfo vm;
    vm.name = text("name").toStdString();
    vm.command = text("command").toStdString();

    // Up to JDK 8, <release> is HotSpot's own version, and only <info> has Java's.
    static const QRegularExpression oldVersion(QStringLiteral(R"(\((1\.\d\.\d[^)]*)\))"));
    const auto old = oldVersion.match(text("info"));
    vm.javaVersion = (old.hasMatch() ? old.captured(1) : text("release")).toStdString();

    static const QRegularExpression platform(QStringLiteral(R"( for (\w+)-(\w+))"));
    const auto builtFor = platform.match(text("info"));
    vm.os = builtFor.captured(1).toStdString();
    vm.cpu = builtFor.captured(2).toStdString();

    // <flags> holds the settings of a .hotspotrc file, which the command line overrides.
    QString arguments;
    for (const auto& flag : text("flags").split(u' ', Qt::SkipEmptyParts))
        arguments += QStringLiteral("-XX:%1 ").arg(flag);
    vm.arguments = (arguments + text("args")).toStdString();

    for (const auto& line : text("properties").split(u'\n')) {
        if (const auto equals = line.indexOf(u'='); equals > 0)
            vm.properties[line.left(equals).toStdString()] = line.mid(equals + 1).trimmed().toStdString();
    }
    return vm;
}

} // namespace jitlens
