#pragma once

#include "views/places/place_menu.h"

namespace jitlens {

class Settings;

// Opens places in the user's editor.
class EditorController : public QObject
{
    Q_OBJECT

public:
    EditorController(Settings& settings, const WindowPlaces& places, QWidget& window);

    // Asks for an editor first, if none is chosen.
    void open(const PlaceInSource& place);
    void chooseEditor();

signals:
    void opened(const QString& message);
    void sourceMissing(const QString& message);
    void editorFailed(const QString& message);

private:
    void askForEditor(const std::function<void()>& whenChosen);

    Settings& m_settings;
    const WindowPlaces& m_places;
    QWidget& m_window;
};

} // namespace jitlens
