#pragma once

#include "views/export/diff_output.h"

namespace jitlens {

// For a comment on a pull request, in GitHub's and GitLab's Markdown. It stays below their limit on size.
void writeDiffMarkdown(std::ostream& out, const DiffReport& report);

} // namespace jitlens
