#pragma once

#include "model/log/method_name.h"
#include "model/log/source_names.h"

// Names for what is no Java method: a function of a Truffle language, and a caller that a text does not name.
namespace jitlens {

// The file stands in for the class: "guest:tour.py::churn(line 27)".
constexpr std::string_view GuestPrefix = "guest:";

// Without a place, the number tells it from earlier functions of that name. The first has 1.
MethodName guestFunction(std::string name, const SourcePlace& place, int number = 1);
bool isGuestFile(std::string_view holder);
// Its file is empty if the trace gives none.
SourcePlace placeOfGuest(const MethodName& function);
// "churn at tour.py:27"
std::string guestInWords(const MethodName& function);

MethodName unnamedCaller(int number);
bool isUnnamedCaller(const MethodName& method);

} // namespace jitlens
