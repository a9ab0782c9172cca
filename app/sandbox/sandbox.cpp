#include "app/sandbox/sandbox.h"

#include "app/sandbox/languages.h"
#include "parsers/input_error.h"
#include "views/common/code_editor.h"
#include "views/recording/output_pane.h"
#include "views/sandbox/sandbox_page.h"
#include "views/sandbox/switch_panel.h"

namespace jitlens {
namespace {

constexpr int SaveMilliseconds = 300;

bool canCompile(const Jdk& jdk)
{
    return !languageOf("Any.java")->compilerPath(jdk).isEmpty();
}

} // namespace

Sandbox::Sandbox(SandboxPage& page)
    : m_page(page)
    , m_run(page)
{
    m_saveSoon.setSingleShot(true);
    connect(&m_saveSoon, &QTimer::timeout, this, &Sandbox::save);
    connect(&page.editor(), &QPlainTextEdit::textChanged, this, [this] {
        // Not restarted, or steady typing would never be saved.
        if (!m_saveSoon.isActive())
            m_saveSoon.start(SaveMilliseconds);
    });
    connect(&page, &SandboxPage::firstShown, this, &Sandbox::load);
    connect(&page, &SandboxPage::fileChosen, this, &Sandbox::openFile);
    connect(&page, &SandboxPage::newFileRequested, this, &Sandbox::createFile);
    connect(&page, &SandboxPage::discardRequested, this, &Sandbox::discard);
    connect(&page, &SandboxPage::jdkChosen, this, &Sandbox::saveChoices);
    connect(&page, &SandboxPage::jdkAdded, this, &Sandbox::addJdk);
    connect(&page, &SandboxPage::stopRequested, &m_run, &SandboxRun::stop);
    connect(&page, &SandboxPage::runRequested, this, [this] {
        if (!m_file.isEmpty())
            m_run.start();
    });
}

Sandbox::~Sandbox()
{
    save();
}

void Sandbox::load()
{
    const auto choices = m_store.choices();
    m_page.switches().setValues(choices);
    findJdks(choices["jdk"].toString());
    m_page.setFiles(m_store.files(), choices.value("file", "Inlining.java").toString());
    openFile();
    connect(&m_page.switches(), &SwitchPanel::changed, this, &Sandbox::saveChoices);
}

void Sandbox::openFile()
{
    // Leaving the file would lose them.
    if (!save())
        return m_page.setFiles(m_store.files(), m_file);
    const auto name = m_page.file();
    m_file.clear();
    try {
        m_page.showFile(m_store.text(name), m_store.isExample(name));
        m_file = name;
    } catch (const InputError& error) {
        m_page.showFile({}, false);
        reports(QString::fromUtf8(error.what()));
    }
    m_page.editor().setReadOnly(m_file.isEmpty());
    saveChoices();
}

bool Sandbox::save()
{
    QTextDocument& document = *m_page.editor().document();
    if (m_file.isEmpty() || !document.isModified())
        return true;
    document.setModified(reports(m_store.save(m_file, document.toPlainText())));
    return !document.isModified();
}

void Sandbox::saveChoices()
{
    auto choices = m_page.switches().values();
    choices["file"] = m_page.file();
    if (!m_page.jdkHome().isEmpty())
        choices["jdk"] = m_jdkHome = m_page.jdkHome();
    m_store.setChoices(choices);
}

void Sandbox::findJdks(const QString& chosenHome)
{
    auto jdks = installedJdks();
    const auto chosen = jdkAt(chosenHome);
    if (chosen && std::none_of(jdks.begin(), jdks.end(), [&](const Jdk& each) { return each.home == chosen->home; }))
        jdks.push_back(*chosen);
    QList<SandboxPage::JdkChoice> choices;
    for (const Jdk& jdk : jdks) {
        if (canCompile(jdk))
            choices.push_back({jdk.home, jdk.version});
    }
    m_page.setJdks(choices, chosen ? chosen->home : QString());
}

void Sandbox::addJdk(const QString& home)
{
    const auto jdk = jdkAt(home);
    const bool isUsable = jdk && canCompile(*jdk);
    if (!isUsable && !home.isEmpty())
        reports(tr("%1 is no JDK with a compiler. Choose the folder that holds bin/javac.").arg(home));
    findJdks(isUsable ? home : m_jdkHome);
    saveChoices();
}

void Sandbox::createFile(const QString& name)
{
    if (reports(m_store.create(name)))
        return;
    m_page.setFiles(m_store.files(), name);
    openFile();
}

void Sandbox::discard()
{
    if (m_store.isExample(m_page.file()) && !m_file.isEmpty()) {
        // As an edit, which can be undone.
        QTextCursor all(m_page.editor().document());
        all.select(QTextCursor::Document);
        all.insertText(m_store.exampleText(m_file));
        m_page.editor().goToLine(1);
    } else if (!reports(m_store.remove(m_page.file()))) {
        m_file.clear();
        m_page.setFiles(m_store.files(), {});
        openFile();
    }
}

bool Sandbox::reports(const QString& failure)
{
    if (!failure.isEmpty())
        m_page.output().addRemark(failure, true);
    return !failure.isEmpty();
}

} // namespace jitlens
