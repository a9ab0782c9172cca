#pragma once

#include "model/log/location.h"

#include <QObject>

namespace jitlens {

// The one current location, which every pane follows, with its history.
class Navigation : public QObject
{
    Q_OBJECT

public:
    const Location* current() const { return m_history.empty() ? nullptr : &m_history[m_position]; }
    std::size_t position() const { return m_position; }
    bool canGoBack() const { return m_position > 0; }
    bool canGoForward() const { return m_position + 1 < m_history.size(); }

    void go(const Location& location);
    // Records a move within the current listing, so that going back returns to it.
    void amend(const Location& location);
    void back();
    void forward();
    void clear();

signals:
    void moved();

private:
    std::vector<Location> m_history;
    std::size_t m_position = 0;
};

} // namespace jitlens
