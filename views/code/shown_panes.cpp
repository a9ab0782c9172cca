#include "views/code/shown_panes.h"

#include "views/common/widgets.h"

#include <QAction>
#include <QScopedValueRollback>

#include <utility>

namespace jitlens {

ShownPanes::ShownPanes(QObject* parent)
    : QObject(parent)
{
    addPane(Source, "showSource", tr("S&ource"), tr("No source"));
    addPane(Bytecode, "showBytecode", tr("&Bytecode"), {});
    addPane(Assembly, "showAssembly", tr("&Assembly"), tr("No assembly"));
    // It has the log's decisions even without a class file.
    m_panes[Bytecode].hasContent = true;
    updateToggles();
}

void ShownPanes::addPane(Pane pane, const char* name, const QString& text, const QString& titleIfEmpty)
{
    auto* action = namedAction(this, name, text, {tr("Alt+%1").arg(pane + 1)});
    action->setCheckable(true);
    m_panes[pane] = {.toggle = action, .title = action->iconText(), .titleIfEmpty = titleIfEmpty};
    connect(action, &QAction::toggled, this, [this, pane](bool isOn) { onToggled(pane, isOn); });
}

bool ShownPanes::isShown(Pane pane) const
{
    const bool isLastResort = pane == Bytecode && !m_panes[Source].claimsRoom() && !m_panes[Assembly].claimsRoom();
    return m_panes[pane].claimsRoom() || isLastResort;
}

void ShownPanes::setWanted(Pane pane, bool isWanted)
{
    m_panes[pane].isWanted = isWanted;
    updateToggles();
}

void ShownPanes::setHasContent(Pane pane, bool hasContent)
{
    if (std::exchange(m_panes[pane].hasContent, hasContent) != hasContent)
        updateToggles();
}

void ShownPanes::closeEmptyPanes()
{
    for (State& state : m_panes)
        state.showsReason = false;
    updateToggles();
}

void ShownPanes::onToggled(Pane pane, bool isOn)
{
    if (m_isUpdating)
        return;
    State& state = m_panes[pane];
    state.showsReason = isOn;
    // To close a reason is not to hide the pane for the methods that have content.
    if (isOn || state.hasContent)
        state.isWanted = isOn;
    // The last pane cannot be hidden.
    if (state.hasContent && isShown(Bytecode))
        m_panes[Bytecode].isWanted = true;
    updateToggles();
    emit toggled();
}

void ShownPanes::updateToggles()
{
    const QScopedValueRollback guard(m_isUpdating, true);
    for (const Pane pane : All) {
        const State& state = m_panes[pane];
        const QString keys = state.toggle->shortcut().toString(QKeySequence::NativeText);
        state.toggle->setChecked(isShown(pane));
        state.toggle->setIconText(state.hasContent ? state.title : state.titleIfEmpty);
        state.toggle->setToolTip(state.hasContent ? tr("Show or hide this pane (%1)").arg(keys)
                                                  : tr("Show why this is missing, and how to get it (%1)").arg(keys));
    }
    emit changed();
}

} // namespace jitlens
