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
    SourcePlace placeOf(const MethodName& method, int bci) const override;
    bool hasCodeAt(const MethodName& method, const SourcePlace& place) const override;

private:
    struct Code
    {
        const ClassFile* file = nullptr;
        const ClassMethod* method = nullptr;
    };

    Code codeOf(const MethodName& method) const;
    const ClassFile* classFileOf(const std::string& className) const;
    std::span<const MethodId> loggedMethodsOf(const std::string& className) const;
    // Those that the class creates, in the order of its source.
    const std::vector<MethodName>& lambdaTargetsIn(const ClassFile& file) const;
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
    mutable std::map<const ClassFile*, std::vector<MethodName>> m_lambdaTargets;
    mutable std::unordered_map<std::string, std::string> m_lambdaClasses;
};

} // namespace jitlens
