#pragma once

#include <QObject>

#include <array>

class QAction;

namespace jitlens {

// Decides which of source, bytecode and assembly take room. A pane shows while it has content and the user has not
// hidden it. The switch of an empty pane says so, and opens the pane with the reason.
class ShownPanes : public QObject
{
    Q_OBJECT

public:
    enum Pane : std::uint8_t { Source, Bytecode, Assembly };
    static constexpr std::array All{Source, Bytecode, Assembly};

    explicit ShownPanes(QObject* parent);

    // Checked while its pane is shown, and named for the settings.
    QAction* toggle(Pane pane) const { return m_panes[pane].toggle; }
    bool isShown(Pane pane) const;
    bool isWanted(Pane pane) const { return m_panes[pane].isWanted; }
    void setWanted(Pane pane, bool isWanted);
    bool hasContent(Pane pane) const { return m_panes[pane].hasContent; }
    void setHasContent(Pane pane, bool hasContent);
    // The empty panes that were opened for their reason close again.
    void closeEmptyPanes();

signals:
    void changed();
    // After a change that came from a switch, and not from the content.
    void toggled();

private:
    struct State
    {
        QAction* toggle = nullptr;
        QString title;
        QString titleIfEmpty;
        bool isWanted = true;
        bool hasContent = false;
        bool showsReason = false;

        bool claimsRoom() const { return isWanted && (hasContent || showsReason); }
    };

    void addPane(Pane pane, const char* name, const QString& text, const QString& titleIfEmpty);
    void onToggled(Pane pane, bool isOn);
    void updateToggles();

    std::array<State, All.size()> m_panes;
    bool m_isUpdating = false;
};

} // namespace jitlens
