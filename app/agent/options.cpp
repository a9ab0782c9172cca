#include "app/agent/options.h"

#include <unistd.h>

#include <cstdio>
#include <cstring>

namespace jitlens::agent {
namespace {

bool skip(const char*& text, const char* prefix)
{
    if (std::strncmp(text, prefix, std::strlen(prefix)) != 0)
        return false;
    text += std::strlen(prefix);
    return true;
}

bool readNumber(const char*& text, int& number)
{
    constexpr int most = 1'000'000;
    const char* start = text;
    for (number = 0; *text >= '0' && *text <= '9' && number <= most; ++text)
        number = 10 * number + (*text - '0');
    return text != start && number <= most && (*text == '\0' || skip(text, ","));
}

bool expandPath(const char* pattern, char (&path)[PATH_MAX])
{
    constexpr std::size_t roomForPid = 16;
    std::size_t length = 0;
    while (*pattern != '\0' && length < PATH_MAX - roomForPid) {
        if (skip(pattern, "%p"))
            length += std::snprintf(path + length, roomForPid, "%d", getpid());
        else
            path[length++] = skip(pattern, "%%") ? '%' : *pattern++;
    }
    path[length] = '\0';
    return *pattern == '\0' && length > 0;
}

} // namespace

bool Options::parse(const char* text)
{
    while (text && *text != '\0') {
        // It takes the rest, so that a path can hold commas.
        if (skip(text, "file="))
            return expandPath(text, file);
        int* number = nullptr;
        if (skip(text, "interval="))
            number = &intervalMillis;
        else if (skip(text, "limit="))
            number = &limitMegabytes;
        else if (skip(text, "seconds="))
            number = &seconds;
        else if (skip(text, "exceptions="))
            number = &exceptions;
        if (!number || !readNumber(text, *number) || limitMegabytes == 0)
            return false;
    }
    return expandPath("jitlens-%p.agent", file);
}

} // namespace jitlens::agent
