#pragma once

#include "views/code/code_panes.h"

class QMenu;

namespace jitlens {

class Banners;
class CodeHeader;
class DetailsPane;
class FindBar;
class LowerPanes;
class SidePane;

// The current location's source, bytecode and assembly, with the panes that explain them.
class CodePage : public QWidget
{
    Q_OBJECT

public:
    // What the page offers, for the window's menus.
    struct Actions
    {
        QAction* back = nullptr;
        QAction* forward = nullptr;
        QAction* goToCallee = nullptr;
        QAction* chooseCompilation = nullptr;
        QAction* expandAll = nullptr;
        QAction* collapseAll = nullptr;
        QAction* copy = nullptr;
        QAction* find = nullptr;
        QAction* findNext = nullptr;
        QAction* findPrevious = nullptr;
        QAction* nextHottest = nullptr;
        QAction* previousHottest = nullptr;
        QList<QAction*> panes;
    };

    CodePage(Navigation& navigation, QAction* exportListing, QAction* editClassPath);

    const Actions& pageActions() const { return m_actions; }
    const CodePanes::Actions& paneActions() const { return m_code->paneActions(); }
    ShownPanes& shownPanes() const { return m_code->shownPanes(); }
    // Shows nothing until the navigation next moves.
    void setRun(const SharedRun& run);
    // A later snapshot of the same run.
    void follow(const SharedRun& run);
    void showCurrentLocation();
    const Listing* listing() const { return m_view->listingModel().listing().get(); }
    void setZoom(int steps);

private:
    void createActions();
    void createPanes();
    void showListing(const SampledListing& sampled, const std::set<FrameId>& expanded);
    void showAtCurrentRow(const SampledListing& sampled);
    void onPlaceChanged();
    std::vector<Location> calleesOfCurrentRow() const;
    void goToCallee();
    void createMenus();
    void addCalleeActions(QMenu& menu);

    Navigation& m_navigation;
    QAction* m_editClassPath;
    SharedRun m_run; // that of the listing shown
    SharedRun m_newest;
    Actions m_actions;
    DetailsPane* m_details;
    LowerPanes* m_lower;
    CodePanes* m_code;
    BytecodeView* m_view;
    FindBar* m_findBar;
    CodeHeader* m_header = nullptr;
    Banners* m_notices;
    std::vector<SidePane*> m_panes;
    BackgroundJob m_counting{tr("This method's samples do not fit into the machine's memory.")};
};

} // namespace jitlens
