#include "app/window/editor_dialog.h"
#include "model/base/input_error.h"
#include "tests/support/registry.h"
#include "tests/support/window_driver.h"
#include "tests/support/workspace.h"
#include "views/charts/figures_view.h"
#include "views/code/code_panes.h"
#include "views/findings/finding_list.h"
#include "views/findings/findings_page.h"
#include "views/methods/method_tree.h"
#include "views/tables/table_view.h"

#include <QLineEdit>
#include <QPushButton>
#include <QRadioButton>
#include <QScopeGuard>
#include <QStatusBar>
#include <QTableView>

using namespace jitlens;
using namespace jitlens::test;

namespace {

// A program that notes its arguments.
class NotingEditor
{
public:
    explicit NotingEditor(const QString& name = "my editor")
        : m_program(
              m_folder.write(name, "#!/bin/sh\nprintf '%s\\n' \"$@\" > \"$0.part\" && mv \"$0.part\" \"$0.args\"\n"))
    {
        QFile::setPermissions(m_program, QFile::ReadOwner | QFile::WriteOwner | QFile::ExeOwner);
    }

    QString folder() const { return m_folder.path(); }
    EditorChoice choice() const { return {EditorChoice::Kind::Custom, u'"' + m_program + "\" {file} {line}"}; }

    // Waits for its next start.
    QStringList takeArguments() const
    {
        const QString notes = m_program + ".args";
        if (!QTest::qWaitFor([&] { return QFile::exists(notes); }, Patience))
            throw std::runtime_error("The editor is never started");
        QStringList arguments = QString::fromUtf8(readFile(notes)).chopped(1).split(u'\n');
        QFile::remove(notes);
        return arguments;
    }

    // The text of the line that its next start is for.
    QString takeLine() const
    {
        const QStringList arguments = takeArguments();
        return QString::fromUtf8(readFile(arguments.value(0)))
            .split(u'\n')
            .value(arguments.value(1).toInt() - 1)
            .trimmed();
    }

private:
    Workspace m_folder;
    QString m_program;
};

// With classes and no source.
QString sampleLogWithoutSource(const Workspace& folder)
{
    folder.run("cp", {"-r", sourcePath("sample-logs/classes"), "."});
    return folder.write("run.log", readFile(sampleLog(17)));
}

} // namespace

class EditorTest : public QObject
{
    Q_OBJECT

private slots:
    void init() { QSettings(QSettings::IniFormat, QSettings::UserScope, "jitlens", "jitlens").clear(); }

    void theFirstUseAsksForTheEditorAndThenOpensThePlace()
    {
        const NotingEditor editor;
        WindowDriver user;
        user.open(sampleLog(17));
        user.showPage("findings");
        auto& list = *user.find<FindingsPage>().findChild<FindingList*>();
        user.chooseFromMenu(list, indexWith(list, "Hash.scramble is too big"), "Open Tour.java:67 in Editor");

        user.find<QRadioButton>("customEditor").click();
        user.find<QLineEdit>("editorCommand").setText("gedit +{line}");
        QVERIFY(!user.find<QPushButton>("acceptEditor").isEnabled());
        user.find<QLineEdit>("editorCommand").setText(editor.choice().command);
        user.find<QPushButton>("acceptEditor").click();
        QCOMPARE(editor.takeArguments(), (QStringList{sourcePath("sample-logs/src/demo/Tour.java"), "67"}));
        QCOMPARE(Settings().editor()->command, editor.choice().command);
    }

    void rowsOfEveryKindOpenAtTheirLine()
    {
        const NotingEditor editor;
        Settings().setEditor(editor.choice());
        WindowDriver user;
        user.open(sampleLog(17), "Tour::score");
        user.clickRow("invokestatic Hash.scramble");
        user.press(Qt::Key_E, Qt::ControlModifier | Qt::ShiftModifier);
        QCOMPARE(editor.takeLine(), "int hash = Hash.scramble(round);");

        user.find<MethodTree>().setFocus();
        user.press(Qt::Key_E, Qt::ControlModifier | Qt::ShiftModifier);
        VERIFY_CONTAINS(editor.takeLine(), " score(");

        auto& source = user.find<SourceView>();
        user.chooseFromMenu(source, indexWith(source, "package demo;"), "in Editor");
        QCOMPARE(editor.takeLine(), "package demo;");

        // Code that was inlined from another file.
        auto& assembly = user.find<AssemblyView>();
        user.chooseFromMenu(assembly, indexWith(assembly, "i2d  Point.java:"), "Open Point.java:");
        VERIFY_CONTAINS(editor.takeLine(), "Math.sqrt");

        user.showPage("deopts");
        auto& traps = user.find<TableView>("firedTraps");
        traps.findChild<QLineEdit*>()->setText("totalArea");
        user.chooseFromMenu(traps.rows(), traps.rows().model()->index(0, 0), "Open Tour.java:");
        VERIFY_CONTAINS(editor.takeLine(), ".area()");
    }

    void aScannedRowOpensWithNoLog()
    {
        const NotingEditor editor;
        Settings().setEditor(editor.choice());
        WindowDriver user;
        user.drop(sourcePath("sample-logs/classes"));
        QTableView& rows = user.find<FiguresView>("scanResult").table().rows();
        VERIFY_SOON(rows.model()->rowCount() > 0);
        user.chooseFromMenu(rows, rows.model()->index(0, 0), "Open Hash.java:");
        VERIFY_CONTAINS(editor.takeLine(), "x ^= x << 3;");
    }

