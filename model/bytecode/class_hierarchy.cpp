#include "model/bytecode/class_hierarchy.h"

#include "model/bytecode/access_flags.h"

#include <set>

namespace jitlens {
namespace {

bool mayExtend(ClassSource& classes, const std::string& className, const std::string& ancestor)
{
    std::set<std::string> seen{"", "java.lang.Object"};
    for (std::vector pending{className}; !pending.empty();) {
        const auto name = pending.back();
        pending.pop_back();
        if (name == ancestor)
            return true;
        if (!seen.insert(name).second)
            continue;
        const ClassFile* file = classes.likeliestFile(name);
        if (!file)
            return true;
        pending.push_back(file->superName);
        pending.insert(pending.end(), file->interfaces.begin(), file->interfaces.end());
    }
    return false;
}

} // namespace

std::optional<std::string> declaringClass(ClassSource& classes, const MethodName& invoked)
{
    std::set<std::string> seen; // Corrupt files can extend each other.
    for (const ClassFile* file = classes.likeliestFile(invoked.holder); file && seen.insert(file->name).second;
         file = classes.likeliestFile(file->superName)) {
        if (file->findMethod(invoked.name, invoked.descriptor))
            return file->name;
        if (file->isPartial)
            break;
    }
    return std::nullopt;
}

std::optional<std::string> selectingClass(ClassSource& classes, const MethodName& invoked)
{
    if (auto declaring = declaringClass(classes, invoked))
        return declaring;
    std::optional<std::string> selected;
    std::set<std::string> seen{""};
    for (std::vector pending{invoked.holder}; !pending.empty();) {
        const auto name = pending.back();
        pending.pop_back();
        if (!seen.insert(name).second)
            continue;
        const ClassFile* file = classes.likeliestFile(name);
        if (!file)
            return std::nullopt;
        const ClassMethod* method = file->findMethod(invoked.name, invoked.descriptor);
        if (method && !method->code.empty() && (!selected || mayExtend(classes, name, *selected)))
            selected = name;
        pending.push_back(file->superName);
        pending.insert(pending.end(), file->interfaces.begin(), file->interfaces.end());
    }
    return selected;
}

bool mayShareAnInstance(ClassSource& classes, const std::string& first, const std::string& second)
{
    const ClassFile* one = classes.likeliestFile(first);
    const ClassFile* other = classes.likeliestFile(second);
    if (!one || !other)
        return true;
    // A third class can extend the one and implement the other.
    const int flags = one->accessFlags | other->accessFlags;
    return ((flags & AccInterface) && !(flags & AccFinal)) || mayExtend(classes, first, second)
           || mayExtend(classes, second, first);
}

} // namespace jitlens
