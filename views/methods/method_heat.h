#pragma once

#include "model/run/run.h"
#include "views/common/node_model.h"

#include <unordered_map>

namespace jitlens {

// The samples of the methods that the tree lists, and their sums by class and package.
class MethodHeat
{
public:
    using Entries = std::vector<const MethodIndex::Entry*>;

    // Without samples. It then changes nothing.
    MethodHeat() = default;
    MethodHeat(const SharedRun& run, const Entries& entries, const std::vector<MethodName>& uncompiled);

    // Packages, their classes and their methods each stay together, and the application's come first.
    Entries hottestFirst(Entries entries) const;
    std::vector<MethodName> hottestFirst(std::vector<MethodName> methods) const;
    std::int64_t ofPackage(std::string_view package) const { return m_run ? m_byPackage.at(package) : 0; }
    std::int64_t ofClass(std::string_view className) const { return m_run ? m_byClass.at(className) : 0; }
    std::int64_t ofUncompiled() const { return m_uncompiled; }

    void addSum(Cell& cell, std::int64_t samples) const;
    void addMethod(Cell& cell, const MethodName& method) const;

private:
    using Sums = std::unordered_map<std::string_view, std::int64_t>; // by the log's own texts

    SharedRun m_run;                     // null without samples
    std::vector<SampleCount> m_byMethod; // by the log's id
    Sums m_byClass;
    Sums m_byPackage;
    std::int64_t m_uncompiled = 0;
};

} // namespace jitlens
