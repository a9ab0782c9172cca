#pragma once

#include "model/log/method_history.h"
#include "model/log/owner.h"

namespace jitlens {

struct MethodFilter
{
    // Words that must all occur in "package.class.method(parameters)", in any case.
    std::string search;
    bool myCodeOnly = false;
    bool topTierOnly = false;
    bool deoptimisedOnly = false;
};

// The methods that were compiled or inlined, in the order of a browser: the application's packages, the libraries', the
// JDK's.
class MethodIndex
{
public:
    struct Entry
    {
        MethodId method{};
        MethodHistory history;
        Owner owner{};
        std::string searchKey;
        // Where the tree lists it. A method reference stands in the class that it is written in.
        std::string_view className;
        // It is listed only if a search asks for it by the JVM's name.
        bool isPlumbing = false;
    };

    // The log must outlive it.
    MethodIndex(const JitLog& log, const std::function<Owner(const std::string& className)>& ownerOf);

    const std::vector<Entry>& entries() const { return m_entries; }
    std::vector<const Entry*> matching(const MethodFilter& filter) const;
    // Of a search's matches, the one whose name it spells most fully.
    static const Entry* bestMatch(const std::vector<const Entry*>& matches, const std::string& search);
    // For a method that has no entry.
    static bool isFoundBy(const std::string& search, const MethodName& method);
    // Where a newly opened log starts: the user's method with the most decisions, at the highest tier.
    std::optional<MethodId> firstToShow() const { return m_firstToShow; }

private:
    const JitLog& m_log;
    std::vector<Entry> m_entries;
    std::optional<MethodId> m_firstToShow;
};

} // namespace jitlens
