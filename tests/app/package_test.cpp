#include "tests/support/registry.h"
#include "tests/support/workspace.h"

#include <QRegularExpression>

using namespace jitlens;
using namespace jitlens::test;

namespace {

QStringList allMatches(const QString& text, const QString& pattern)
{
    QStringList found;
    for (const auto& match : QRegularExpression(pattern, QRegularExpression::MultilineOption).globalMatch(text))
        found += match.captured(1);
    return found;
}

// Makes the edit that a page shows as a diff, in the one source file that its reader has copied.
bool applyEdit(const Workspace& reader, const QString& diff)
{
    const QStringList sources = QDir(reader.path()).entryList({"*.java"});
    if (sources.size() != 1)
        return false;
    QString source = QString::fromUtf8(readFile(reader.path(sources.front())));
    const QString removed = allMatches(diff, "^-(.*)").join(u'\n');
    if (source.count(removed) != 1)
        return false;
    source.replace(removed, allMatches(diff, R"(^\+(.*))").join(u'\n'));
    reader.write(sources.front(), source.toUtf8());
    return true;
}

} // namespace

// The installed program, and its manual.
class PackageTest : public QObject
{
    Q_OBJECT

    Workspace m_folder;
    QString m_prefix = m_folder.path("moved prefix");
    QString m_program = m_prefix + "/bin/jitlens";

    QStringList pages() const
    {
        const QDir manual(m_prefix + "/share/doc/jitlens");
        QStringList paths{manual.filePath("README.md")};
        for (const auto& page : QDir(manual.filePath("docs")).entryInfoList({"*.md"}))
            paths += page.filePath();
        return paths;
    }

    QStringList completions(const QStringList& words) const
    {
        const QString script =
            R"(source "$0/share/bash-completion/completions/jitlens"; COMP_WORDS=(jitlens "$@"); COMP_CWORD=$#
            _jitlens "$0/bin/jitlens" "${COMP_WORDS[-1]}" "${COMP_WORDS[-2]}"; echo "${COMPREPLY[*]}")";
        return m_folder.run("bash", QStringList{"-c", script, m_prefix} + words).out.simplified().split(u' ');
    }

