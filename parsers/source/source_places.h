#pragma once

#include <QStringList>

// Where build tools put sources. Each gives folders and archives that may not exist, the most likely first.
namespace jitlens {

// The folder itself, and the source folders of a project in it.
QStringList sourcePlacesIn(const QString& folder);
// The same for the project's modules.
QStringList sourcePlacesBelow(const QString& folder);
// Takes the origin of a class: "/app/lib/a.jar!/p/A.class" or "/app/target/classes/p/A.class".
QStringList sourcePlacesBeside(const QString& classOrigin, const QString& className);

} // namespace jitlens
