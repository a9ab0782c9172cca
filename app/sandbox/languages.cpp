#include "app/sandbox/languages.h"

#include "model/bytecode/format_error.h"
#include "parsers/classfile/class_reader.h"
#include "parsers/classpath/class_folder.h"

#include <QDir>
#include <QStandardPaths>

namespace jitlens {
namespace {

constexpr Language Languages[]{
    {"java", "Java", "javac", nullptr, "default-jdk-headless"},
    {"kt", "Kotlin", "kotlinc", "kotlin-stdlib*.jar", "kotlin"},
    {"scala", "Scala", "scalac", "scala*-library*.jar", "scala"},
    {"groovy", "Groovy", "groovyc", "*.jar", "groovy"},
};

} // namespace

QString Language::compilerPath(const Jdk& jdk) const
{
    return QStandardPaths::findExecutable(compiler, runtimeJars ? QStringList() : QStringList{jdk.home + "/bin"});
}

QStringList Language::compilerArguments(const QString& file, const QString& classes) const
{
    const QStringList common{"-d", classes, file};
    return runtimeJars ? common : QStringList{"-g", "-encoding", "UTF-8"} + common;
}

QStringList Language::runtimeClassPath() const
{
    if (!runtimeJars)
        return {};
    const auto bin = QFileInfo(QFileInfo(compilerPath({})).canonicalFilePath()).path();
    QStringList jars;
    for (const auto& jar : QDir(bin + "/../lib").entryInfoList({runtimeJars}, QDir::Files, QDir::Name))
        jars += jar.canonicalFilePath();
    return jars;
}

const Language* languageOf(const QString& fileName)
{
    const auto* found = std::find_if(std::begin(Languages), std::end(Languages),
                                     [&](const Language& each) { return QFileInfo(fileName).suffix() == each.ending; });
    return found == std::end(Languages) ? nullptr : found;
}

CompiledProgram programIn(const QString& classesFolder, const QString& fileName)
{
    CompiledProgram program;
    ClassFolder folder(classesFolder);
    QStringList mains;
    for (const auto& entry : folder.entries()) {
        try {
            const ClassFile file = readClassFile(folder.read(entry).value_or(ClassBytes()).bytes);
            program.classes += QString::fromStdString(file.name);
            if (file.findMethod("main", "([Ljava/lang/String;)V") || file.findMethod("main", "()V"))
                mains += program.classes.back();
        } catch (const FormatError&) {
            continue; // The JVM will say what is wrong with it.
        }
    }
    // Sorted, Scala's Main comes before its Main$.
    mains.sort();
    program.classes.sort();
    program.mainClass = mains.filter(QFileInfo(fileName).baseName()).value(0, mains.value(0));
    return program;
}

} // namespace jitlens
