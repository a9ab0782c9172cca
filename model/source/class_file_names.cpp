#include "model/source/class_file_names.h"

#include "model/base/npos.h"
#include "model/bytecode/access_flags.h"
#include "model/bytecode/opcodes.h"
#include "model/bytecode/verification.h"
#include "model/log/synthetic_names.h"
#include "model/source/source_map.h"

#include <fmt/format.h>

#include <ranges>
#include <set>

namespace jitlens {
namespace {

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

struct LambdaCreation
{
    MethodName target;
    int bci = 0;
};

// Of every method, in the order of its code.
using LambdaCreations = std::map<const ClassMethod*, std::vector<LambdaCreation>>;

LambdaCreations findLambdaCreations(const ClassFile& file)
{
    LambdaCreations creations;
    for (const ClassMethod& method : file.methods) {
        auto& inMethod = creations[&method];
        if (method.name == "$deserializeLambda$")
            continue;
        for (const Instruction& each : instructionsOrNone(file, method)) {
            if (each.dynamic && each.dynamic->kind == DynamicCall::Kind::Lambda)
                inMethod.push_back({each.dynamic->target, each.bci});
        }
    }
    return creations;
}

// A lambda follows the one that it is written in.
std::vector<MethodName> findLambdaTargets(const ClassFile& file, const LambdaCreations& creations)
{
    std::vector<MethodName> targets;
    std::set<MethodName> seen;
    std::vector<MethodName> pending;
    const auto addLambdasOf = [&](const ClassMethod& method) {
        for (const LambdaCreation& each : creations.at(&method) | std::views::reverse)
            pending.push_back(each.target);
    };
    for (const ClassMethod& method : file.methods) {
        if (!isLambdaBody(method.name))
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

std::string referenceText(const MethodName& target)
{
    return javaClassName(target.holder) + "::" + (target.name == "<init>" ? "new" : target.name);
}

std::multimap<std::string, ReferenceSite> findReferences(const ClassFile& file, const LambdaCreations& creations)
{
    std::multimap<std::string, ReferenceSite> references;
    for (const auto& [method, inMethod] : creations) {
        for (const auto& [target, bci] : inMethod) {
            if (!isLambdaBody(target.name))
                references.emplace(referenceText(target),
                                   ReferenceSite{{file.name, method->name, method->descriptor}, bci});
        }
    }
    return references;
}

// Scala's "$anonfun$run$1$adapted" boxes for "$anonfun$run$1".
std::string bodyName(std::string name)
{
    constexpr std::string_view mark = "$adapted";
    const auto start = name.find(mark);
    return start == npos ? name : name.erase(start, mark.size());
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

// Verifying each method would take as long as its class has methods, so the largest stands for all.
const ClassFile* ClassFileNames::verifiedFileOf(const std::string& className) const
{
    const auto& candidates = m_classes->find(className);
    if (candidates.empty() || std::ranges::any_of(candidates, &ClassCandidate::isOneOfSeveral))
        return nullptr;
    const auto logged = loggedMethodsOf(className);
    const auto largest = std::ranges::max_element(
        logged, {}, [&](MethodId each) { return std::pair(!m_log.framesOf(each).empty(), m_log.method(each).bytes); });
    if (largest == logged.end() || m_log.method(*largest).bytes == 0)
        return candidates.front().file.get();
    const FoundCode& code = m_finder.find(*largest, m_log.method(*largest).bytes);
    const bool agrees = code.method && !m_log.hasNamesakes(m_log.method(*largest).holder)
                        && !changedSibling(m_log, *largest, *code.candidate->file);
    return agrees ? code.candidate->file.get() : nullptr;
}

const ClassMethod* ClassFileNames::KnownClass::find(const MethodName& method) const
{
    const auto [first, last] = methods.equal_range(method.name);
    // Frames in machine code, and those of some profiles, have no descriptor.
    if (method.descriptor.empty())
        return std::distance(first, last) == 1 ? first->second : nullptr;
    const auto found =
        std::find_if(first, last, [&](const auto& each) { return each.second->descriptor == method.descriptor; });
    return found == last ? nullptr : found->second;
}

const ClassFileNames::KnownClass& ClassFileNames::classNamed(const std::string& className) const
{
    std::unique_lock lock(m_mutex);
    if (const auto known = m_known.find(className); known != m_known.end())
        return known->second;
    lock.unlock();
    KnownClass known{verifiedFileOf(className)};
    if (known.file) {
        for (const ClassMethod& method : known.file->methods)
            known.methods.emplace(method.name, &method);
        const LambdaCreations creations = findLambdaCreations(*known.file);
        known.lambdaTargets = findLambdaTargets(*known.file, creations);
        known.references = findReferences(*known.file, creations);
    }
    std::map<int, std::vector<std::string>> bodiesByLine;
    for (const MethodName& target : known.lambdaTargets) {
        if (const ClassMethod* body = isLambdaBody(target.name) ? known.find(target) : nullptr)
            bodiesByLine[placeOfBci(*known.file, *body, EntryBci).line].push_back(bodyName(target.name));
    }
    for (const auto& [line, bodies] : bodiesByLine) {
        for (int i = 0; bodies.size() > 1 && i < std::ssize(bodies); ++i)
            known.positionsOnLine[bodies[i]] = i + 1;
    }
    lock.lock();
    return m_known.try_emplace(className, std::move(known)).first->second;
}

std::optional<ReferenceSite> ClassFileNames::referenceSiteOf(const std::string& className) const
{
    if (!isLambdaClass(className))
        return std::nullopt;
    const auto& references = classNamed(std::string(hostClassOf(className))).references;
    const auto [first, last] = references.equal_range(ofLambdaClass(className));
    return std::distance(first, last) == 1 ? std::optional(first->second) : std::nullopt;
}

SourcePlace ClassFileNames::placeOf(const MethodName& method, int bci) const
{
    if (const auto reference = referenceSiteOf(method.holder))
        return placeOf(reference->method, reference->bci);
    if (isGeneratedClass(method.holder))
        return {};
    const KnownClass& known = classNamed(method.holder);
    const ClassMethod* code = known.find(method);
    return code ? placeOfBci(*known.file, *code, bci) : SourcePlace();
}

bool ClassFileNames::hasCodeAt(const MethodName& method, const SourcePlace& place) const
{
    if (isGeneratedClass(method.holder))
        return false;
    const KnownClass& known = classNamed(method.holder);
    const ClassMethod* code = known.find(method);
    return code && known.file->sourceFile == place.file
           && std::ranges::count(code->lines, place.line, &LineNumber::line) > 0;
}

std::string ClassFileNames::ofLambdaBody(const MethodName& method) const
{
    if (!isLambdaBody(method.name))
        return ofPartOfCompiledLambda(method);
    const SourcePlace place = placeOf(method, EntryBci);
    if (!place.isKnown())
        return {};
    const auto& positions = classNamed(method.holder).positionsOnLine;
    const auto position = positions.find(bodyName(method.name));
    return position == positions.end() ? "lambda at " + place.text()
                                       : fmt::format("lambda {} at {}", position->second, place.text());
}

// A holder is empty where it is not certain.
std::vector<MethodName> ClassFileNames::callsOfAdapter(const std::string& lambdaClass) const
{
    std::set<MethodName> calls;
    // The log is first: a class file of this name may be that of another run.
    for (const MethodId method : loggedMethodsOf(lambdaClass)) {
        if (!isAdapterMethod(m_log.text(m_log.method(method).name)))
            continue;
        const KnownClass& known = classNamed(lambdaClass);
        if (const ClassMethod* code = known.find(m_log.name(method))) {
            for (const Instruction& each : instructionsOrNone(*known.file, *code)) {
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
                if (!isBound && !isLambdaBody(callee.name) && !boxesOrUnboxesOnly(callee))
                    callee.holder.clear();
                calls.insert(std::move(callee));
            }
        }
    }
    // An address is in the name only if the agent has kept the class, as it ran.
    const bool isKept = calls.empty() && lambdaClass.find('/') != npos;
    if (const ClassFile* file = isKept ? classNamed(lambdaClass).file : nullptr; file && file->name == lambdaClass) {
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
    if (!std::ranges::all_of(calls, boxesOrUnboxesOnly))
        std::erase_if(calls, boxesOrUnboxesOnly);
    if (calls.size() != 1)
        return {};
    MethodName target = calls.front();
    if (isLambdaBody(target.name)) {
        const auto body = ofLambdaBody(target);
        return body.empty() ? MethodName{target.holder, bodyName(target.name)}.brief() : body;
    }
    const std::string host(hostClassOf(className));
    if (target.holder.empty()) {
        std::set<std::string> holders;
        for (const MethodName& each : classNamed(host).lambdaTargets) {
            if (each.name == target.name && each.descriptor == target.descriptor)
                holders.insert(each.holder);
        }
        if (holders.size() == 1)
            target.holder = *holders.begin();
    }
    if (target.holder.empty())
        return fmt::format("::{} in {}", target.name, javaClassName(host));
    return referenceText(target);
}

std::string ClassFileNames::ofCompiledLambda(const std::string& className) const
{
    const ClassFile* file = classNamed(className).file;
    const bool isReference = file && file->superName == "kotlin.jvm.internal.FunctionReferenceImpl";
    if (!file || (!isReference && !isLambdaSuperclass(file->superName) && className.find("$$anonfun$") == npos))
        return {};
    // Its other methods only pass their arguments on.
    const auto body = std::ranges::max_element(file->methods, {}, [](const ClassMethod& each) {
        return each.name.starts_with('<') || each.lines.empty() || (each.accessFlags & AccBridge) ? 0
                                                                                                  : each.code.size();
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
    const ClassMethod* code = classNamed(method.holder).find(method);
    return code && (code->accessFlags & AccBridge) ? AdapterPrefix + lambda : lambda;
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
