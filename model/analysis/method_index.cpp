#include "model/analysis/method_index.h"

#include "model/log/method_pattern.h"
#include "model/log/synthetic_names.h"
#include "model/text/wording.h"

#include <algorithm>

namespace jitlens {
namespace {

// People write a.B$C::m, a/B$C.m and a.B.C#m for one method.
std::string searchForm(std::string text)
{
    for (auto colons = text.find("::"); colons != std::string::npos; colons = text.find("::", colons))
        text.replace(colons, 2, ".");
    std::ranges::replace_if(text, [](char c) { return c == '/' || c == '$' || c == '#'; }, '.');
    std::ranges::replace(text, '*', ' ');
    return lowerCase(std::move(text));
}

std::vector<std::string> searchWords(std::string search)
{
    // A pasted descriptor would not be found among Java's parameter names.
    if (const auto open = search.rfind('('); open != std::string::npos && isMethodDescriptor(search.substr(open)))
        search = search.substr(0, open + 1) + javaParameters(search.substr(open)) + ')';
    return wordsOf(searchForm(search));
}

bool isNameOfPlumbing(const std::string& search)
{
    const auto text = lowerCase(search);
    return std::ranges::any_of(std::array{"$$", "0x", "lambdaform", "$holder", "$adapted", "lang.invoke", "linkto"},
                               [&](const char* part) { return text.find(part) != std::string::npos; });
}

} // namespace

MethodIndex::MethodIndex(const JitLog& log, const std::function<Owner(const std::string& className)>& ownerOf)
    : m_log(log)
{
    for (std::size_t i = 0; i < log.methodCount(); ++i) {
        const auto id = toId<MethodId>(i);
        if (const auto history = historyOf(log, id); history.isListed()) {
            const auto name = log.name(id);
            const auto holder = log.text(log.method(id).holder);
            const auto className = isLambdaForm(holder, name.name) ? holder : hostClassOf(holder);
            const Owner owner = ownerOf(std::string(className));
            // To name a lambda takes its class file, and the JDK and the libraries have thousands.
            const bool isMine = owner == Owner::App;
            const bool isPlumbing = (!isMine && isLambdaAdapter(holder, name.name)) || isPlumbingOnly(name);
            const auto sourceWords = isMine && !isPlumbing ? name.inSourceWords() : "";
            const auto searchKey = searchForm(name.holder + '.' + name.javaMember() + ' ' + sourceWords);
            m_entries.push_back({id, history, owner, searchKey, className, isPlumbing});
        }
    }
    const auto order = [&](const Entry& entry) {
        const Method& method = log.method(entry.method);
        return std::tuple(entry.owner, packageOf(entry.className), entry.className, log.text(method.holder),
                          log.text(method.name), log.text(method.descriptor));
    };
    std::ranges::sort(m_entries, [&](const Entry& left, const Entry& right) { return order(left) < order(right); });

    const auto interest = [&](const Entry& entry) {
        const Compilation none;
        const Compilation& best = entry.history.best ? log.compilation(*entry.history.best) : none;
        const auto& events = best.decisions.events;
        return std::tuple(!entry.isPlumbing, entry.owner == Owner::App, entry.owner == Owner::Library, best.tier,
                          best.kind == CompileKind::Normal, std::ranges::count_if(events, [](const Event& event) {
                              return event.frame == FrameId::Root && event.kind != EventKind::Trap && event.isFinal();
                          }));
    };
    decltype(interest({})) highest;
    for (const Entry& entry : m_entries) {
        if (const auto candidate = interest(entry); !m_firstToShow || candidate > highest) {
            highest = candidate;
            m_firstToShow = entry.method;
        }
    }
}

std::vector<const MethodIndex::Entry*> MethodIndex::matching(const MethodFilter& filter) const
{
    const auto words = searchWords(filter.search);
    const MethodPattern place(filter.search);
    const bool asksForPlumbing = isNameOfPlumbing(filter.search);
    std::vector<const Entry*> matches;
    for (const Entry& entry : m_entries) {
        if (entry.isPlumbing && !asksForPlumbing)
            continue;
        if ((filter.myCodeOnly && entry.owner != Owner::App) || (filter.topTierOnly && !entry.history.reachedTopTier)
            || (filter.deoptimisedOnly && entry.history.deoptimisations == 0))
            continue;
        if (containsAll(entry.searchKey, words) || (place.namesPlace() && place.matches(m_log.name(entry.method))))
            matches.push_back(&entry);
    }
    return matches;
}

bool MethodIndex::isFoundBy(const std::string& search, const MethodName& method)
{
    return search.empty() || containsAll(searchForm(method.holder + '.' + method.javaMember()), searchWords(search));
}

const MethodIndex::Entry* MethodIndex::bestMatch(const std::vector<const Entry*>& matches, const std::string& search)
{
    const auto words = searchWords(search);
    const auto last = words.empty() ? "" : words.back();
    for (const auto& spelling : {'.' + last + '(', last + '('}) {
        for (const Entry* entry : matches) {
            if (('.' + entry->searchKey).find(spelling) != std::string::npos)
                return entry;
        }
    }
    // A lambda has its place in its name, unlike the method around it.
    for (const Entry* entry : matches) {
        if (containsAll(entry->searchKey, words))
            return entry;
    }
    return matches.empty() ? nullptr : matches.front();
}

} // namespace jitlens
