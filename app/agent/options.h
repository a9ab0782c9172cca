#pragma once

#include <climits>

namespace jitlens::agent {

// "interval=4,limit=1024,seconds=10,file=app-%p.agent"
struct Options
{
    int intervalMillis = 8;
    int limitMegabytes = 1024;
    int seconds = 10;
    int exceptions = 0; // 1 watches them, for a counted run
    char file[PATH_MAX] = "";

    // False if it does not understand them.
    bool parse(const char* text);
};

} // namespace jitlens::agent
