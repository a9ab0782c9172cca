#include "app/window/main_window.h"

#include "app/sandbox/sandbox.h"
#include "app/scripts/script_job.h"
#include "model/analysis/log_summary.h"
#include "model/log/method_pattern.h"
#include "model/source/source_listing.h"
#include "model/text/wording.h"
#include "views/code/code_page.h"
#include "views/common/export_button.h"
#include "views/common/progress_strip.h"
#include "views/dialogs/class_path_dialog.h"
#include "views/methods/method_panel.h"
#include "views/pages/page_tabs.h"
#include "views/sandbox/sandbox_page.h"
#include "views/scan/scan_page.h"
#include "views/text/display_text.h"
#include "views/welcome/welcome_page.h"

#include <fmt/format.h>

#include <QApplication>
#include <QDropEvent>
#include <QFileDialog>
#include <QMimeData>
#include <QScreen>
#include <QSplitter>
#include <QStackedWidget>
#include <QStatusBar>
#include <QToolButton>

#include <utility>

namespace jitlens {
namespace {

QStringList sampleLogs()
{
    QStringList paths;
    // Installed, or in the build folder.
    for (const auto* folder : {"/" JITLENS_DATA_FROM_PROGRAM "/sample-logs", "/sample-logs"}) {
        for (const auto& file : QDir(QCoreApplication::applicationDirPath() + folder).entryInfoList({"jdk*.log"}))
            paths += file.canonicalFilePath();
    }
    // jdk8 before jdk11
    std::stable_sort(paths.begin(), paths.end(),
                     [](const QString& left, const QString& right) { return left.size() < right.size(); });
    return paths;
}

QString statusText(const JitLog& log)
{
    const auto summary = summarise(log);
    const auto jdk = log.vm().javaVersion.empty() ? "" : "JDK " + log.vm().javaVersion + " · ";
    return displayText(fmt::format("{}{} · {} by C1, {} by C2 · {}", jdk, counted(summary.nmethods, "nmethod"),
                                   grouped(summary.nmethodsByCompiler[toIndex(Compiler::C1)]),
                                   grouped(summary.nmethodsByCompiler[toIndex(Compiler::C2)]),
                                   counted(std::ssize(log.deopts()), "deoptimisation")));
}

// Whether the earlier log's ids still name the same compilations.
bool beginsWith(const JitLog& log, const JitLog& earlier)
{
    const auto& all = log.compilations();
    const auto& first = earlier.compilations();
    return first.size() <= all.size()
           && std::equal(
               first.begin(), first.end(), all.begin(), [](const Compilation& left, const Compilation& right) {
                   return left.compileId == right.compileId && left.queued == right.queued && left.bytes == right.bytes;
               });
}

// By the method that a log opens with.
bool seemsToHaveSource(const Session& session)
{
    const auto method = session.methods->firstToShow();
    const auto listing = std::make_shared<const Listing>(method ? session.listings->build(*method) : Listing());
    return !listing->isFromClassFile() || sourceListing(*session.log, listing, *session.sources).file;
}

bool holdsClasses(const QFileInfo& file)
{
    return file.isDir() || QDir::match(archivePatterns() << "*.class", file.fileName());
}

} // namespace

MainWindow::MainWindow()
    : m_open(createAction("open", tr("&Open Log…"), {QKeySequence::Open}, [this] { chooseLog(); }))
    , m_reload(createAction("reload", tr("Re&load"), {tr("F5")}, [this] { openLog(m_session.path, {}, m_additions); }))
    , m_export(createAction("export", tr("&Export…"), {tr("Ctrl+E")}, [this] { exportPage(); }))
    , m_editClassPath(createAction("editClassPath", tr("&Class and Source Paths…"), {}, [this] { editClassPath(); }))
    , m_scanClasses(createAction("scanClasses", tr("&Scan Classes"), {}, [this] { showScan({}); }))
    , m_record(createAction("record", tr("R&un and Record…"), {tr("Ctrl+Shift+R")}, [this] { showRunDialog(); }))
    , m_showSandbox(createAction("showSandbox", tr("Sand&box"), {}, [this] { m_tabs->showPage(m_sandboxPage); }))
    , m_banners(new Banners)
    , m_loadProgress(new ProgressStrip(m_loader.work()))
    , m_status(new ElidedLabel)
    , m_screens(new QStackedWidget)
    , m_welcome(new WelcomePage({m_open, m_record, m_showSandbox, m_scanClasses}, sampleLogs()))
    , m_methods(new MethodPanel(m_navigation))
    , m_code(new CodePage(m_navigation, m_export, m_editClassPath))
    , m_tabs(new PageTabs(m_navigation, m_code))
{
    applyTheme(m_settings.theme());
    setWindowTitle("JITLens");
    setWindowIcon(QIcon(":/icons/jitlens.svg"));
    setAcceptDrops(true);
    m_export->setIcon(glyphIcon(Glyph::Export));
    m_export->setIconText(tr("Export"));
    m_editClassPath->setIconText(tr("Add Class Path…"));
    m_banners->setObjectName("warnings");
    m_status->setProperty("dim", true);
    m_status->setContentsMargins(8, 0, 0, 0);
    statusBar()->addWidget(m_status, 1);

    auto* exportProgress = new ProgressStrip(m_exportJob.work());
    exportProgress->setText(tr("Exporting"));
    auto* otherProgress = new ProgressStrip(m_otherLoader.work());
    otherProgress->setText(tr("Reading the other log"));
    m_screens->addWidget(m_welcome);
    m_screens->addWidget(splitter("methodSplitter", Qt::Horizontal, {{m_methods, 2}, {m_tabs, 7}}));
    createPages();
    setCentralWidget(column({m_loadProgress, otherProgress, exportProgress, m_banners, m_screens}, m_screens));
    m_welcome->setRecentLogs(m_settings.recentLogs());
    m_welcome->setFocus();
    createMenus();
    updateActions();
    m_code->setZoom(m_settings.zoom());
    resize(QSize(1400, 900).boundedTo(screen()->availableSize() * 0.95));
    m_settings.restoreLayout(*this);

    connect(m_welcome, &WelcomePage::logChosen, this, [this](const QString& path) { openLog(path); });
    connect(m_methods, &MethodPanel::accepted, this, [this] { m_tabs->showPage(m_code); });
    connect(m_tabs, &PageTabs::problemFound, this, &MainWindow::showProblem);
    connect(&m_navigation, &Navigation::moved, this, &MainWindow::updateActions);
    connect(&m_loader, &SessionLoader::loaded, this, &MainWindow::showSession);
    connect(&m_loader, &SessionLoader::grew, this, &MainWindow::followSession);
    connect(&m_loader, &SessionLoader::replaced, this, [this] {
        m_banners->add({tr("A new run has overwritten this log. You still see the old one."), true, m_reload, true});
    });
    connect(&m_loader, &SessionLoader::failed, this, &MainWindow::showProblem);
    connect(&m_exportJob, &ExportJob::failed, this, &MainWindow::showProblem);
    connect(&m_exportJob, &ExportJob::written, this, [this](const QString& path) {
        constexpr int milliseconds = 8000;
        m_settings.setExportFolder(QFileInfo(path).absolutePath());
        statusBar()->showMessage(tr("Exported to %1").arg(path), milliseconds);
    });
}

MainWindow::~MainWindow()
{
    // These refer to pages, and the pages to members, which go before a widget's children do.
    m_sandbox.reset();
    m_recording.reset();
    delete takeCentralWidget();
}

void MainWindow::openLog(const QString& path, const QString& methodPattern, const ClassPathAdditions& additions)
{
    const QFileInfo file(path);
    m_pendingPattern = methodPattern;
    m_pendingAdditions = m_settings.classPath(file.absolutePath());
    (m_pendingAdditions.paths = additions.paths + m_pendingAdditions.paths).removeDuplicates();
    (m_pendingAdditions.classLoadLogs += additions.classLoadLogs).removeDuplicates();
    (m_pendingAdditions.sourcePaths = additions.sourcePaths + m_pendingAdditions.sourcePaths).removeDuplicates();
    m_loadProgress->setText(tr("Reading %1").arg(file.fileName()));
    m_loader.open(path == u"-" ? path : file.absoluteFilePath(), m_pendingAdditions);
}

void MainWindow::chooseLog()
{
    const auto start = m_session.log ? logFolder() : QString();
    if (const auto path = QFileDialog::getOpenFileName(this, tr("Open a Compilation Log"), start); !path.isEmpty())
        openLog(path);
}

void MainWindow::showSession(const Session& session)
{
    const bool isSameRun = m_navigation.current() && m_pendingPattern.isEmpty() && session.path == m_session.path
                           && beginsWith(*session.log, *m_session.log);
    const bool isReload = session.path == m_session.path && m_navigation.current();
    const bool isOwnRun = session.path == m_ownRun.log;
    const auto previous = isReload   ? std::optional(*m_navigation.current())
                          : isOwnRun ? placeInOwnRun(session)
                                     : std::nullopt;
    m_session = session;
    m_additions = m_pendingAdditions;

    showWarnings();
    const bool staysOnPage = isReload || (isOwnRun && m_ownRun.hasFailed);
    QWidget* firstPage = !m_pendingPattern.isEmpty() ? m_code
                         : staysOnPage               ? m_tabs->currentPage()
                         : previous                  ? m_code
                                                     : m_overview;
    m_methods->show();
    m_screens->setCurrentIndex(1);
    m_code->setSession(session);
    if (!isSameRun)
        m_scriptJob->abandon();
    m_tabs->setSession(session, isSameRun ? Page::Change::Growth : Page::Change::Run);
    // Until the user decides, source and assembly take room only where there is some.
    const auto& panes = m_code->paneActions();
    if (!isReload && !m_settings.toggle(panes.showAssembly->objectName()))
        panes.showAssembly->setChecked(hasMachineCode(*session.log));
    if (!isReload && !m_settings.toggle(panes.showSource->objectName()))
        panes.showSource->setChecked(seemsToHaveSource(session));
    if (!isSameRun)
        m_navigation.clear();
    if (!isSameRun && !isReload)
        m_methods->clearFilters();
    m_methods->setSession(session);
    if (isSameRun)
        m_code->showCurrentLocation();
    else
        goToFirstMethod(previous);

    setWindowTitle(QFileInfo(session.path).fileName() + " – JITLens");
    m_status->setText(statusText(*session.log));
    if (QFileInfo(session.path).isFile() && !(isOwnRun && m_ownRun.isFromSandbox))
        m_settings.addRecentLog(session.path);
    m_tabs->showPage(firstPage);
    emit sessionShown();
}

void MainWindow::followSession(const Session& session)
{
    const Session before = std::exchange(m_session, session);
    // Otherwise a dismissed banner would come back every second.
    if (session.log->warnings() != before.log->warnings())
        showWarnings();
    m_code->follow(session);
    m_methods->follow(session);
    m_tabs->setSession(session, Page::Change::Growth);
    m_scriptJob->follow(session.log);
    if (QWidget* page = m_tabs->currentPage(); !m_navigation.current()) {
        goToFirstMethod({});
        if (page != m_tabs->currentPage())
            m_tabs->showPage(page);
    }
    m_status->setText(statusText(*session.log));
    emit sessionShown();
}

void MainWindow::showWarnings()
{
    m_banners->clear();
    offerComparison();
    for (const auto& warning : m_session.log->warnings())
        m_banners->add({.text = displayText(warning), .warns = true, .isDismissible = true});
    constexpr std::size_t mostBanners = 3;
    const auto& problems = m_session.classPathWarnings;
    for (std::size_t i = 0; i < std::min(problems.size(), mostBanners); ++i) {
        const auto more = i + 1 == mostBanners && problems.size() > mostBanners
                              ? tr(" The same holds for %1 more.").arg(problems.size() - mostBanners)
                              : "";
        m_banners->add({displayText(problems[i]) + more, true, m_editClassPath, true});
    }
}

void MainWindow::goToFirstMethod(const std::optional<Location>& previous)
{
    const JitLog& log = *m_session.log;
    if (const auto pattern = std::exchange(m_pendingPattern, {}).toStdString(); !pattern.empty()) {
        if (const auto matches = matchingMethods(log, pattern); !matches.empty())
            return m_navigation.go({.method = log.name(matches.front())});
        std::string nearest;
        for (const auto& name : nearestMethods(log, pattern, 3))
            nearest += (nearest.empty() ? " The nearest names are " : ", ") + name.java();
        showProblem(displayText(fmt::format("No method in the log matches \"{}\".{}", pattern, nearest)));
    }
    // Frames are numbered anew in every run, but names and bcis carry over.
    // A run that has only begun may not have reached the method yet, so it need not be in the log.
    if (previous && (!isGeneratedClass(previous->method.holder) || log.findMethod(previous->method)))
        m_navigation.go({.method = previous->method,
                         .rowBci = previous->rowFrame == FrameId::None ? previous->rowBci : std::nullopt});
    else if (const auto first = m_session.methods->firstToShow())
        m_navigation.go({.method = log.name(*first)});
}

void MainWindow::showProblem(const QString& message)
{
    if (!m_session.log)
        m_banners->clear();
    m_banners->add({.text = message, .warns = true, .isDismissible = true});
    emit problemShown();
}

void MainWindow::editClassPath()
{
    auto* dialog = new ClassPathDialog(logFolder(), this);
    dialog->add(ClassPathDialog::Classes, m_additions.paths);
    dialog->add(ClassPathDialog::ClassLoadLog, m_additions.classLoadLogs);
    dialog->add(ClassPathDialog::Sources, m_additions.sourcePaths);
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    connect(dialog, &QDialog::accepted, this, [this, dialog] {
        useClassPath({dialog->entries(ClassPathDialog::Classes), dialog->entries(ClassPathDialog::ClassLoadLog),
                      dialog->entries(ClassPathDialog::Sources)});
    });
    dialog->open();
}

void MainWindow::useClassPath(const ClassPathAdditions& additions)
{
    m_settings.setClassPath(logFolder(), additions);
    m_pendingAdditions = additions;
    m_loadProgress->setText(tr("Opening the class path"));
    m_loader.changeClassPath(additions);
}

void MainWindow::exportPage()
{
    if (QToolButton* button = nearestExportButton(*m_tabs->currentPage()))
        button->click();
    else if (m_code->listing())
        exportListings();
}

void MainWindow::exportListings()
{
    const auto& shown = m_code->paneActions();
    const PaneChoice panes{shown.showSource->isChecked(), shown.showAssembly->isChecked(),
                           shown.attSyntax->isChecked() ? Syntax::Att : Syntax::Intel};
    auto* dialog =
        new ExportDialog(m_session.log, *m_code->listing(), panes, m_session.path, m_settings.exportFolder(), this);
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    connect(dialog, &QDialog::accepted, this,
            [this, dialog, session = m_session] { m_exportJob.start(session, dialog->request()); });
    dialog->open();
}

void MainWindow::setZoom(int steps)
{
    m_settings.setZoom(steps);
    m_code->setZoom(m_settings.zoom());
}

QString MainWindow::logFolder() const
{
    return QFileInfo(m_session.path).absolutePath();
}

void MainWindow::closeEvent(QCloseEvent* event)
{
    m_settings.saveLayout(*this);
    QMainWindow::closeEvent(event);
}

void MainWindow::dragEnterEvent(QDragEnterEvent* event)
{
    if (event->mimeData()->urls().value(0).isLocalFile())
        event->acceptProposedAction();
}

void MainWindow::dropEvent(QDropEvent* event)
{
    QStringList paths;
    for (const QUrl& url : event->mimeData()->urls()) {
        if (!holdsClasses(QFileInfo(url.toLocalFile())))
            return openLog(url.toLocalFile());
        paths += url.toLocalFile();
    }
    if (!m_session.log || m_tabs->currentPage() == m_scan)
        return showScan(paths);
    auto additions = m_additions;
    for (const auto& path : std::as_const(paths))
        (path.endsWith("-sources.jar") ? additions.sourcePaths : additions.paths) += path;
    additions.paths.removeDuplicates();
    additions.sourcePaths.removeDuplicates();
    useClassPath(additions);
}

void MainWindow::mousePressEvent(QMouseEvent* event)
{
    if (event->button() == Qt::BackButton)
        m_navigation.back();
    else if (event->button() == Qt::ForwardButton)
        m_navigation.forward();
}

} // namespace jitlens
