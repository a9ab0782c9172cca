#pragma once

#include "model/compare/change.h"

namespace jitlens {

// The flags that only serve to record are left out.
std::vector<SettingChange> settingChanges(const VmInfo& before, const VmInfo& after);

} // namespace jitlens
