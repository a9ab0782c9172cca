// What the window shows when a run is opened, or has grown.

#include "app/window/main_window.h"

#include "app/window/jvm_bar.h"
#include "app/window/running_controller.h"
#include "app/window/script_job.h"
#include "model/analysis/log_summary.h"
#include "model/log/counting.h"
#include "model/log/method_pattern.h"
#include "model/queries/first_place_query.h"
#include "model/queries/listing_query.h"
#include "model/text/wording.h"
#include "views/code/code_page.h"
#include "views/common/widgets.h"
#include "views/compare/compare_page.h"
#include "views/findings/hidden_findings.h"
#include "views/methods/method_panel.h"
#include "views/pages/page_tabs.h"
#include "views/places/place_menu.h"
#include "views/text/display_text.h"

#include <fmt/ranges.h>

#include <QAction>
#include <QFileInfo>

#include <utility>

namespace jitlens {
namespace {

QString statusText(const JitLog& log)
{
    const auto summary = summarise(log);
    const auto jdk = log.vm().javaVersion.empty() ? "" : "JDK " + log.vm().javaVersion + " · ";
    if (log.format().isExcerpt)
        return displayText(jdk + "a JFR file, without a log");
    if (log.format().textLacksCompilations)
        return "inlining decisions, without their compilations";
    std::vector<std::string> byCompiler;
    for (std::size_t i = toIndex(Compiler::C1); i < Compilers.size(); ++i) {
        const auto count = summary.nmethodsByCompiler[i] - (i == toIndex(Compiler::Jvmci) ? summary.guestNmethods : 0);
        if (count > 0 || (summary.nmethods == 0 && !Compilers[i].isExternal))
            byCompiler.push_back(fmt::format("{} by {}", grouped(count), Compilers[i].label));
    }
    if (summary.guestNmethods > 0)
        byCompiler.push_back(grouped(summary.guestNmethods) + " by Truffle");
    // A text shows only some.
    const bool countsDeopts = log.format().tellsDeopts || summary.deoptimisations > 0;
    return displayText(
        fmt::format("{}{} · {} · {}", jdk, counted(summary.nmethods, "compilation"), fmt::join(byCompiler, ", "),
                    countsDeopts ? counted(summary.deoptimisations, "deoptimisation") : "deoptimisations not logged"));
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

// After an edit, a bci is that of another instruction.
bool wasEdited(const JitLog& earlier, const JitLog& later, const MethodName& method)
{
    const auto before = earlier.findMethod(method);
    const auto after = later.findMethod(method);
    return before && after && earlier.method(*before).bytes != later.method(*after).bytes;
}

} // namespace

void MainWindow::showRun(const SharedRun& run, const QString& methodPattern)
{
    const Location* here = m_navigation.current();
    const OwnRun* own = m_running->asOwnRun(*run);
    const bool isReload = here && run->path() == m_run->path();
    const bool isSameRun = isReload && methodPattern.isEmpty() && beginsWith(run->log(), m_run->log());
    std::optional<Location> place;
    if (isReload)
        place = *here;
    else if (own)
        place = own->firstPlace(run->log(), here);
    if (place && m_run && wasEdited(m_run->log(), run->log(), place->method))
        place->rowBci.reset();
    const bool staysOnPage = methodPattern.isEmpty() && (isReload || (own && own->hasFailed));
    QWidget* firstPage =
        place || !methodPattern.isEmpty() || isCountedRun(run->log().vm()) ? m_pages.code : m_pages.overview;
    if (staysOnPage)
        firstPage = m_pages.tabs->currentPage();

    // The user chose the older log for the run that goes now.
    if (m_run && run->path() != m_run->path())
        m_pages.compare->setOther({});
    m_run = run;
    m_places->setRun(run);
    offerComparison();
    showJvms();
    showWarnings();
    showPages();
    m_pages.code->setRun(run);
    if (!isSameRun)
        m_scriptJob->abandon();
    m_pages.tabs->setRun(run, isSameRun ? Page::Change::Growth : Page::Change::Run);
    m_pages.hiddenFindings->setKeys(m_settings.hiddenFindings(logFolder()));
    if (!isSameRun)
        m_navigation.clear();
    if (!isReload)
        m_methods->clearFilters();
    m_methods->setRun(run);
    if (isSameRun)
        m_pages.code->showCurrentLocation();
    else if (methodPattern.isEmpty() || !goToMatch(methodPattern.toStdString()))
        goToFirstMethod(place);

    const QFileInfo file(QString::fromStdString(run->path()));
    setWindowTitle(displayText(run->fileName()) + " – JITLens");
    m_status->setText(statusText(run->log()));
    if (file.isFile() && !(own && own->isFromSandbox))
        m_settings.addRecentLog(file.filePath());
    m_pages.tabs->showPage(firstPage);
    if (own && own->isTrial && !isReload)
        compareWith(own->previousLog);
    emit runShown();
}

void MainWindow::followRun(const SharedRun& run)
{
    const SharedRun before = std::exchange(m_run, run);
    m_places->setRun(run);
    // Otherwise a dismissed banner would come back every second.
    if (run->log().warnings() != before->log().warnings())
        showWarnings();
    m_pages.code->follow(run);
    m_methods->follow(run);
    m_pages.tabs->setRun(run, Page::Change::Growth);
    m_scriptJob->follow(run->sharedLog());
    if (QWidget* page = m_pages.tabs->currentPage(); !m_navigation.current()) {
        goToFirstMethod({});
        if (page != m_pages.tabs->currentPage())
            m_pages.tabs->showPage(page);
    }
    m_status->setText(statusText(run->log()));
    emit runShown();
}

QString MainWindow::logFolder() const
{
    return QFileInfo(QString::fromStdString(m_run->path())).absolutePath();
}

void MainWindow::showJvms()
{
    if (m_run)
        m_jvmBar->setLog(QString::fromStdString(m_run->path()), m_run->inputs().measurement.has_value());
}

void MainWindow::showWarnings()
{
    m_banners->clear();
    for (const auto& warning : m_run->log().warnings())
        m_banners->add({.text = displayText(warning), .warns = true, .isDismissible = true});
    for (const Notice& notice : m_run->inputs().countNotices)
        m_banners->add(
            {.text = displayText(notice.text), .warns = notice.kind != Notice::Kind::Info, .isDismissible = true});
    if (m_run->inputs().hasProfileFile) {
        const ProfileInfo& info = m_run->profile()->info();
        for (const auto& warning : info.warnings)
            m_banners->add({.text = displayText(warning), .warns = true, .isDismissible = true});
        if (!info.notes.empty()) {
            const auto notes = fmt::format("{}", fmt::join(info.notes, " "));
            m_banners->add({.text = displayText(notes), .warns = !info.isOfSameRun, .isDismissible = true});
        }
    }
    constexpr std::size_t mostBanners = 3;
    const auto problems = m_run->classes().warnings();
    for (std::size_t i = 0; i < std::min(problems.size(), mostBanners); ++i) {
        auto text = displayText(problems[i]);
        if (i + 1 == mostBanners && problems.size() > mostBanners)
            text += tr(" The same holds for %1 more.").arg(problems.size() - mostBanners);
        m_banners->add({.text = text, .warns = true, .remedy = m_menus.actions().editClassPath, .isDismissible = true});
    }
}

void MainWindow::offerComparison()
{
    const OwnRun* own = m_running->asOwnRun(*m_run);
    QAction* compare = m_menus.actions().compareWithPrevious;
    compare->setEnabled(own && !own->previousLog.isEmpty());
    m_comparisonOffer->clear();
    if (!compare->isEnabled() || m_pages.compare->hasOther())
        return;
    const auto text = tr("This is %1. The run before it was %2.")
                          .arg(QFileInfo(own->log).fileName(), QFileInfo(own->previousLog).fileName());
    m_comparisonOffer->add({.text = text, .remedy = compare, .isDismissible = true});
}

bool MainWindow::goToMatch(const std::string& pattern)
{
    const JitLog& log = m_run->log();
    if (const auto matches = matchingMethods(log, pattern); !matches.empty()) {
        m_navigation.go({.method = log.name(matches.front())});
        return true;
    }
    if (const auto uncompiled = withMethodsThatRan(*m_run, pattern, chooseFromClassFiles(*m_run, pattern));
        !uncompiled.empty()) {
        m_navigation.go({.method = uncompiled.front().method});
        return true;
    }
    std::string nearest;
    for (const auto& name : nearestMethods(log, pattern, 3))
        nearest += (nearest.empty() ? " The nearest names are " : ", ") + name.java();
    showProblem(displayText(fmt::format("No method in the log matches \"{}\".{}", pattern, nearest)));
    return false;
}

void MainWindow::goToFirstMethod(const std::optional<Location>& previous)
{
    const JitLog& log = m_run->log();
    // Frames are numbered anew in every run, but names and bcis carry over.
    // A run that has only begun may not have reached the method yet, so it need not be in the log.
    if (previous && (!isGeneratedClass(previous->method.holder) || log.findMethod(previous->method)))
        m_navigation.go({.method = previous->method,
                         .rowBci = previous->rowFrame == FrameId::None ? previous->rowBci : std::nullopt});
    else if (const auto first = queryFirstPlace(*m_run))
        m_navigation.go(*first);
}

} // namespace jitlens
