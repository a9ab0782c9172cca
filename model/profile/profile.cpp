#include "model/profile/profile.h"

#include <algorithm>

namespace jitlens {

Profile::Profile(ProfileContents contents)
    : m_contents(std::move(contents))
{
    const auto& all = m_contents.frames;
    m_framesByMethod = {m_contents.methods.size(), [&](auto add) {
                            for (std::size_t i = 0; i < all.size(); ++i)
                                add(all[i].method, toId<StackId>(i));
                        }};
    // The outermost frames are the last group.
    m_callees = {all.size() + 1, [&](auto add) {
                     for (std::size_t i = 0; i < all.size(); ++i)
                         add(std::min(all[i].caller, toId<StackId>(all.size())), toId<StackId>(i));
                 }};
    for (const Spot& each : spots()) {
        if (each.compilation != CompilationId::None)
            m_compilationCount = std::max(m_compilationCount, toIndex(each.compilation) + 1);
    }
    m_spotsByCompilation = {m_compilationCount, [&](auto add) {
                                for (std::size_t i = 0; i < spots().size(); ++i) {
                                    if (spots()[i].compilation != CompilationId::None)
                                        add(spots()[i].compilation, toId<SpotId>(i));
                                }
                            }};
    for (std::size_t i = 0; i < m_contents.methods.size(); ++i)
        m_methodsByName.push_back(toId<SampledMethodId>(i));
    std::ranges::sort(m_methodsByName, {}, [&](SampledMethodId id) -> const MethodName& { return method(id).name; });
}

SampledMethodId Profile::find(const MethodName& name) const
{
    const auto nameOf = [&](SampledMethodId id) -> const MethodName& { return method(id).name; };
    const auto found = std::ranges::lower_bound(m_methodsByName, name, {}, nameOf);
    return found != m_methodsByName.end() && nameOf(*found) == name ? *found : SampledMethodId::None;
}

std::span<const StackId> Profile::calleesOf(StackId caller) const
{
    return m_callees[std::min(caller, toId<StackId>(frames().size()))];
}

std::span<const SpotId> Profile::spotsIn(CompilationId compilation) const
{
    return toIndex(compilation) < m_compilationCount ? m_spotsByCompilation[compilation] : std::span<const SpotId>();
}

StackId Profile::innermostJava(StackId stack) const
{
    for (StackId id = stack; id != StackId::None; id = frame(id).caller) {
        if (methodAt(id).isJava())
            return id;
    }
    return stack;
}

} // namespace jitlens
