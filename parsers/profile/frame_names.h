#pragma once

#include "model/log/method_name.h"
#include "model/profile/where.h"

#include <optional>
#include <unordered_map>

// What the names in other tools' stacks stand for.
namespace jitlens {

// From any of "java/util/Map.get", "java.util.Map.get(I)V", "int a.B.get(long[])" and "Ljava/util/Map;::get". A
// symbol that is not Java's has no holder.
MethodName methodOfSymbol(std::string_view symbol);

// For code that is not Java, as far as its name tells: Dispatch, Stubs, Runtime or Native. Java for the marks with
// which async-profiler says that it could not walk a Java stack.
Where whereOfSymbol(std::string_view symbol);
// Compiler or Gc, if only such threads run this function.
std::optional<Where> threadKindOfSymbol(std::string_view symbol);

struct TextViewHash
{
    using is_transparent = void;

    std::size_t operator()(std::string_view text) const { return std::hash<std::string_view>()(text); }
};

// A look-up copies no text.
template <typename Value>
using MapByText = std::unordered_map<std::string, Value, TextViewHash, std::equal_to<>>;

} // namespace jitlens
