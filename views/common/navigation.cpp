#include "views/common/navigation.h"

namespace jitlens {

void Navigation::go(const Location& location)
{
    auto next = location; // It can be an entry that is dropped below.
    if (!m_history.empty())
        m_history.resize(++m_position);
    m_history.push_back(std::move(next));
    emit moved();
}

void Navigation::amend(const Location& location)
{
    if (!m_history.empty())
        m_history[m_position] = location;
}

void Navigation::back()
{
    if (canGoBack()) {
        --m_position;
        emit moved();
    }
}

void Navigation::forward()
{
    if (canGoForward()) {
        ++m_position;
        emit moved();
    }
}

void Navigation::clear()
{
    m_history.clear();
    m_position = 0;
    emit moved();
}

} // namespace jitlens
