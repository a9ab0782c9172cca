// Times what a user does in the real window, each step up to the end of its repaint.

#include "tests/support/window_driver.h"
#include "tests/support/workspace.h"
#include "views/charts/chart_panel.h"
#include "views/code/assembly_view.h"
#include "views/code/pane_frame.h"
#include "views/methods/method_tree.h"
#include "views/pages/page_tabs.h"

#include <fmt/format.h>

#include <QApplication>
#include <QElapsedTimer>
#include <QListWidget>
#include <QScrollBar>

#include <QTest>
#include <QTimer>

#include <algorithm>

using namespace jitlens;
using namespace jitlens::test;

namespace {

class Stopwatch
{
public:
    void time(const std::function<void()>& step)
    {
        QElapsedTimer timer;
        timer.start();
        step();
        // Twice: a layout that is put off asks for its repaint in turn.
        QCoreApplication::processEvents();
        QCoreApplication::processEvents();
        add(timer);
    }

    void add(const QElapsedTimer& timer) { m_milliseconds.push_back(static_cast<double>(timer.nsecsElapsed()) / 1e6); }

    void report(std::string_view what, int limit)
    {
        std::ranges::sort(m_milliseconds);
        fmt::print("{:<42} median {:5.1f} ms, worst {:5.1f} ms of {:3}  (under {}){}\n", what,
                   m_milliseconds[m_milliseconds.size() / 2], m_milliseconds.back(), m_milliseconds.size(), limit,
                   m_milliseconds.back() < limit ? "" : "  MISSED");
    }

private:
    std::vector<double> m_milliseconds;
};

void timePauses(std::string_view what, const std::function<void()>& wait)
{
    Stopwatch pauses;
    QElapsedTimer sinceTick;
    QTimer tick;
    QObject::connect(&tick, &QTimer::timeout, [&] {
        pauses.add(sinceTick);
        sinceTick.start();
    });
    sinceTick.start();
    tick.start(2);
    wait();
    pauses.add(sinceTick);
    pauses.report(what, 100);
}

// The log's last tenth arrives while the window shows the rest.
void timeFollowing(WindowDriver& user, const QString& path, const QString& growingPath)
{
    QFile whole(path);
    QFile growing(growingPath);
    if (!whole.open(QIODevice::ReadOnly) || !growing.open(QIODevice::WriteOnly | QIODevice::Unbuffered))
        throw std::runtime_error("cannot copy the log");
    growing.write(whole.read(whole.size() / 10 * 9));
    user.open(growingPath);
    timePauses("UI thread's pauses while following", [&] {
        for (int pieces = 10; pieces > 0; --pieces)
            user.whileLoading([&] { growing.write(whole.read(whole.bytesAvailable() / pieces)); });
    });
}

// The methods that cost most to show, by each measure, and an even spread of the rest.
std::vector<MethodId> methodsToShow(const Run& run)
{
    const JitLog& log = run.log();
    auto entries = run.methods().matching({});
    std::vector<MethodId> methods;
    for (std::size_t i = 0; i < entries.size(); i += entries.size() / 50 + 1)
        methods.push_back(entries[i]->method);
    const auto addLargest = [&](auto size) {
        std::ranges::sort(entries, [&](const auto* left, const auto* right) { return size(*left) > size(*right); });
        for (std::size_t i = 0; i < std::min<std::size_t>(entries.size(), 5); ++i)
            methods.push_back(entries[i]->method);
    };
    addLargest([&](const auto& entry) { return log.method(entry.method).bytes; });
    addLargest([&](const auto& entry) { return entry.history.inlinedCopies; });
    addLargest([&](const auto& entry) {
        return entry.history.best ? log.compilation(*entry.history.best).decisions.events.size() : 0;
    });
    return methods;
}

void timeUse(WindowDriver& user, const Run& run)
{
    Stopwatch keystrokes;
    user.press(Qt::Key_K, Qt::ControlModifier);
    for (const QString search : {"hashmap.get", "e t", "javac attr visit"}) {
        for (const QChar letter : search)
            keystrokes.time([&] { user.type(letter); });
        for (qsizetype i = 0; i < search.size(); ++i)
            keystrokes.time([&] { user.press(Qt::Key_Backspace); });
    }
    keystrokes.report("search keystroke", 50);

    Stopwatch selections;
    Stopwatch panes;
    Stopwatch expansions;
    for (const MethodId method : methodsToShow(run)) {
        const auto name = run.log().name(method);
        selections.time([&] { emit user.find<MethodTree>().methodPicked(name); });
        for (const auto key : {Qt::Key_3, Qt::Key_4, Qt::Key_2, Qt::Key_1})
            panes.time([&] { user.press(key, Qt::ControlModifier); });
        expansions.time([&] { user.bytecode().expandAllCalls(); });
    }
    selections.report("method selection", 50);
    panes.report("opening Inlined into or the Journal", 100);
    expansions.report("expanding all calls", 100);
}

// From the click to the filled and painted page, each time with nothing kept from before.
void timePages(WindowDriver& user)
{
    auto& tabs = user.find<PageTabs>();
    for (const char* name : {"overview", "findings", "deopts", "timeline", "codeCache", "reports"}) {
        Stopwatch openings;
        for (int i = 0; i < 5; ++i) {
            user.showPage("code");
            tabs.setRun(user.window.run(), Page::Change::Run);
            openings.time([&] { user.showPage(name); });
        }
        openings.report(fmt::format("opening the page {}", name), 300);
    }
    Stopwatch reports;
    auto& list = user.find<QListWidget>("reportList");
    for (int row = list.count() - 1; row > 0; --row) {
        reports.time([&] {
            list.setCurrentRow(row);
            user.waitForPages();
        });
    }
    reports.report("choosing a report", 300);

    user.showPage("timeline");
    auto& chart = user.find<ChartPanel>("timelineChart").view();
    Stopwatch redraws;
    for (const auto key : {Qt::Key_Plus, Qt::Key_Left, Qt::Key_Minus}) {
        for (int i = 0; i < 15; ++i)
            redraws.time([&] { QTest::keyClick(&chart, key); });
    }
    redraws.report("redrawing the timeline", 16);
    user.showPage("code");
}

// The compilation whose machine code is nearest above 20,000 instructions, or else the largest.
const Compilation& largeCompilation(const Run& run)
{
    constexpr std::size_t wanted = 20'000;
    const Compilation* chosen = nullptr;
    std::size_t chosenSize = 0;
    for (const Compilation& compilation : run.log().compilations()) {
        const auto size = run.assemblies().build(run.log().idOf(compilation))->instructions.size();
        if (chosenSize < wanted ? size > chosenSize : size >= wanted && size < chosenSize) {
            chosen = &compilation;
            chosenSize = size;
        }
    }
    if (!chosen)
        throw std::runtime_error("The log has no machine code.");
    return *chosen;
}

void timeAssembly(WindowDriver& user, const Run& run)
{
    const Compilation& compilation = largeCompilation(run);
    auto& pane = user.find<PaneFrame>("assemblyPane");
    auto& assembly = user.find<AssemblyView>();
    const auto open = [&](CompilationId id) {
        emit pane.placeChosen({id});
        user.waitForMachineCode();
    };
    Stopwatch openings;
    timePauses("UI thread's pauses while opening machine code", [&] {
        for (int i = 0; i < 9; ++i) {
            open(CompilationId{});
            QTest::qWait(20);
            openings.time([&] { open(run.log().idOf(compilation)); });
            QTest::qWait(20);
        }
    });
    openings.report(fmt::format("opening {} machine instructions", assembly.code()->instructions.size()), 300);

    Stopwatch pages;
    for (auto* bar = assembly.verticalScrollBar(); bar->value() < bar->maximum();)
        pages.time([&] { bar->triggerAction(QScrollBar::SliderPageStepAdd); });
    pages.report("scrolling them by a page", 17);

    Stopwatch selections;
    for (int row = 0; row < assembly.model()->rowCount(); row += 200)
        selections.time([&] { assembly.selectRow(row); });
    selections.report("selecting one, with its counterparts", 100);
}

} // namespace

int main(int argc, char** argv)
try {
    if (!qEnvironmentVariableIsSet("JITLENS_SHOW_WINDOW"))
        qputenv("QT_QPA_PLATFORM", "offscreen");
    qInstallMessageHandler([](QtMsgType, const QMessageLogContext&, const QString&) {});
    const QApplication application(argc, argv);
    const FreshUser freshUser;
    WindowDriver user;
    const auto path = QApplication::arguments().value(1);
    timePauses("UI thread's pauses while loading", [&] { user.open(path); });
    timeUse(user, *user.window.run());
    timePages(user);
    timeFollowing(user, path, Workspace().path("growing.log"));
    user.open(QApplication::arguments().value(2));
    timeAssembly(user, *user.window.run());
} catch (const std::exception& error) {
    std::fputs(error.what(), stderr);
    return 2;
}
