// The method tree's context menu, which opens a method in the editor, and corrects whose code a package or class is.

#include "views/methods/method_tree.h"

#include "model/log/synthetic_names.h"
#include "views/places/place_menu.h"
#include "views/text/display_text.h"

#include <QContextMenuEvent>
#include <QMenu>

namespace jitlens {

std::optional<Location> MethodTree::locationAt(int node) const
{
    if (node == NodeModel::NoNode || m_nodes[node].kind <= Node::Kind::Class || m_nodes[node].kind == Node::Kind::Offer)
        return std::nullopt;
    return Location{.method = methodOf(m_nodes[node])};
}

void MethodTree::contextMenuEvent(QContextMenuEvent* event)
{
    const bool isByMouse = event->reason() == QContextMenuEvent::Mouse;
    const int node = nodes().nodeAt(isByMouse ? indexAt(event->pos()) : currentIndex());
    if (node == NodeModel::NoNode)
        return;
    const auto className = std::string(hostClassOf(methodOf(m_nodes[node]).holder));
    const Owner owner = m_run->ownerOf(className);

    // The class, then ever wider packages.
    QStringList patterns;
    if (m_nodes[node].kind != Node::Kind::Package && !isGeneratedClass(className))
        patterns += QString::fromStdString(className);
    for (auto package = packageOf(className); !package.empty(); package = packageOf(package))
        patterns += QString::fromUtf8(QByteArrayView(package)) + ".*";

    auto* menu = new QMenu(this);
    menu->setObjectName("ownerMenu");
    menu->setAttribute(Qt::WA_DeleteOnClose);
    if (const auto location = locationAt(node)) {
        addPlaceActions(*menu, *location);
        menu->addSeparator();
    }
    const std::array titles{tr("This counts as your code"), tr("This counts as a library"), tr("This is the JDK's")};
    menu->addAction(titles[toIndex(owner)])->setEnabled(false);
    const bool becomesApp = owner != Owner::App;
    for (const QString& pattern : std::as_const(patterns)) {
        const auto text = becomesApp ? tr("%1 Is My Code") : tr("%1 Is Not My Code");
        menu->addAction(text.arg(displayText(pattern.toStdString()).replace("&", "&&")), this,
                        [this, pattern, becomesApp] { emit ownerCorrected(pattern, becomesApp); });
    }
    menu->popup(event->globalPos());
}

} // namespace jitlens
