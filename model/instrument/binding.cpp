#include "model/instrument/binding.h"

namespace jitlens {

Binding::Binding(Selector selector, std::shared_ptr<const Listener> listener, ListenerFactory factory,
                 FailureHandler onFailure)
    : m_selector(std::move(selector))
    , m_listener(listener ? std::move(listener) : std::make_shared<const Listener>())
    , m_factory(std::move(factory))
    , m_onFailure(std::move(onFailure))
{
}

const Listener* Binding::listenerAt(Site probe)
{
    const auto [entry, isNew] = m_listenersByProbe.try_emplace(probe);
    if (auto& listener = entry->second; isNew)
        call(std::function<void()>([&] { listener = m_factory(probe); }));
    return entry->second.get();
}

} // namespace jitlens
