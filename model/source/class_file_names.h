#pragma once

#include "model/bytecode/code_finder.h"
#include "model/log/source_names.h"

#include <unordered_map>

namespace jitlens {

// Reads lambdas' names and instructions' lines from the class files that agree with a log.
class ClassFileNames : public SourceNames
{
public:
    // The log must know no source itself.
    ClassFileNames(JitLog log, std::shared_ptr<ClassSource> classes);

    std::string ofLambdaBody(const MethodName& method) const override;
    std::string ofLambdaClass(const std::string& className) const override;
    std::optional<ReferenceSite> referenceSiteOf(const std::string& className) const override;
    SourcePlace placeOf(const MethodName& method, int bci) const override;
    bool hasCodeAt(const MethodName& method, const SourcePlace& place) const override;

private:
    // What a class file that agrees with the log tells. It is empty without one.
    struct KnownClass
    {
        const ClassFile* file = nullptr;
        std::multimap<std::string_view, const ClassMethod*> methods; // by name
        // Those of the lambdas that it creates, in the order of its source.
        std::vector<MethodName> lambdaTargets;
        // By their spelling, such as "Long::sum".
        std::multimap<std::string, ReferenceSite> references;
        // From 1, for the bodies that share their line with another.
        std::map<std::string, int> positionsOnLine;

        // The descriptor can be empty, if the name is that of one method.
        const ClassMethod* find(const MethodName& method) const;
    };

    const KnownClass& classNamed(const std::string& className) const;
    const ClassFile* verifiedFileOf(const std::string& className) const;
    std::span<const MethodId> loggedMethodsOf(const std::string& className) const;
    std::vector<MethodName> callsOfAdapter(const std::string& lambdaClass) const;
    std::string ofGeneratedLambda(const std::string& className) const;
    std::string ofCompiledLambda(const std::string& className) const;
    std::string ofPartOfCompiledLambda(const MethodName& method) const;

    JitLog m_log;
    std::shared_ptr<ClassSource> m_classes;
    CodeFinder m_finder;
    mutable std::once_flag m_indexing;
    mutable std::unordered_map<std::string_view, StringId> m_holders;
    mutable std::mutex m_mutex;
    mutable std::unordered_map<std::string, KnownClass> m_known;
    mutable std::unordered_map<std::string, std::string> m_lambdaClasses;
};

} // namespace jitlens
