#pragma once

#include "app/scripts/script_run.h"
#include "parsers/classpath/class_path.h"

// The child process that runs a script for the window. They speak in lines of JSON.
//
// Its input is the request, then an empty line whenever the log has grown. The input's end leads on to onEnd.
// Its output is arrays: ["print", text], ["problem", text], ["table", title, note, rows], and ["waiting"] when it has
// delivered all that the log has so far.
namespace jitlens {

// As the program's first argument.
constexpr QLatin1String ScriptWorkerArgument("--script-worker");

struct ScriptRequest
{
    Script script;
    QString filter; // as in the filter bar
    QString logPath;
    // Read in its place, if the log came through a pipe or its file has gone.
    QString copyPath;
    RunAdditions additions;
    bool follows = false;
    // Of the run that the window shows, to tell it from a later one in the same file.
    std::int64_t jvmProcess = 0;
    std::int64_t compilations = 0;
    // How many tables the window keeps.
    int mostTables = 0;
};

QByteArray lineOf(const ScriptRequest& request);
// Gives the exit status.
int serveWindowScript();

} // namespace jitlens
