#include "tests/support/tour_project.h"

namespace jitlens::test {

TourProject::TourProject()
{
    write(".git/HEAD", "");
    QStringList arguments{"-g", "-d", "the core/target/classes"};
    for (const auto& file : QDir(sourcePath("sample-logs/src/demo")).entryInfoList({"*.java"}))
        arguments += write("the core/src/main/java/demo/" + file.fileName(), readFile(file.filePath()));
    tool(jdksFrom(RequiredJdk).front(), "javac", arguments);
}

void TourProject::recordAs(const QString& log, const QStringList& options) const
{
    const auto run =
        jitlens(QStringList{"record", "--force", "-o", log, jdksFrom(RequiredJdk).front().home + "/bin/java", "-Xbatch"}
                + options + QStringList{"-cp", "the core/target/classes", "demo.Tour"});
    if (run.status != 0)
        throw std::runtime_error(run.err.toStdString());
}

int TourProject::lineWith(const QByteArray& text) const
{
    return 1 + static_cast<int>(source().left(source().indexOf(text)).count('\n'));
}

} // namespace jitlens::test
