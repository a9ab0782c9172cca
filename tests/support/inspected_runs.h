#pragma once

#include "tests/support/workspace.h"
#include "views/export/json_output.h"

// Recordings of the programs whose loops and allocations are known.
namespace jitlens::test {

// Compiles a source of tests/fixtures/java into "classes", with the names of its parameters, and perhaps with an edit.
void compileFixture(const Workspace& folder, const Jdk& jdk, const QString& className, const QByteArray& original = {},
                    const QByteArray& edited = {});
// Under -Xbatch, with no method inlined whose name starts with far, nor the programs' own kernels and patterns. Gives
// the program's output, and throws if it fails.
QString recordKernels(const Workspace& folder, const Jdk& jdk, const QString& log, const QStringList& arguments);
Json jsonOutput(const Workspace& folder, const QStringList& arguments);
// By the name of the compiled method.
std::map<QString, std::vector<Json>> reportRows(const Workspace& folder, const QString& report, const QString& log,
                                                const QString& methods);

} // namespace jitlens::test
