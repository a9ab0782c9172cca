#include "views/places/place_menu.h"

#include "model/text/wording.h"
#include "views/text/display_text.h"

#include <QAbstractScrollArea>
#include <QClipboard>
#include <QGuiApplication>
#include <QMenu>
#include <QShortcut>

namespace jitlens {
namespace {

constexpr auto OpenInEditorKeys = "Ctrl+Shift+E";

WindowPlaces* placesOf(const QWidget& widget)
{
    for (const QWidget* each = &widget; each; each = each->parentWidget()) {
        if (auto* places = each->findChild<WindowPlaces*>(QString(), Qt::FindDirectChildrenOnly))
            return places;
    }
    return nullptr;
}

} // namespace

WindowPlaces::WindowPlaces(QWidget* window)
    : QObject(window)
{
}

std::optional<PlaceInSource> placeInWindow(const QWidget& widget, const std::optional<Location>& location)
{
    const WindowPlaces* places = placesOf(widget);
    if (!location || !places || !places->run())
        return std::nullopt;
    return queryPlaceInSource(*places->run(), *location);
}

void addPlaceActions(QMenu& menu, const Location& location)
{
    addPlaceActions(menu, placeInWindow(menu, location));
}

void addPlaceActions(QMenu& menu, const std::optional<PlaceInSource>& place)
{
    WindowPlaces* places = placesOf(menu);
    if (!place || !places)
        return;
    const QString name = menuText(place->text());
    QAction* open = menu.addAction(WindowPlaces::tr("&Open %1 in Editor").arg(name), places,
                                   [places, place = *place] { emit places->openRequested(place); });
    open->setObjectName("openInEditor");
    QAction* copy =
        menu.addAction(WindowPlaces::tr("Copy \"%1\"").arg(name), places,
                       [text = displayText(place->text())] { QGuiApplication::clipboard()->setText(text); });
    copy->setObjectName("copyPlace");
}

void offerPlaceMenu(QWidget& widget, const CurrentPlace& currentPlace, const MenuFiller& addOwnActions)
{
    widget.setContextMenuPolicy(Qt::CustomContextMenu);
    const auto showMenu = [&widget, currentPlace, addOwnActions](const QPoint& position) {
        auto* menu = new QMenu(&widget);
        menu->setObjectName("placeMenu");
        menu->setAttribute(Qt::WA_DeleteOnClose);
        addPlaceActions(*menu, currentPlace());
        if (!menu->isEmpty()) {
            // Only a reminder: the shortcut below does the work.
            QAction* open = menu->actions().front();
            open->setText(open->text() + u'\t' + QKeySequence(OpenInEditorKeys).toString(QKeySequence::NativeText));
            menu->addSeparator();
        }
        if (addOwnActions)
            addOwnActions(*menu);
        if (menu->isEmpty())
            return menu->deleteLater();
        const auto* view = qobject_cast<QAbstractScrollArea*>(&widget);
        menu->popup((view ? view->viewport() : &widget)->mapToGlobal(position));
    };
    QObject::connect(&widget, &QWidget::customContextMenuRequested, &widget, showMenu);
    offerEditorKey(widget, currentPlace);
}

void offerEditorKey(QWidget& widget, const CurrentPlace& currentPlace)
{
    auto* key = new QShortcut(QKeySequence(OpenInEditorKeys), &widget);
    key->setContext(Qt::WidgetShortcut);
    QObject::connect(key, &QShortcut::activated, &widget, [&widget, currentPlace] {
        WindowPlaces* places = placesOf(widget);
        if (const auto place = currentPlace(); place && places)
            emit places->openRequested(*place);
    });
}

QString menuText(std::string_view text)
{
    constexpr std::size_t longest = 100;
    return displayText(shortened(text, longest)).replace("&", "&&");
}

} // namespace jitlens
