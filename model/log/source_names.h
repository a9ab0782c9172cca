#pragma once

#include "model/base/ids.h"
#include "model/log/method_name.h"

#include <optional>

namespace jitlens {

struct SourcePlace
{
    std::string file; // "Reader.java"; empty if the class file does not say
    int line = Unknown;

    bool isKnown() const { return !file.empty() && line != Unknown; }
    // "Mod.java:20"; empty unless it is known.
    std::string text() const { return isKnown() ? file + ':' + std::to_string(line) : ""; }
};

// The instruction that makes a method reference's object.
struct ReferenceSite
{
    MethodName method;
    int bci = 0;
};

// How the source spells what the JVM names in its own way. It takes class files to tell, so only a run has one. Each
// answer is empty where they do not tell. Any thread can ask.
class SourceNames
{
public:
    virtual ~SourceNames() = default;
    // Of the method that holds a lambda's code: "lambda at Mod.java:20".
    virtual std::string ofLambdaBody(const MethodName& method) const = 0;
    // Of the class of a lambda's object: the same, or "Mod::area".
    virtual std::string ofLambdaClass(const std::string& className) const = 0;
    // Nothing for a class of another kind, or if its host has several references to that method.
    virtual std::optional<ReferenceSite> referenceSiteOf(const std::string& className) const = 0;
    virtual SourcePlace placeOf(const MethodName& method, int bci) const = 0;
    virtual bool hasCodeAt(const MethodName& method, const SourcePlace& place) const = 0;
};

// A method reference's adapter has no source, so the place where the reference is written stands for it.
inline std::optional<ReferenceSite> referenceSiteOf(const MethodName& adapter)
{
    const auto names = adapter.sourceNames.lock();
    return names ? names->referenceSiteOf(adapter.holder) : std::nullopt;
}

} // namespace jitlens
