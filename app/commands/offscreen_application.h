#pragma once

#include "app/platform/bundled_fonts.h"

#include <QGuiApplication>

#include <array>
#include <optional>
#include <string>

namespace jitlens {

// Fonts need an application object, and this one needs no display.
class OffscreenApplication
{
public:
    OffscreenApplication()
    {
        qputenv("QT_QPA_PLATFORM", "offscreen");
        qputenv("QT_QPA_PLATFORMTHEME", "");
        qInstallMessageHandler([](QtMsgType, const QMessageLogContext&, const QString&) {});
        m_application.emplace(m_count, m_arguments.data());
        addBundledFonts();
    }

private:
    std::string m_name = "jitlens";
    int m_count = 1;
    std::array<char*, 2> m_arguments{m_name.data(), nullptr};
    std::optional<QGuiApplication> m_application;
};

} // namespace jitlens
