#pragma once

#include "parsers/classpath/jdk.h"

namespace jitlens {

// What the sandbox needs to know to run one language's file.
struct Language
{
    const char* ending;
    const char* name;
    const char* compiler;
    // The jars in the compiler's lib folder that its programs need.
    const char* runtimeJars;
    const char* debianPackage;

    // Java's is the JDK's, and the others are on PATH. Empty if there is none.
    QString compilerPath(const Jdk& jdk) const;
    QStringList compilerArguments(const QString& file, const QString& classes) const;
    QStringList runtimeClassPath() const;
};

// Null for an unknown ending.
const Language* languageOf(const QString& fileName);

struct CompiledProgram
{
    // Empty if no class has a main method.
    QString mainClass;
    QStringList classes;
};

CompiledProgram programIn(const QString& classesFolder, const QString& fileName);

} // namespace jitlens
