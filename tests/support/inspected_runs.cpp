#include "tests/support/inspected_runs.h"

namespace jitlens::test {

void compileFixture(const Workspace& folder, const Jdk& jdk, const QString& className, const QByteArray& original,
                    const QByteArray& edited)
{
    const QString source =
        folder.write(className + ".java", javaFixture(className + ".java").replace(original, edited));
    folder.tool(jdk, "javac",
                {"-g", "-parameters", "--release", QString::number(RequiredJdk), "-d", "classes", source});
}

QString recordKernels(const Workspace& folder, const Jdk& jdk, const QString& log, const QStringList& arguments)
{
    QStringList command{"record",
                        "--force",
                        "--interval",
                        "4",
                        "-o",
                        log,
                        "--",
                        jdk.home + "/bin/java",
                        "-Xbatch",
                        "-XX:+UseG1GC",
                        "-cp",
                        "classes",
                        "-XX:CompileCommand=quiet"};
    for (const char* methods : {"*::far*", "Kernels::k*", "Escapes::e*"})
        command += QStringLiteral("-XX:CompileCommand=dontinline,") + methods;
    const Finished run = folder.jitlens(command + arguments);
    if (run.status != 0)
        throw std::runtime_error(run.err.toStdString());
    return run.out;
}

Json jsonOutput(const Workspace& folder, const QStringList& arguments)
{
    return Json::parse(folder.jitlens(arguments + QStringList{"--format", "json"}).out.toStdString());
}

std::map<QString, std::vector<Json>> reportRows(const Workspace& folder, const QString& report, const QString& log,
                                                const QString& methods)
{
    std::map<QString, std::vector<Json>> rows;
    const Json table = jsonOutput(folder, {"report", report, log, "--method", methods});
    for (const Json& row : table.at("rows")) {
        const auto method = QString::fromStdString(row.at("compiled_method").get<std::string>());
        rows[method.section("::", 1).section(u'(', 0, 0)].push_back(row);
    }
    return rows;
}

} // namespace jitlens::test
