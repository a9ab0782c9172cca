#include "parsers/classpath/likeliest_jdk.h"

#include "model/bytecode/format_error.h"
#include "parsers/classfile/class_reader.h"
#include "parsers/classpath/container_list.h"

#include <set>

namespace jitlens {
namespace {

bool hasSizedMethod(ClassContainer& container, const SizedMethod& wanted)
try {
    const auto found = container.read(entryOfClass(wanted.method.holder));
    return found && std::ranges::any_of(readClassFile(found->bytes).methods, [&](const ClassMethod& each) {
               return each.name == wanted.method.name && std::ssize(each.code) == wanted.bytes;
           });
} catch (const FormatError&) {
    return false;
}

std::int64_t countMethodsIn(const Jdk& jdk, std::span<const SizedMethod> methods)
{
    ContainerList list(jdk.feature());
    std::vector<ClassContainer*> containers;
    for (const QString& file : jdk.classFiles())
        std::ranges::copy(list.open(file, ContainerList::Folder::ClassesOnly), std::back_inserter(containers));
    return std::ranges::count_if(methods, [&](const SizedMethod& wanted) {
        return std::ranges::any_of(containers, [&](ClassContainer* each) { return hasSizedMethod(*each, wanted); });
    });
}

} // namespace

std::vector<SizedMethod> jdkMethodsInText(const JitLog& log)
{
    constexpr std::size_t enoughMethods = 60;
    // Short methods have the same size in every release.
    constexpr int leastBytes = 30;
    if (!log.format().isHotSpotText())
        return {};
    std::vector<SizedMethod> methods;
    std::set<MethodId> taken;
    for (const Compilation& each : log.compilations()) {
        if (methods.size() == enoughMethods)
            break;
        const MethodName name = log.name(each.method);
        if (each.bytes >= leastBytes && isJdkClass(name.holder) && !isGeneratedClass(name.holder)
            && taken.insert(each.method).second)
            methods.push_back({name, each.bytes});
    }
    return methods;
}

std::optional<Jdk> likeliestJdk(std::span<const SizedMethod> methods)
{
    constexpr std::int64_t leastMethods = 3;
    constexpr int leastPercent = 95;
    std::optional<Jdk> best;
    std::int64_t mostFound = leastMethods - 1;
    for (const Jdk& jdk : methods.empty() ? std::vector<Jdk>() : installedJdks()) {
        const auto found = countMethodsIn(jdk, methods);
        if (found > mostFound && found * 100 >= std::ssize(methods) * leastPercent) {
            best = jdk;
            mostFound = found;
        }
    }
    return best;
}

} // namespace jitlens
