#pragma once

#include <QString>

// A second name for a file that goes on growing. Qt's own links are shortcuts on Windows, which no reader follows.
namespace jitlens {

bool makeLink(const QString& target, const QString& link);
bool isLinkTo(const QString& target, const QString& link);
// Empty for what is no link, or one that does not name its target.
QString targetOfLink(const QString& link);

} // namespace jitlens
