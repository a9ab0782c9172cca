#pragma once

namespace jitlens {

// The standalone package has fonts for a machine with none. It takes a QGuiApplication.
void addBundledFonts();

} // namespace jitlens
