#pragma once

#include "model/log/jit_log.h"

#include <map>

namespace jitlens {

// Names that a method keeps from run to run. A generated class loses its number and address, and a lambda's class is
// known by the method that it calls.
class MethodKeys
{
public:
    explicit MethodKeys(const JitLog& log);

    const std::string& of(MethodId method) const { return m_keys[toIndex(method)]; }
    // False for lambda forms, proxies and the like, of which many share a key.
    bool isTelling(MethodId method) const { return find(of(method)) == method; }
    std::optional<MethodId> find(const std::string& key) const;

    std::vector<MethodId> withAnyParameters(const std::string& key) const;

private:
    std::vector<std::string> m_keys;
    std::map<std::string, MethodId> m_methods;
};

// javac numbers a class's lambda bodies, so a new one renames the others.
std::string withoutLambdaNumber(std::string_view text);

// What stays of a key when the method, or a lambda's body, gets other parameters.
std::string withoutParameters(std::string_view key);

} // namespace jitlens
