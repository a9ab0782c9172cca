#pragma once

#include "model/queries/finding_arrangement.h"

#include <QObject>

namespace jitlens {

// The findings that the user has hidden, for every list of findings in the window.
class HiddenFindings : public QObject
{
    Q_OBJECT

public:
    using QObject::QObject;

    const std::set<std::string>& keys() const { return m_keys; }
    void setKeys(std::set<std::string> keys);

    void hide(const std::string& key);
    // Also the others of its kind, if they were hidden as a kind.
    void unhide(const Finding& finding);

signals:
    void changed();

private:
    std::set<std::string> m_keys;
};

} // namespace jitlens
