#include "parsers/classpath/logged_paths.h"

#include <QDir>
#include <QRegularExpression>

namespace jitlens {
namespace {

bool isWindowsPath(const QString& path)
{
    static const QRegularExpression start(QStringLiteral(R"(^([A-Za-z]:[\\/]|\\\\))"));
    return start.match(path).hasMatch();
}

QString toQString(std::string_view text)
{
    return QString::fromUtf8(QByteArrayView(text));
}

} // namespace

LoggedPaths loggedPaths(const VmInfo& vm)
{
    const bool isWindows = isWindowsPath(toQString(vm.property("java.home")));
    const auto split = [&](std::string_view list) {
        auto text = toQString(list);
        return isWindows ? text.replace(u'\\', u'/').split(u';', Qt::SkipEmptyParts)
                         : text.split(u':', Qt::SkipEmptyParts);
    };

    LoggedPaths paths;
    for (const auto& patch : vm.argumentsAfter("--patch-module="))
        paths.beforeJdk += split(std::string_view(patch).substr(patch.find('=') + 1));
    for (const auto* key : {"sun.boot.class.path", "jdk.boot.class.path.append"})
        paths.beforeJdk += split(vm.property(key));
    for (const auto* key : {"jdk.module.upgrade.path", "jdk.module.path", "java.ext.dirs"})
        paths.modulePath += split(vm.property(key));
    paths.classPath = split(vm.property("java.class.path"));
    if (paths.classPath.isEmpty() && vm.property("jdk.module.main").empty())
        paths.classPath += ".";
    for (const auto& agent : vm.argumentsAfter("-javaagent:"))
        paths.classPath += split(agent.substr(0, agent.find('=')));
    for (const auto& word : toQString(vm.command).split(u' ').mid(1))
        paths.arguments += split(word.section(u'=', -1).toStdString()).filter(QRegularExpression(R"(\.[jw]ar$)"));
    return paths;
}

QStringList locateHere(const QString& loggedPath, const QString& logFolder, const QString& workingFolder)
{
    const auto path = isWindowsPath(loggedPath) ? QString(loggedPath).replace(u'\\', u'/') : loggedPath;
    const auto exists = [](const QString& each) {
        return QFileInfo::exists(each.endsWith("/*") ? each.chopped(1) : each);
    };
    QStringList found;
    for (const auto& base : {QDir(workingFolder), QDir(logFolder), QDir::current()}) {
        if (const auto each = QDir::cleanPath(base.absoluteFilePath(path)); exists(each) && !found.contains(each))
            found += each;
    }
    if (const auto moved = QDir(logFolder).absoluteFilePath(QFileInfo(path).fileName());
        found.isEmpty() && QFileInfo(moved).isFile())
        found += moved;
    return found;
}

} // namespace jitlens