    void aPathStaysOneArgumentAndIsNoOption()
    {
        const NotingEditor editor;
        const QString name = "-n a \"b\" 'c' $(d); {line} {file} %1.java";
        startEditor(editor.choice(), name, 31);
        QCOMPARE(editor.takeArguments(), (QStringList{QDir::current().filePath(name), "31"}));
    }

    void intelliJAndVsCodeGetTheirOwnOptions()
    {
        const NotingEditor idea("idea");
        const NotingEditor code("code");
        const QByteArray path = qgetenv("PATH");
        const auto restore = qScopeGuard([&] { qputenv("PATH", path); });
        qputenv("PATH", (idea.folder() + u':' + code.folder() + u':').toLocal8Bit() + path);
        startEditor({EditorChoice::Kind::IntelliJ}, "/my project/A.java", 31);
        QCOMPARE(idea.takeArguments(), (QStringList{"--line", "31", "/my project/A.java"}));
        startEditor({EditorChoice::Kind::VsCode}, "/my project/A.java", 31);
        QCOMPARE(code.takeArguments(), (QStringList{"--goto", "/my project/A.java:31"}));
    }

    void aCommandThatCouldRunAPathIsRefused_data()
    {
        QTest::addColumn<QString>("command");
        QTest::addColumn<QString>("cure");
        QTest::newRow("empty") << "" << "Start the command with";
        QTest::newRow("the file as the program") << "{file} {line}" << "Start the command with";
        QTest::newRow("no file") << "true +{line}" << "Put {file} where";
        QTest::newRow("inside a script") << "sh -c \"true {file}\"" << "an argument of its own";
    }

    void aCommandThatCouldRunAPathIsRefused()
    {
        QFETCH(QString, command);
        QFETCH(QString, cure);
        VERIFY_CONTAINS(mistakeInEditorCommand(command), cure);
        QVERIFY(throws<InputError>([&] { startEditor({EditorChoice::Kind::Custom, command}, "/A.java", 1); }));
    }

    void aMissingEditorOrSourceNamesItsCure()
    {
        const Workspace folder;
        Settings().setEditor({EditorChoice::Kind::Custom, folder.path("gone") + " {file}"});
        WindowDriver user;
        user.open(sampleLogWithoutSource(folder), "Tour::score");
        user.chooseFromMenu(user.bytecode(), indexWith(user.bytecode(), "Hash.scramble"), "Open Tour.java:67");
        VERIFY_SOON(user.labelsIn("editorProblem").contains("Add its folder or -sources.jar"));

        user.open(sampleLog(17), "Tour::score");
        user.chooseFromMenu(user.bytecode(), indexWith(user.bytecode(), "Hash.scramble"), "in Editor");
        VERIFY_SOON(user.labelsIn("editorProblem").contains("there is no program \"" + folder.path("gone")));
        user.find<QWidget>("editorProblem").findChildren<QPushButton*>().back()->click();
        QVERIFY(user.find<EditorDialog>().isVisible());
    }

    void sourceInAnArchiveOpensAsAReadOnlyCopy()
    {
        const NotingEditor editor;
        Settings().setEditor(editor.choice());
        const Workspace folder;
        const QByteArray text = readFile(sourcePath("sample-logs/src/demo/Tour.java"));
        const auto jar = folder.write("tour-sources.jar", zipOf({{"demo/Tour.java", text}}));
        WindowDriver user;
        user.whileLoading(
            [&] { user.window.openLog(sampleLogWithoutSource(folder), "Tour::score", {.sourcePaths = {jar}}); });
        user.chooseFromMenu(user.bytecode(), indexWith(user.bytecode(), "Hash.scramble"), "in Editor");
        const QFileInfo copy(editor.takeArguments().front());
        QCOMPARE(copy.fileName(), "Tour.java");
        QCOMPARE(readFile(copy.filePath()), text);
        QVERIFY(!copy.permission(QFile::WriteOwner));
        VERIFY_CONTAINS(user.window.statusBar()->currentMessage(), "inside tour-sources.jar");
    }

    void aRecordingOpensTheUsersOwnFileWhileThereIsOne()
    {
        const NotingEditor editor;
        Settings().setEditor(editor.choice());
        const Workspace folder;
        const QByteArray text = readFile(sourcePath("sample-logs/src/demo/Tour.java"));
        const QString own = folder.write("module/src/main/java/demo/Tour.java", text);
        QDir().mkpath(folder.path("module/target"));
        folder.run("cp", {"-r", sourcePath("sample-logs/classes"), "module/target"});
        folder.jitlens({"record", jdksFrom(17).front().home + "/bin/java", "-Xbatch", "-cp", "module/target/classes",
                        "demo.Tour"});
        WindowDriver user;
        user.open(folder.path("jit-1.log"), "Tour::score");
        const auto open = [&] {
            user.chooseFromMenu(user.bytecode(), indexWith(user.bytecode(), "Hash.scramble"), "in Editor");
            return editor.takeArguments();
        };
        QCOMPARE(open(), (QStringList{own, "67"}));

        folder.write("module/src/main/java/demo/Tour.java", "// Two\n// more lines\n" + text);
        QCOMPARE(open(), (QStringList{own, "69"}));
        VERIFY_CONTAINS(user.window.statusBar()->currentMessage(), "has changed since the recording");

        QFile::remove(own);
        const QString copy = open().front();
        QCOMPARE(readFile(copy), text);
        QVERIFY(!copy.startsWith(folder.path()));
        VERIFY_CONTAINS(user.window.statusBar()->currentMessage(), "read-only copy from the recording");
    }
};

JITLENS_TEST(EditorTest)
#include "editor_test.moc"