private slots:
    void initTestCase()
    {
        const auto installed = m_folder.run(
            JITLENS_CMAKE, {"--install", QFileInfo(JITLENS_PROGRAM).path(), "--prefix", m_folder.path("prefix")});
        QVERIFY2(installed.status == 0, qPrintable(installed.err));
        QVERIFY(QDir(m_folder.path()).rename("prefix", m_prefix));
    }

    void annotatesWithNoJdkAndNoCheckout()
    {
        const auto run =
            m_folder.run("env", {"-i", "JITLENS_JDKS=", m_program, "annotate",
                                 m_prefix + "/share/jitlens/sample-logs/jdk25.log", "Tour::score", "--source"});
        VERIFY_CONTAINS(run.out, "bytecode from " + m_prefix);
        VERIFY_CONTAINS(run.out, "Hash.scramble(round)");
        VERIFY_CONTAINS(run.out, "395 bytes, and FreqInlineSize is 325");
#ifdef NDEBUG
        QVERIFY(!readFile(m_program).contains(sourcePath({}).toUtf8()));
#endif
    }

    void recordsWithItsOwnAgent()
    {
        const auto run = Workspace().run(m_program, {"record", jdksFrom(17).front().home + "/bin/java", "-version"});
        QVERIFY2(run.status == 0 && !run.err.contains("warning"), qPrintable(run.err));
        VERIFY_CONTAINS(run.err, "-agentpath:" + m_prefix + "/lib");
    }

    void versionNamesTheLibraries()
    {
        const auto text = m_folder.run(m_program, {"--version"}).out;
        QVERIFY(text.startsWith("jitlens " JITLENS_VERSION "\nQt " QT_VERSION_STR ", pugixml "));
        for (const QString library : {"pugixml", "capstone"}) {
            const auto version =
                m_folder.run("pkg-config", {"--modversion", library}).out.trimmed().section(u'.', 0, 1);
            VERIFY_CONTAINS(text.toLower(), library + u' ' + version);
        }
    }

    void everyCommandAndOptionIsInTheManualAndCompletes()
    {
        QString manual;
        for (const auto& page : pages())
            manual += readFile(page);
        const auto manPage = m_folder.run("gzip", {"-dc", m_prefix + "/share/man/man1/jitlens.1.gz"}).out;
        const auto commands =
            allMatches(m_folder.run(m_program, {"--help"}).out.section("Usage:", 1), "^  jitlens ([a-z]+)");
        QCOMPARE(completions({""}), commands);
        for (const auto& command : commands) {
            VERIFY_CONTAINS(manPage, ".BI \"" + command + u' ');
            for (const auto& option : completions({command, "--"})) {
                QVERIFY2(option == "--output" || manual.contains(u'`' + option)
                             || manual.contains(u'`' + option.mid(2) + u'`'),
                         qPrintable(command + u' ' + option));
            }
        }
        QCOMPARE(completions({"check", "a.log", "--in"}), (QStringList{"--in", "--inlined", "--intrinsic"}));
        QCOMPARE(completions({"check", "--format", ""}), (QStringList{"text", "junit", "sarif"}));
        QCOMPARE(completions({"report", "sto"}), QStringList{"story"});
        QCOMPARE(completions({"--ver"}), QStringList{"--version"});
    }

    void everyExampleRuns()
    {
        const Jdk jdk = jdksFrom(17).front();
        // The reader needs long runs for their samples. Here, short ones and a quicker javac will do.
        const QString setup = R"(PATH="$0/bin:$1/bin:$PATH"; export JAVA_TOOL_OPTIONS="-Drequests=1000000 -Dlabels=5000"
            javac() { command javac -J-XX:TieredStopAtLevel=1 -J-XX:+UseSerialGC "$@"; }; )";
        int commands = 0;
        for (const auto& page : pages()) {
            const Workspace reader;
            QFile::link(m_prefix + "/share/jitlens/sample-logs", reader.path("sample-logs"));
            const QString text = readFile(page);
            for (const auto& script : allMatches(text, "^```js\n([^`]*(?:`[^`]+)*?)```")) {
                const auto run = reader.run(
                    m_program, {"run", reader.write("example.js", script.toUtf8()), "sample-logs/jdk17.log"});
                QVERIFY2(run.status == 0 && !run.out.isEmpty(), qPrintable(page + run.err));
            }
            for (QString block : allMatches(text, "^```((?:sh|diff)\n[^`]*)")) {
                if (block.startsWith("diff"))
                    QVERIFY2(applyEdit(reader, block), qPrintable(page + u'\n' + block));
                // The others build, install or open the window.
                for (const auto& line : allMatches(block.remove("\\\n"), "^((?:jitlens [a-z]+|javac?|cp) .*)")) {
                    const auto run = reader.run("sh", {"-c", setup + line, m_prefix, jdk.home});
                    QVERIFY2(run.status == 0, qPrintable(line + u'\n' + run.out + run.err));
                    ++commands;
                }
            }
        }
        QVERIFY(commands > 20);
    }

    void everyLinkLeadsSomewhere()
    {
        for (const auto& page : pages()) {
            for (const auto& link : allMatches(readFile(page), R"(\]\(([\w./#-]+)\))")) {
                const auto file = link.section(u'#', 0, 0);
                const auto target = file.isEmpty() ? page : QFileInfo(page).dir().filePath(file);
                QVERIFY2(QFile::exists(target), qPrintable(page + ": " + link));
                auto headings = allMatches(readFile(target).toLower(), "^#+ (.*)");
                headings.replaceInStrings(QRegularExpression("[^a-z0-9 -]"), "").replaceInStrings(" ", "-");
                QVERIFY2(!link.contains(u'#') || headings.contains(link.section(u'#', 1)),
                         qPrintable(page + ": " + link));
            }
        }
    }
};

JITLENS_TEST(PackageTest)
#include "package_test.moc"
