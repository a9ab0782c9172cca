#pragma once

#include "model/queries/heat_query.h"
#include "model/queries/machine_code_query.h"
#include "model/run/run.h"
#include "views/code/assembly_view.h"
#include "views/code/bytecode_view.h"
#include "views/code/source_view.h"
#include "views/common/navigation.h"
#include "views/jobs/background_job.h"

namespace jitlens {

class GraphView;
class LowerPanes;
class PaneFrame;
class PaneLayout;
class ShownPanes;

// Source, bytecode and assembly: what each holds. PaneLayout places them, and PaneLinks joins them.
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

        // Checkable.
        QAction* bytecodeAsGraph = nullptr;
        QAction* assemblyAsGraph = nullptr;

        QAction* previousCounterpart = nullptr;
        QAction* nextCounterpart = nullptr;
        QAction* nextLoop = nullptr;
        QAction* goToCaller = nullptr;
    };

    CodePanes(Navigation& navigation, QAction* editPaths, LowerPanes* lower);

    const Actions& paneActions() const { return m_actions; }
    ShownPanes& shownPanes() const { return *m_shown; }
    SourceView& source() const { return *m_source; }
    BytecodeView& bytecode() const { return *m_bytecode; }
    AssemblyView& assembly() const { return *m_assembly; }
    const SharedRun& run() const { return m_run; }
    bool isDecoding() const { return m_decoding.isRunning(); }
    // The one that has the focus or had it last.
    LinkedView& activeView() const;
    // Shows its pane if need be.
    void focusView(LinkedView& view);
    void setRowFont(const QFont& font);

    // A null listing empties the panes.
    void showListing(const SharedRun& run, const SampledListing& sampled, const std::set<FrameId>& expanded);
    // The source of one of the listing's frames. None stands for the listing itself.
    void showSourceOf(FrameId frame);
    // Both are of the listing's compilation. From an inlined copy, they can lead to the listing of the whole.
    void showSite(FrameId frame, int bci);
    void showAddress(std::uint64_t address);

signals:
    // A pane was filled anew, and has lost its marks.
    void refilled();
    void nativeBytesChanged(const std::vector<int>& byFrame);

private:
    void createActions();
    void createGraphs();
    bool isShownAsGraph(const LinkedView& view) const;
    void refill();
    void updateFocusProxy();
    void noteSourceOfCurrentRow();
    void decodeMachineCode();
    void showMachineCode();
    void selectWantedAddress();
    void openWholeCompilation();
    void openLine(int line);

    Navigation& m_navigation;
    SharedRun m_run;
    Actions m_actions;
    ShownPanes* m_shown;
    PaneLayout* m_layout = nullptr;
    SourceView* m_source;
    BytecodeView* m_bytecode;
    AssemblyView* m_assembly;
    PaneFrame* m_sourceFrame;
    PaneFrame* m_bytecodeFrame;
    PaneFrame* m_assemblyFrame;
    LinkedView* m_lastFocused;
    BackgroundJob m_decoding{tr("This machine code does not fit into the machine's memory.")};
    std::optional<MachineCodeRequest> m_requested;
    // Nothing while it is decoded.
    std::optional<ListingCode> m_machineCode;
    std::shared_ptr<const CodeHeat> m_codeHeat;
    // To be selected once the code is decoded.
    std::optional<std::uint64_t> m_wantedAddress;
    // The other panes have been filled and marked without it.
    bool m_isDecodingLate = false;
};

} // namespace jitlens
