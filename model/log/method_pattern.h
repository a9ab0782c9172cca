#pragma once

#include "model/log/jit_log.h"
#include "model/log/source_names.h"

namespace jitlens {

// Class::name or Class.name, with * wildcards, dots or slashes, an optional package and an optional descriptor
// (or Java parameter list). A class, a method name or a package with a star also match on their own. So do a place,
// as in "Mod.java:20", and a lambda's name.
class MethodPattern
{
public:
    explicit MethodPattern(std::string_view text);

    bool matches(const MethodName& method) const;
    bool namesPlace() const { return m_place.has_value(); }
    // By its name alone, in whichever class.
    bool namesMember(const MethodName& method) const;
    // Whether the pattern names this class, and whether it names nothing narrower.
    bool namesClass(std::string_view className) const;
    bool matchesAllIn(std::string_view className) const;
    // The classes that it could name, as they were typed.
    std::vector<std::string> typedClasses() const;
    // Patterns for -XX:CompileCommand, which knows stars only at a name's ends. They may match more.
    std::vector<std::string> forCompileCommand() const;

private:
    struct Reading
    {
        std::string holder;
        std::string name;
    };

    std::string m_text;
    std::optional<SourcePlace> m_place;
    // "a.B" can be the class a.B or the method B of class a.
    std::vector<Reading> m_readings;
    std::string m_signature;
};

// Sorted by name. Methods that the log names only as callees match when no other does.
std::vector<MethodId> matchingMethods(const JitLog& log, std::string_view pattern);
// For a pattern that matches nothing: the names that were most likely meant.
std::vector<MethodName> nearestMethods(const JitLog& log, std::string_view pattern, std::size_t count);

} // namespace jitlens
