#include "app/platform/bundled_fonts.h"

#include <QDir>
#include <QFontDatabase>
#include <QLibraryInfo>

namespace jitlens {

void addBundledFonts()
{
    const QDir fonts(QLibraryInfo::path(QLibraryInfo::PrefixPath) + "/fonts");
    for (const auto& font : fonts.entryInfoList({"DejaVu*.ttf"}, QDir::Files))
        QFontDatabase::addApplicationFont(font.filePath());
}

} // namespace jitlens
