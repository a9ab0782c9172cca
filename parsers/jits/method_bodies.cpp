#include "parsers/jits/method_bodies.h"

#include "model/bytecode/access_flags.h"
#include "model/bytecode/format_error.h"
#include "model/bytecode/opcodes.h"

namespace jitlens {
namespace {

std::unique_ptr<MethodBody> bodyIn(const ClassFile& file, const ClassMethod& method)
try {
    auto body = std::make_unique<MethodBody>(MethodBody{{file.name, method.name, method.descriptor},
                                                        static_cast<int>(method.code.size()),
                                                        decodeInstructions(file, method)});
    std::erase_if(body->instructions, [](const Instruction& each) { return !each.callee && !each.allocates(); });
    body->instructions.shrink_to_fit();
    return body;
} catch (const FormatError&) {
    return nullptr; // Its listing says so.
}

} // namespace

Fit fitOfCall(const MethodBody& body, int bci, std::string_view holder, std::string_view name)
{
    const Instruction* invoke = body.at(bci);
    if (!invoke || !invoke->callee)
        return Fit::No;
    const MethodName& named = *invoke->callee;
    if (invoke->opcode == Opcode::InvokeDynamic || named.holder == "java.lang.invoke.MethodHandle"
        || named.holder == "java.lang.invoke.VarHandle")
        return Fit::Linked;
    const bool isOtherConstructor = name == "<init>" && named.holder != holder && !isGeneratedClass(holder);
    return named.name == name && !isOtherConstructor ? Fit::Named : Fit::No;
}

void noteInstruction(InlineTree& tree, const Event& verdict)
{
    constexpr std::uint8_t noOpcode = 0xff;
    tree.decisions().instructions.push_back(
        {verdict.frame, static_cast<std::uint16_t>(verdict.bci), noOpcode, verdict.call()->callee});
}

MethodBodies::MethodBodies(ClassSource& classes)
    : m_classes(classes)
{
}

const Bodies& MethodBodies::overloads(const std::string& holder, const std::string& name)
{
    const auto [entry, isNew] = m_overloads.try_emplace({holder, name});
    if (!isNew)
        return entry->second;
    std::set<std::pair<std::string_view, std::size_t>> known;
    for (const ClassCandidate& candidate : m_classes.find(holder)) {
        for (std::size_t i = 0; candidate.file && i < candidate.file->methods.size(); ++i) {
            const ClassMethod& method = candidate.file->methods[i];
            if (method.name != name || !known.emplace(method.descriptor, method.code.size()).second)
                continue;
            if (auto body = bodyIn(*candidate.file, method)) {
                // A hidden class runs under another name than its file has.
                body->method.holder = holder;
                entry->second.push_back(m_bodies.emplace_back(std::move(body)).get());
            }
        }
    }
    return entry->second;
}

Bodies MethodBodies::matching(const MethodName& method, int bytes)
{
    Bodies found = overloads(method.holder, method.name);
    std::erase_if(found, [&](const MethodBody* body) {
        return (bytes != 0 && body->bytes != bytes)
               || (!method.descriptor.ends_with(')') && body->method.descriptor != method.descriptor);
    });
    return found;
}

bool MethodBodies::mayExtend(const std::string& className, const std::string& ancestor)
{
    // Class files of several versions can make a cycle.
    constexpr int deepest = 100;
    const std::string* name = &className;
    for (int depth = 0; depth < deepest && !name->empty(); ++depth) {
        const ClassFile* file = *name == ancestor ? nullptr : m_classes.likeliestFile(*name);
        if (!file || (file->accessFlags & AccInterface))
            return true;
        name = &file->superName;
    }
    return false;
}

bool MethodBodies::mayBeTarget(const std::string& holder, const MethodName& called)
{
    const Bodies& known = overloads(holder, called.name);
    const auto hasDescriptor = [&](const MethodBody* each) { return each->method.descriptor == called.descriptor; };
    if (!known.empty() && std::ranges::none_of(known, hasDescriptor))
        return false;
    return mayExtend(holder, called.holder) || mayExtend(called.holder, holder);
}

bool MethodBodies::isFinal(const MethodName& method)
{
    const ClassFile* file = m_classes.likeliestFile(method.holder);
    const ClassMethod* found = file ? file->findMethod(method.name, method.descriptor) : nullptr;
    return found && ((file->accessFlags & AccFinal) || (found->accessFlags & (AccFinal | AccPrivate | AccStatic)));
}

const MethodBody* MethodBodies::onlyCallerOf(const MethodName& callee, int bci)
{
    if (isJdkClass(callee.holder) || isGeneratedClass(callee.holder))
        return nullptr;
    const bool isNewPackage = m_searchedPackages.emplace(packageOf(callee.holder)).second;
    for (const auto& className : isNewPackage ? m_classes.classesNear(callee.holder) : std::vector<std::string>()) {
        const ClassFile* file =
            m_searchedClasses.insert(className).second ? m_classes.likeliestFile(className) : nullptr;
        for (std::size_t i = 0; file && i < file->methods.size(); ++i) {
            const ClassMethod& method = file->methods[i];
            for (const MethodBody* body :
                 matching({className, method.name, method.descriptor}, static_cast<int>(method.code.size()))) {
                for (const Instruction& each : body->instructions) {
                    if (each.callee)
                        m_callers[{each.callee->name, each.bci}].push_back(body);
                }
            }
        }
    }
    const Bodies& callers = m_callers[{callee.name, bci}];
    // Through one of the JDK's types, the JDK's own code could have made the call.
    const bool isCertain = callers.size() == 1 && !isJdkClass(callers.front()->at(bci)->callee->holder)
                           && fitOfCall(*callers.front(), bci, callee.holder, callee.name) == Fit::Named;
    return isCertain ? callers.front() : nullptr;
}

} // namespace jitlens
