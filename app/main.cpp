#include "app/commands/command_line.h"
#include "app/platform/bundled_fonts.h"
#include "app/platform/platform.h"
#include "app/scripts/script_worker.h"
#include "app/window/main_window.h"
#include "views/export/output_file.h"

#include <QApplication>
#include <QTimer>

#include <cerrno>
#include <iostream>

using namespace jitlens;

namespace {

// Where no display answers, Qt would abort with the advice to reinstall the program.
void exitWithoutDisplay(QtMsgType type, const QMessageLogContext& /*context*/, const QString& message)
{
    static QString cause;
    if (cause.isEmpty() && type == QtWarningMsg)
        cause = message.simplified();
    if (type == QtFatalMsg) {
        std::cerr << "jitlens: There is no display to open the window on (" << cause.toStdString()
                  << "). \"jitlens annotate LOG METHOD\" and the other commands need none: see \"jitlens --help\".\n";
        std::_Exit(static_cast<int>(ExitStatus::Unusable));
    }
}

} // namespace

int main(int argc, char** argv)
{
    std::ios::sync_with_stdio(false);
    Console console{std::cout, std::cerr, isTerminal(1), isTerminal(2)};
    // Commands run without an application object, so that they need no display.
    const QStringList arguments = programArguments(argc, argv);
    if (arguments.value(1) == ScriptWorkerArgument)
        return serveWindowScript();
    WriteWatch output(std::cout);
    const auto outcome = runCommandLine(arguments, console);
    // Where SIGPIPE is ignored, a closed pipe shows as an error here, and still ends the command quietly.
    if (const int error = output.finish(); error != 0 && error != EPIPE) {
        std::cerr << "jitlens: Cannot write to standard output: " << qt_error_string(error).toStdString()
                  << ". Send it to another place.\n";
        return static_cast<int>(ExitStatus::Unusable);
    }
    const auto* request = std::get_if<WindowRequest>(&outcome);
    if (!request)
        return static_cast<int>(*std::get_if<ExitStatus>(&outcome));

    qInstallMessageHandler(exitWithoutDisplay);
    const QApplication application(argc, argv);
    qInstallMessageHandler(nullptr);
    addBundledFonts();
    QApplication::setApplicationName("jitlens");
    QApplication::setDesktopFileName("org.jitlens.JITLens");
    MainWindow window;
    window.show();
    if (!request->logPath.isEmpty())
        window.openLog(request->logPath, request->methodPattern, request->additions);
    // An orderly end stops the programs that the window runs, and tidies up after them.
    constexpr int pollMilliseconds = 250;
    listenForEndRequests();
    QTimer signalPoll;
    QObject::connect(&signalPoll, &QTimer::timeout, [] {
        if (isAskedToEnd())
            QApplication::exit();
    });
    signalPoll.start(pollMilliseconds);
    return QApplication::exec();
}
