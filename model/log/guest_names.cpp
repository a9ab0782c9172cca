#include "model/log/guest_names.h"

#include <fmt/format.h>

#include <charconv>

namespace jitlens {
namespace {

constexpr std::string_view GuestLinePrefix = "(line ";
constexpr std::string_view UnnamedHolder = "unnamed";

} // namespace

MethodName guestFunction(std::string name, const SourcePlace& place, int number)
{
    if (place.file.empty())
        return {fmt::format("{}no source", GuestPrefix), std::move(name),
                number > 1 ? fmt::format("({})", number) : "()"};
    return {fmt::format("{}{}", GuestPrefix, place.file), std::move(name),
            fmt::format("{}{})", GuestLinePrefix, place.line)};
}

bool isGuestFile(std::string_view holder)
{
    return holder.starts_with(GuestPrefix);
}

SourcePlace placeOfGuest(const MethodName& function)
{
    const std::string& text = function.descriptor;
    if (!isGuestFile(function.holder) || !text.starts_with(GuestLinePrefix))
        return {};
    SourcePlace place{function.holder.substr(GuestPrefix.size())};
    std::from_chars(text.data() + GuestLinePrefix.size(), text.data() + text.size(), place.line);
    return place;
}

std::string guestInWords(const MethodName& function)
{
    if (const SourcePlace place = placeOfGuest(function); !place.file.empty())
        return function.name + " at " + place.text();
    return function.descriptor == "()" ? function.name : function.name + ' ' + function.descriptor;
}

MethodName unnamedCaller(int number)
{
    return {std::string(UnnamedHolder), fmt::format("caller{}", number), ""};
}

bool isUnnamedCaller(const MethodName& method)
{
    return method.holder == UnnamedHolder && method.descriptor.empty();
}

} // namespace jitlens
