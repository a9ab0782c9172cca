#include "views/findings/hidden_findings.h"

namespace jitlens {

void HiddenFindings::setKeys(std::set<std::string> keys)
{
    if (keys == m_keys)
        return;
    m_keys = std::move(keys);
    emit changed();
}

void HiddenFindings::hide(const std::string& key)
{
    m_keys.insert(key);
    emit changed();
}

void HiddenFindings::unhide(const Finding& finding)
{
    m_keys.erase(hidingKeyOf(finding));
    m_keys.erase(hidingKeyOf(*finding.rule));
    emit changed();
}

} // namespace jitlens
