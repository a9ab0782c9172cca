#pragma once

#include "views/code/assembly_view.h"
#include "views/code/bytecode_view.h"
#include "views/code/source_view.h"
#include "views/common/navigation.h"
#include "views/common/session.h"

namespace jitlens {

class PaneFrame;

// Source, bytecode and assembly side by side: what each holds, and which are shown. PaneLinks joins them.
class CodePanes : public QWidget
{
    Q_OBJECT

public:
    struct Actions
    {
        // Checkable, and named for the settings.
        QAction* showSource = nullptr;
        QAction* showBytecode = nullptr;
        QAction* showAssembly = nullptr;
        QAction* attSyntax = nullptr;

        QAction* previousCounterpart = nullptr;
        QAction* nextCounterpart = nullptr;
        QAction* nextLoop = nullptr;
        QAction* goToCaller = nullptr;
    };

    CodePanes(Navigation& navigation, QAction* editPaths);

    const Actions& paneActions() const { return m_actions; }
    SourceView& source() const { return *m_source; }
    BytecodeView& bytecode() const { return *m_bytecode; }
    AssemblyView& assembly() const { return *m_assembly; }
    // The one that has the focus or had it last.
    LinkedView& activeView() const;
    // Shows its pane if need be.
    void focusView(LinkedView& view);

    // A null listing empties the panes.
    void showListing(const Session& session, const std::shared_ptr<const Listing>& listing,
                     const std::set<FrameId>& expanded);
    // The source of one of the listing's frames. None stands for the listing itself.
    void showSourceOf(FrameId frame);

signals:
    // A pane was filled anew, and has lost its marks.
    void refilled();

private:
    void createActions();
    void updatePanes();
    void fillAssembly();
    void openLine(int line);

    Navigation& m_navigation;
    Session m_session;
    Actions m_actions;
    SourceView* m_source;
    BytecodeView* m_bytecode;
    AssemblyView* m_assembly;
    PaneFrame* m_sourceFrame;
    PaneFrame* m_bytecodeFrame;
    PaneFrame* m_assemblyFrame;
    LinkedView* m_lastFocused;
};

} // namespace jitlens
