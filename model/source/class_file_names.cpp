#include "model/source/class_file_names.h"

#include "model/base/npos.h"
#include "model/bytecode/access_flags.h"
#include "model/bytecode/format_error.h"
#include "model/bytecode/opcodes.h"
#include "model/log/synthetic_names.h"
#include "model/source/source_map.h"

#include <fmt/core.h>

#include <set>

namespace jitlens {
namespace {

std::vector<Instruction> instructionsOrNone(const ClassFile& file, const ClassMethod& method)
try {
    return decodeInstructions(file, method);
} catch (const FormatError&) {
    return {};
}

// Code that Kotlin or Scala inlined stands on the line that calls it.
int ownLine(const ClassFile& file, int line)
{
    if (file.sourceMap.empty())
        return line;
    const auto borrowed = SourceMap(file.sourceMap).find(line);
    if (borrowed.file.empty())
        return line;
    return borrowed.callLine > 0 ? borrowed.callLine : Unknown;
}

SourcePlace placeOfBci(const ClassFile& file, const ClassMethod& method, int bci)
{
    if (method.lines.empty())
        return {};
    // Kotlin gives no line to the checks of the parameters, which come first.
    if (bci == EntryBci)
        return {file.sourceFile, ownLine(file, method.lines.front().line)};
    const auto next = std::ranges::upper_bound(method.lines, bci, {}, &LineNumber::startBci);
    return {file.sourceFile, next == method.lines.begin() ? Unknown : ownLine(file, std::prev(next)->line)};
}

// A lambda follows the one that it is written in.
std::vector<MethodName> findLambdaTargets(const ClassFile& file)
{
    std::vector<MethodName> targets;
    std::set<MethodName> seen;
    std::vector<MethodName> pending;
    const auto addLambdasOf = [&](const ClassMethod& method) {
        const auto instructions = instructionsOrNone(file, method);
        for (auto each = instructions.rbegin(); each != instructions.rend(); ++each) {
            if (each->dynamic && each->dynamic->kind == DynamicCall::Kind::Lambda)
                pending.push_back(each->dynamic->target);
        }
    };
    for (const ClassMethod& method : file.methods) {
        if (!isLambdaBody(method.name) && method.name != "$deserializeLambda$")
            addLambdasOf(method);
        while (!pending.empty()) {
            const MethodName target = std::move(pending.back());
            pending.pop_back();
            if (!seen.insert(target).second)
                continue;
            targets.push_back(target);
            const bool isOwnBody = target.holder == file.name && isLambdaBody(target.name);
            if (const ClassMethod* body = isOwnBody ? file.findMethod(target.name, target.descriptor) : nullptr)
                addLambdasOf(*body);
        }
    }
    return targets;
}

// Scala's "$anonfun$run$1$adapted" boxes for "$anonfun$run$1".
std::string bodyName(std::string name)
{
    constexpr std::string_view mark = "$adapted";
    const auto start = name.find(mark);
    return start == npos ? name : name.erase(start, mark.size());
}

bool onlyConvertsAValue(const MethodName& callee)
{
    return packageOf(callee.holder) == "java.lang" && (callee.name == "valueOf" || callee.name.ends_with("Value"));
}

bool isAdapterMethod(std::string_view name)
{
    return !name.starts_with('<') && name != "get$Lambda" && name != "writeReplace";
}

bool isLambdaSuperclass(std::string_view name)
{
    return name == "kotlin.jvm.internal.Lambda"
           || (name.starts_with("kotlin.coroutines.") && name.ends_with("SuspendLambda"));
}

} // namespace

ClassFileNames::ClassFileNames(JitLog log, std::shared_ptr<ClassSource> classes)
    : m_log(std::move(log))
    , m_classes(std::move(classes))
    , m_finder(m_log, *m_classes)
{
}

std::span<const MethodId> ClassFileNames::loggedMethodsOf(const std::string& className) const
{
    std::call_once(m_indexing, [this] {
        for (std::size_t i = 0; i < m_log.methodCount(); ++i) {
            const StringId holder = m_log.method(toId<MethodId>(i)).holder;
            m_holders.emplace(m_log.text(holder), holder);
        }
    });
    const auto holder = m_holders.find(className);
    return holder == m_holders.end() ? std::span<const MethodId>() : m_log.methodsOfClass(holder->second);
}

const ClassFile* ClassFileNames::classFileOf(const std::string& className) const
{
    const auto& candidates = m_classes->find(className);
    return candidates.empty() || candidates.front().isOneOfSeveral ? nullptr : candidates.front().file.get();
}

ClassFileNames::Code ClassFileNames::codeOf(const MethodName& method) const
{
    // Frames in machine code, and those of some profiles, have no descriptor.
    const auto isIt = [&](std::string_view name, std::string_view descriptor) {
        return name == method.name && (method.descriptor.empty() || descriptor == method.descriptor);
    };
    const ClassFile* file = classFileOf(method.holder);
    const auto matches = [&](const ClassMethod& each) { return isIt(each.name, each.descriptor); };
    if (method.descriptor.empty() && (!file || std::ranges::count_if(file->methods, matches) != 1))
        return {};
    for (const MethodId id : loggedMethodsOf(method.holder)) {
        const Method& logged = m_log.method(id);
        if (!isIt(m_log.text(logged.name), m_log.text(logged.descriptor)))
            continue;
        const FoundCode& code = m_finder.find(id, logged.bytes);
        return code.method ? Code{code.candidate->file.get(), code.method} : Code();
    }
    if (!file)
        return {};
    const auto found = std::ranges::find_if(file->methods, matches);
    return found == file->methods.end() ? Code() : Code{file, &*found};
}

const std::vector<MethodName>& ClassFileNames::lambdaTargetsIn(const ClassFile& file) const
{
    const std::lock_guard lock(m_mutex);
    const auto [targets, isNew] = m_lambdaTargets.try_emplace(&file);
    if (isNew)
        targets->second = findLambdaTargets(file);
    return targets->second;
}

SourcePlace ClassFileNames::placeOf(const MethodName& method, int bci) const
{
    const Code code = isGeneratedClass(method.holder) ? Code() : codeOf(method);
    return code.method ? placeOfBci(*code.file, *code.method, bci) : SourcePlace();
}

bool ClassFileNames::hasCodeAt(const MethodName& method, const SourcePlace& place) const
{
    const Code code = isGeneratedClass(method.holder) ? Code() : codeOf(method);
    return code.method && code.file->sourceFile == place.file
           && std::ranges::count(code.method->lines, place.line, &LineNumber::line) > 0;
}

std::string ClassFileNames::ofLambdaBody(const MethodName& method) const
{
    if (!isLambdaBody(method.name))
        return ofPartOfCompiledLambda(method);
    const Code code = codeOf(method);
    const SourcePlace place = code.method ? placeOfBci(*code.file, *code.method, EntryBci) : SourcePlace();
    if (!place.isKnown())
        return {};
    int onItsLine = 0;
    int position = 0;
    for (const MethodName& target : lambdaTargetsIn(*code.file)) {
        const ClassMethod* body =
            isLambdaBody(target.name) ? code.file->findMethod(target.name, target.descriptor) : nullptr;
        if (!body || placeOfBci(*code.file, *body, EntryBci).line != place.line)
            continue;
        ++onItsLine;
        if (bodyName(target.name) == bodyName(method.name))
            position = onItsLine;
    }
    return onItsLine > 1 && position > 0 ? fmt::format("lambda {} at {}", position, place.text())
                                         : "lambda at " + place.text();
}

// A holder is empty where it is not certain.
std::vector<MethodName> ClassFileNames::callsOfAdapter(const std::string& lambdaClass) const
{
    std::set<MethodName> calls;
    // The log is first: a class file of this name may be that of another run.
    for (const MethodId method : loggedMethodsOf(lambdaClass)) {
        if (!isAdapterMethod(m_log.text(m_log.method(method).name)))
            continue;
        if (const Code code = codeOf(m_log.name(method)); code.method) {
            for (const Instruction& each : instructionsOrNone(*code.file, *code.method)) {
                if (each.callee)
                    calls.insert(*each.callee);
            }
        }
        for (const FrameRef copy : m_log.framesOf(method)) {
            if (!calls.empty())
                break;
            for (const LoggedInstruction& each : m_log.compilation(copy.compilation).decisions.instructions) {
                if (each.frame != copy.frame || each.callee == MethodId::None)
                    continue;
                MethodName callee = m_log.name(each.callee);
                // At a virtual call the log can name an override.
                const bool isBound = each.opcode == Opcode::InvokeStatic || each.opcode == Opcode::InvokeSpecial;
                if (!isBound && !isLambdaBody(callee.name) && !onlyConvertsAValue(callee))
                    callee.holder.clear();
                calls.insert(std::move(callee));
            }
        }
    }
    // An address is in the name only if the agent has kept the class, as it ran.
    const bool isKept = calls.empty() && lambdaClass.find('/') != npos;
    if (const ClassFile* file = isKept ? classFileOf(lambdaClass) : nullptr; file && file->name == lambdaClass) {
        for (const ClassMethod& method : file->methods) {
            for (const Instruction& each : instructionsOrNone(*file, method)) {
                if (each.callee && isAdapterMethod(method.name))
                    calls.insert(*each.callee);
            }
        }
    }
    return {calls.begin(), calls.end()};
}

std::string ClassFileNames::ofGeneratedLambda(const std::string& className) const
{
    auto calls = callsOfAdapter(className);
    if (!std::ranges::all_of(calls, onlyConvertsAValue))
        std::erase_if(calls, onlyConvertsAValue);
    if (calls.size() != 1)
        return {};
    MethodName target = calls.front();
    if (isLambdaBody(target.name)) {
        const auto body = ofLambdaBody(target);
        return body.empty() ? MethodName{target.holder, bodyName(target.name)}.brief() : body;
    }
    const std::string host(hostClassOf(className));
    if (const ClassFile* file = target.holder.empty() ? classFileOf(host) : nullptr) {
        std::set<std::string> holders;
        for (const MethodName& each : lambdaTargetsIn(*file)) {
            if (each.name == target.name && each.descriptor == target.descriptor)
                holders.insert(each.holder);
        }
        if (holders.size() == 1)
            target.holder = *holders.begin();
    }
    if (target.holder.empty())
        return fmt::format("::{} in {}", target.name, javaClassName(host));
    return javaClassName(target.holder) + "::" + (target.name == "<init>" ? "new" : target.name);
}

std::string ClassFileNames::ofCompiledLambda(const std::string& className) const
{
    const ClassFile* file = classFileOf(className);
    const bool isReference = file && file->superName == "kotlin.jvm.internal.FunctionReferenceImpl";
    if (!file || (!isReference && !isLambdaSuperclass(file->superName) && className.find("$$anonfun$") == npos))
        return {};
    // Its other methods only pass their arguments on.
    const auto body = std::ranges::max_element(file->methods, {}, [](const ClassMethod& each) {
        return each.name.starts_with('<') || each.lines.empty() || (each.accessFlags & AccBridge) ? 0 : each.code.size();
    });
    const SourcePlace place = body == file->methods.end() ? SourcePlace() : placeOfBci(*file, *body, EntryBci);
    return place.isKnown() ? (isReference ? "function reference at " : "lambda at ") + place.text() : "";
}

std::string ClassFileNames::ofPartOfCompiledLambda(const MethodName& method) const
{
    auto lambda = ofLambdaClass(method.holder);
    if (lambda.empty())
        return {};
    if (method.name == "<init>")
        return "constructor of " + lambda;
    const Code code = codeOf(method);
    return code.method && (code.method->accessFlags & AccBridge) ? "adapter of " + lambda : lambda;
}

std::string ClassFileNames::ofLambdaClass(const std::string& className) const
{
    std::unique_lock lock(m_mutex);
    if (const auto known = m_lambdaClasses.find(className); known != m_lambdaClasses.end())
        return known->second;
    lock.unlock();
    auto name = isLambdaClass(className) ? ofGeneratedLambda(className) : ofCompiledLambda(className);
    lock.lock();
    return m_lambdaClasses.try_emplace(className, std::move(name)).first->second;
}

} // namespace jitlens
