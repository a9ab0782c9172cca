#pragma once

#include "model/bytecode/constant_pool.h"
#include "model/log/owner.h"

#include <algorithm>
#include <memory>

namespace jitlens {

struct LineNumber
{
    int startBci = 0;
    int line = 0;
};

struct LocalVariable
{
    int startBci = 0;
    int endBci = 0; // exclusive
    int slot = 0;
    std::string name;
};

struct ExceptionHandler
{
    int startBci = 0;
    int endBci = 0; // exclusive
    int handlerBci = 0;
    std::string className; // empty: any exception, as for finally
};

struct ClassMethod
{
    std::string name;
    std::string descriptor;
    std::uint16_t accessFlags = 0;
    std::string code;
    std::vector<LineNumber> lines; // by bci
    std::vector<LocalVariable> locals;
    std::vector<ExceptionHandler> handlers;
};

struct ClassFile
{
    std::string name;
    std::uint16_t accessFlags = 0;
    std::string superName;
    std::vector<std::string> interfaces;
    std::string sourceFile;
    std::string sourceMap; // the SourceDebugExtension
    ConstantPool pool;
    std::vector<ClassMethod> methods;
    // It has only the methods that were compiled or inlined, and no exception handlers.
    bool isPartial = false;

    const ClassMethod* findMethod(std::string_view methodName, std::string_view descriptor) const
    {
        const bool isBySize = isSizeAsDescriptor(descriptor);
        const auto matches = [&](const ClassMethod& method) {
            return method.name == methodName
                   && (isBySize ? sizeAsDescriptor(static_cast<int>(method.code.size())) : method.descriptor)
                          == descriptor;
        };
        const auto found = std::ranges::find_if(methods, matches);
        // Two overloads can have the same size.
        return found == methods.end() || (isBySize && std::any_of(found + 1, methods.end(), matches)) ? nullptr
                                                                                                      : &*found;
    }
};

// One file that claims to be a class.
struct ClassCandidate
{
    std::string origin;
    std::shared_ptr<const ClassFile> file; // null if it cannot be read
    std::string problem;                   // why not
    std::string caveat;                    // a reason for doubt, such as coming from another JDK build
    bool isOneOfSeveral = false;           // the agent saw other classes or versions of this name
};

// That of a run can be used from any thread.
class ClassSource
{
public:
    virtual ~ClassSource() = default;
    // Opens its places now, and not when the first class is asked for.
    virtual void open() {}
    // The most likely first. The result lives as long as the source.
    virtual const std::vector<ClassCandidate>& find(const std::string& className) = 0;
    // Null if there is no candidate, or the first cannot be read.
    const ClassFile* likeliestFile(const std::string& className)
    {
        const auto& candidates = find(className);
        return candidates.empty() ? nullptr : candidates.front().file.get();
    }
    // Those in its folder. The first call also gives all that the user has added, but for a JDK's.
    virtual std::vector<std::string> classesNear(const std::string& /*className*/) { return {}; }
    // For a class without candidates: the cause and the cure.
    virtual std::string whyMissing(const std::string& className) = 0;
    // A guess from where the class came from, unless the user has said.
    virtual Owner ownerOf(const std::string& className) { return isJdkClass(className) ? Owner::Jdk : Owner::App; }
    // Of places that cannot be read. There are none before they are opened.
    virtual std::vector<std::string> warnings() const { return {}; }
};

} // namespace jitlens
