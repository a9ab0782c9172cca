#pragma once

#include "model/instrument/listener.h"
#include "model/instrument/selector.h"

#include <utility>

namespace jitlens {

// A listener or a factory, attached to what a filter selects. Once disposed, it stays so.
class Binding
{
public:
    using FailureHandler = std::function<void(const std::string& message)>;

    Binding(Selector selector, std::shared_ptr<const Listener> listener, ListenerFactory factory,
            FailureHandler onFailure);

    // Nothing more is delivered, not even the end of an open frame.
    void dispose() { m_isDisposed = true; }
    bool isDisposed() const { return m_isDisposed; }

    // The rest is for the replay.
    Selector& selector() { return m_selector; }
    // Empty for a factory.
    const Listener& listener() const { return *m_listener; }
    bool isFactory() const { return m_factory != nullptr; }
    // Calls the factory once for each probe.
    const Listener* listenerAt(Site probe);

    // A callback that throws disposes its binding, and is reported.
    template <typename Callback, typename... Arguments>
    void call(const Callback& callback, const Arguments&... arguments)
    {
        if (m_isDisposed || !callback)
            return;
        try {
            callback(arguments...);
        } catch (const std::exception& error) {
            dispose();
            m_onFailure(error.what());
        }
    }

private:
    struct ProbeListener
    {
        int bci = 0;
        std::shared_ptr<const Listener> listener;
    };

    Selector m_selector;
    std::shared_ptr<const Listener> m_listener;
    ListenerFactory m_factory;
    // By method, since a frame's events follow each other, and then meet one small list.
    std::vector<std::vector<ProbeListener>> m_listenersByMethod;
    FailureHandler m_onFailure;
    bool m_isDisposed = false;
};

} // namespace jitlens
