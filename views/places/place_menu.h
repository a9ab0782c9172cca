#pragma once

#include "model/queries/place_query.h"

#include <QObject>

#include <functional>

class QMenu;

// "Open in Editor" and "Copy Place", for whatever leads to code.
namespace jitlens {

// Joins the menus of one window's views to its run and its editor. The views find it as their window's child.
class WindowPlaces : public QObject
{
    Q_OBJECT

public:
    explicit WindowPlaces(QWidget* window);

    void setRun(const SharedRun& run) { m_run = run; }
    const SharedRun& run() const { return m_run; }

signals:
    void openRequested(const jitlens::PlaceInSource& place);

private:
    SharedRun m_run;
};

// In the run that the widget's window shows. Nothing without a location or a run.
std::optional<PlaceInSource> placeInWindow(const QWidget& widget, const std::optional<Location>& location);

// The menu's parent must be in the window.
void addPlaceActions(QMenu& menu, const Location& location);
void addPlaceActions(QMenu& menu, const std::optional<PlaceInSource>& place);

using CurrentPlace = std::function<std::optional<PlaceInSource>()>;
using MenuFiller = std::function<void(QMenu& menu)>;
// Gives a widget a context menu, and the key that opens the editor. The filler adds the widget's own actions.
void offerPlaceMenu(QWidget& widget, const CurrentPlace& currentPlace, const MenuFiller& addOwnActions = {});

// Only the key, for a widget that makes its own menu.
void offerEditorKey(QWidget& widget, const CurrentPlace& currentPlace);

// Text from a log, made safe for a menu.
QString menuText(std::string_view text);

} // namespace jitlens
