// The window's parts, and how they are joined. main_window_run.cpp has what it does with a run.

#include "app/window/main_window.h"

#include "app/window/editor_controller.h"
#include "app/window/jvm_bar.h"
#include "app/window/running_controller.h"
#include "app/window/script_job.h"
#include "parsers/profile/profile_file.h"
#include "views/code/code_page.h"
#include "views/common/export_button.h"
#include "views/common/progress_strip.h"
#include "views/compare/compare_page.h"
#include "views/findings/findings_page.h"
#include "views/findings/hidden_findings.h"
#include "views/methods/method_panel.h"
#include "views/pages/filter_bar.h"
#include "views/pages/page_tabs.h"
#include "views/sandbox/sandbox_page.h"
#include "views/scan/scan_page.h"
#include "views/text/display_text.h"
#include "views/welcome/welcome_page.h"

#include <QApplication>
#include <QBoxLayout>
#include <QDir>
#include <QDropEvent>
#include <QMimeData>
#include <QScreen>
#include <QSplitter>
#include <QStackedWidget>
#include <QStatusBar>
#include <QToolButton>

#include <algorithm>

namespace jitlens {
namespace {

constexpr int WelcomeScreen = 0;
constexpr int PagesScreen = 1;

QStringList sampleLogs()
{
    QStringList paths;
    // Installed, or in the build folder.
    for (const auto* folder : {"/" JITLENS_DATA_FROM_PROGRAM "/sample-logs", "/sample-logs"}) {
        for (const auto& file : QDir(QCoreApplication::applicationDirPath() + folder).entryInfoList({"jdk*.log"}))
            paths += file.canonicalFilePath();
    }
    // jdk8 before jdk11
    std::ranges::stable_sort(paths,
                             [](const QString& left, const QString& right) { return left.size() < right.size(); });
    return paths;
}

bool holdsClasses(const QFileInfo& file)
{
    return file.isDir() || QDir::match(archivePatterns() << "*.class", file.fileName());
}

} // namespace

MainWindow::MainWindow()
    : m_menus(*this, m_settings)
    , m_banners(new Banners)
    , m_comparisonOffer(new Banners)
    , m_jvmBar(new JvmBar)
    , m_status(new ElidedLabel)
    , m_screens(new QStackedWidget)
    , m_methods(new MethodPanel(m_navigation))
    , m_pages(createPages(m_navigation, m_menus.actions().exportPage, m_menus.actions().editClassPath))
    , m_opening(m_settings, *this)
    , m_exporting(m_settings, *this)
    , m_places(new WindowPlaces(this))
    , m_editor(std::make_unique<EditorController>(m_settings, *m_places, *this))
    , m_running(std::make_unique<RunningController>(m_settings, *m_pages.sandbox, *this))
    , m_scriptJob(std::make_unique<ScriptJob>(*m_pages.scripts))
{
    applyTheme(m_settings.theme());
    setWindowTitle("JITLens");
    setWindowIcon(QIcon(":/icons/jitlens.svg"));
    setAcceptDrops(true);
    layOut();
    m_menus.fill(m_pages, [this](const QString& path) { openLog(path); });
    updateActions();
    m_pages.code->setZoom(m_settings.zoom());
    resize(QSize(1400, 900).boundedTo(screen()->availableSize() * 0.95));
    m_settings.restoreLayout(*this);

    connectActions();
    connectControllers();
    connectPages();
    connectEditor();
}

MainWindow::~MainWindow()
{
    // These refer to pages, and the pages to members, which go before a widget's children do.
    m_running.reset();
    m_scriptJob.reset();
    delete takeCentralWidget();
}

void MainWindow::layOut()
{
    m_banners->setObjectName("warnings");
    m_comparisonOffer->setObjectName("comparisonOffer");
    m_status->setProperty("dim", true);
    m_status->setContentsMargins(8, 0, 0, 0);
    statusBar()->addWidget(m_status, 1);

    const auto& actions = m_menus.actions();
    auto* welcome =
        new WelcomePage({actions.open, actions.record, actions.showSandbox, actions.scanClasses}, sampleLogs());
    welcome->setRecentLogs(m_settings.recentLogs());
    connect(welcome, &WelcomePage::logChosen, this, [this](const QString& path) { openLog(path); });
    auto* otherProgress = new ProgressStrip(m_otherLoader.job());
    otherProgress->setText(tr("Reading the other log"));
    m_screens->insertWidget(WelcomeScreen, welcome);
    m_screens->insertWidget(PagesScreen,
                            splitter("methodSplitter", Qt::Horizontal, {{m_methods, 2}, {m_pages.tabs, 7}}));
    setCentralWidget(column({m_opening.progressStrip(), otherProgress, m_exporting.progressStrip(), m_comparisonOffer,
                             m_banners, m_jvmBar, m_screens},
                            m_screens));
    welcome->setFocus();
}

void MainWindow::connectActions()
{
    const auto& actions = m_menus.actions();
    connect(actions.open, &QAction::triggered, &m_opening, &OpeningController::chooseLog);
    connect(actions.addProfile, &QAction::triggered, &m_opening, &OpeningController::chooseProfile);
    connect(actions.addCounts, &QAction::triggered, &m_opening, &OpeningController::chooseCounts);
    connect(actions.openClipboard, &QAction::triggered, &m_opening, &OpeningController::openClipboard);
    connect(actions.addOptimizationLog, &QAction::triggered, &m_opening, &OpeningController::chooseOptimizationLog);
    connect(actions.addTruffleTrace, &QAction::triggered, &m_opening, &OpeningController::chooseTruffleTrace);
    connect(actions.reload, &QAction::triggered, &m_opening, &OpeningController::reload);
    connect(actions.editClassPath, &QAction::triggered, &m_opening, &OpeningController::editClassPath);
    connect(actions.follow, &QAction::toggled, &m_opening.loader(), &RunLoader::setFollowing);
    connect(actions.record, &QAction::triggered, m_running.get(), &RunningController::showRunDialog);
    connect(actions.attach, &QAction::triggered, m_running.get(), &RunningController::showAttachDialog);
    connect(actions.searchMethods, &QAction::triggered, m_methods, &MethodPanel::focusSearch);
    connect(actions.exportPage, &QAction::triggered, this, &MainWindow::exportPage);
    connect(actions.exportRun, &QAction::triggered, this,
            [this] { m_exporting.askForRun(m_run, m_pages.code->listing()); });
    connect(actions.scanClasses, &QAction::triggered, this, [this] { showScan({}); });
    connect(actions.showSandbox, &QAction::triggered, this, [this] { m_pages.tabs->showPage(m_pages.sandbox); });
    connect(actions.compareWithPrevious, &QAction::triggered, this, [this] {
        if (const OwnRun* own = m_running->asOwnRun(*m_run))
            compareWith(own->previousLog);
    });
}

void MainWindow::connectControllers()
{
    connect(&m_opening, &OpeningController::opened, this, &MainWindow::showRun);
    connect(&m_opening.loader(), &RunLoader::grew, this, &MainWindow::followRun);
    connect(&m_opening.loader(), &RunLoader::failed, this, &MainWindow::showProblem);
    connect(&m_opening.loader(), &RunLoader::failed, this, &MainWindow::showJvms);
    connect(m_jvmBar, &JvmBar::chosen, &m_opening, &OpeningController::switchJvm);
    connect(&m_opening.loader(), &RunLoader::replaced, this, [this] {
        m_banners->add({.text = tr("A new run has overwritten this log. You still see the old one."),
                        .warns = true,
                        .remedy = m_menus.actions().reload,
                        .isDismissible = true});
    });

    m_otherLoader.setFollowing(false);
    connect(&m_otherLoader, &RunLoader::failed, this, &MainWindow::showProblem);
    connect(&m_otherLoader, &RunLoader::loaded, this, [this](const SharedRun& other) {
        m_comparisonOffer->clear();
        m_pages.compare->setOther(other);
        m_pages.tabs->showPage(m_pages.compare);
    });

    connect(m_running.get(), &RunningController::logChosen, this, [this](const QString& path) { openLog(path); });
    connect(m_running.get(), &RunningController::recorded, this, [this](const OwnRun& run) {
        // The compared runs are of another file, or no longer the last two.
        if (run.isFromSandbox || run.isTrial)
            m_pages.compare->setOther({});
        openLog(run.log);
    });

    connect(&m_exporting, &ExportController::failed, this, &MainWindow::showProblem);
    connect(&m_exporting, &ExportController::written, this, [this](const QString& path) {
        constexpr int milliseconds = 8000;
        statusBar()->showMessage(tr("Exported to %1").arg(displayLines(path)), milliseconds);
    });
}

void MainWindow::connectPages()
{
    connect(&m_navigation, &Navigation::moved, this, &MainWindow::updateActions);
    connect(m_methods, &MethodPanel::accepted, this, [this] { m_pages.tabs->showPage(m_pages.code); });
    connect(m_methods, &MethodPanel::ownerCorrected, &m_opening, &OpeningController::correctOwner);
    connect(m_pages.compare, &ComparePage::otherLogChosen, this, &MainWindow::compareWith);
    connect(m_pages.findings, &FindingsPage::trialRequested, this,
            [this](const QStringList& flags) { m_running->proposeTrial(*m_run, flags); });
    connect(m_pages.hiddenFindings, &HiddenFindings::changed, this,
            [this] { m_settings.setHiddenFindings(logFolder(), m_pages.hiddenFindings->keys()); });
    connect(m_pages.scripts, &ScriptsPage::runRequested, this, [this] {
        if (m_pages.tabs->filterBar().apply())
            m_scriptJob->start(m_pages.tabs->filterBar().text(), m_opening.loader().shown().additions);
    });
    connect(m_pages.tabs, &PageTabs::problemFound, this, &MainWindow::showProblem);
    connect(m_pages.tabs, &PageTabs::pageRequested, this, &MainWindow::showPages);
}

void MainWindow::connectEditor()
{
    const auto& actions = m_menus.actions();
    connect(actions.chooseEditor, &QAction::triggered, m_editor.get(), &EditorController::chooseEditor);
    // Only the last attempt's problem matters.
    auto* problem = new Banners;
    problem->setObjectName("editorProblem");
    static_cast<QBoxLayout*>(centralWidget()->layout())->insertWidget(0, problem);
    const auto showWithRemedy = [problem](const QString& message, QAction* remedy) {
        problem->clear();
        problem->add({.text = message, .warns = true, .remedy = remedy, .isDismissible = true});
    };
    connect(&m_opening, &OpeningController::opened, problem, &Banners::clear);
    connect(m_editor.get(), &EditorController::sourceMissing, this, [this, showWithRemedy](const QString& message) {
        showWithRemedy(message, m_run ? m_menus.actions().editClassPath : nullptr);
    });
    connect(m_editor.get(), &EditorController::editorFailed, this, [this, showWithRemedy](const QString& message) {
        showWithRemedy(message, m_menus.actions().chooseEditor);
    });
    connect(m_editor.get(), &EditorController::opened, this, [this, problem](const QString& message) {
        // Long enough to be read after a visit to the editor.
        constexpr int milliseconds = 30'000;
        problem->clear();
        statusBar()->showMessage(displayLines(message), milliseconds);
    });
}

void MainWindow::showPages()
{
    m_methods->setVisible(m_run != nullptr);
    m_screens->setCurrentIndex(PagesScreen);
    updateActions();
}

void MainWindow::updateActions()
{
    m_menus.setHasLog(m_run != nullptr);
    m_menus.actions().exportPage->setEnabled(m_screens->currentIndex() == PagesScreen);
}

void MainWindow::openLog(const QString& path, const QString& methodPattern, const RunAdditions& additions)
{
    m_opening.open(path, methodPattern, additions);
}

void MainWindow::compareWith(const QString& path)
{
    const QFileInfo file(path);
    m_otherLoader.open(file.absoluteFilePath(), m_settings.classPath(file.absolutePath()));
}

void MainWindow::showProblem(const QString& message)
{
    if (!m_run)
        m_banners->clear();
    m_banners->add({.text = message, .warns = true, .isDismissible = true});
    emit problemShown();
}

void MainWindow::showScan(const QStringList& paths)
{
    m_pages.tabs->showPage(m_pages.scan);
    if (!paths.isEmpty())
        m_pages.scan->scan(paths);
}

void MainWindow::exportPage()
{
    if (QToolButton* button = nearestExportButton(*m_pages.tabs->currentPage())) {
        button->click();
    } else if (const Listing* listing = m_pages.code->listing()) {
        const auto& shown = m_pages.code->paneActions();
        const Syntax syntax = shown.attSyntax->isChecked() ? Syntax::Att : Syntax::Intel;
        m_exporting.ask(m_run, *listing, {shown.showSource->isChecked(), shown.showAssembly->isChecked(), syntax});
    }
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
    QStringList profiles;
    QStringList logs;
    for (const QUrl& url : event->mimeData()->urls()) {
        const auto path = url.toLocalFile();
        if (holdsClasses(QFileInfo(path)))
            paths += path;
        else
            (kindOfProfileFile(path) == ProfileKind::None ? logs : profiles) += path;
    }
    if (!logs.isEmpty())
        return openLog(logs.front(), {}, {.profile = profiles.value(0)});
    if (!profiles.isEmpty()) {
        // Without a log to add it to, a JFR file opens alone.
        const bool showsJfrAlone = m_run && m_run->log().format().isExcerpt && !m_opening.loader().isLoading();
        const bool replacesJfr = showsJfrAlone && kindOfProfileFile(profiles.front()) == ProfileKind::Jfr;
        if (!m_opening.hasOrAwaitsLog() || replacesJfr)
            return openLog(profiles.front());
        return m_opening.addProfile(profiles.front());
    }
    if (m_opening.hasOrAwaitsLog() && m_pages.tabs->currentPage() != m_pages.scan)
        m_opening.addToClassPath(paths);
    else
        showScan(paths);
}

void MainWindow::mousePressEvent(QMouseEvent* event)
{
    if (event->button() == Qt::BackButton)
        m_navigation.back();
    else if (event->button() == Qt::ForwardButton)
        m_navigation.forward();
}

} // namespace jitlens
