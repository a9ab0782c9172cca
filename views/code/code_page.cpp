#include "views/code/code_page.h"

#include "model/queries/inspection_query.h"
#include "model/queries/listing_query.h"
#include "views/code/code_header.h"
#include "views/code/details_pane.h"
#include "views/code/find_bar.h"
#include "views/code/hot_places.h"
#include "views/code/lower_panes.h"
#include "views/code/pane_links.h"
#include "views/code/row_places.h"
#include "views/code/side_panes.h"
#include "views/common/theme.h"
#include "views/places/place_menu.h"

#include <QApplication>
#include <QMenu>
#include <QScrollBar>

#include <cmath>
#include <utility>

namespace jitlens {

CodePage::CodePage(Navigation& navigation, QAction* exportListing, QAction* editClassPath)
    : m_navigation(navigation)
    , m_editClassPath(editClassPath)
    , m_details(new DetailsPane)
    , m_lower(new LowerPanes(m_details))
    , m_code(new CodePanes(navigation, editClassPath, m_lower))
    , m_view(&m_code->bytecode())
    , m_findBar(new FindBar(*m_code))
    , m_notices(new Banners)
{
    createActions();
    createPanes();
    createMenus();
    m_header = new CodeHeader(m_actions.back, m_actions.forward,
                              {paneActions().showSource, paneActions().showBytecode, paneActions().showAssembly},
                              exportListing);
    m_notices->setObjectName("notices");
    setFocusProxy(m_code);

    fill(this, {m_header, m_notices, m_code, m_findBar}, m_code);

    connect(m_view, &LinkedView::rowPicked, this, &CodePage::onPlaceChanged);
    connect(new PaneLinks(*m_code), &PaneLinks::instructionPicked, this,
            [this](const MachineCode& code, const MachineInstruction& instruction) {
                const AssemblyView& assembly = m_code->assembly();
                m_details->showInstruction(code, instruction, assembly.heatSentencesOf(assembly.currentIndex().row()));
            });
    connect(m_details, &DetailsPane::siteChosen, m_code, &CodePanes::showSite);
    connect(m_details, &DetailsPane::addressChosen, m_code, &CodePanes::showAddress);
    connect(m_view, &BytecodeView::calleeRequested, this, &CodePage::goToCallee);
    connect(m_view, &BytecodeView::jumpRequested, this, [this](int bci) {
        Location target = *m_navigation.current();
        target.rowBci = bci;
        m_navigation.go(target);
    });
    connect(m_header, &CodeHeader::frameChosen, this, [this](FrameRef frame) {
        // The same instruction stays selected, so that two compilations are easy to compare.
        const ListingRow* row = m_view->currentRow();
        const bool isOutermost = row && row->depth == 0 && row->line;
        m_navigation.go({listing()->method,
                         frame,
                         FrameId::None,
                         isOutermost ? std::optional(row->line->instruction.bci) : std::nullopt,
                         {}});
    });
    connect(&m_counting, &BackgroundJob::failed, this, [this](const QString& message) { m_notices->add({message}); });
    connect(&navigation, &Navigation::moved, this, &CodePage::showCurrentLocation);
    showCurrentLocation();
}

void CodePage::createActions()
{
    const auto action = [this](const char* name, const QString& text, const QKeySequence& keys, auto* receiver,
                               auto slot) {
        auto* created = namedAction(this, name, text, {keys});
        connect(created, &QAction::triggered, receiver, slot);
        return created;
    };
    auto& actions = m_actions;
    actions.back = action("back", tr("&Back"), QKeySequence::Back, &m_navigation, &Navigation::back);
    actions.back->setIcon(glyphIcon(Glyph::Left));
    actions.forward = action("forward", tr("&Forward"), QKeySequence::Forward, &m_navigation, &Navigation::forward);
    actions.forward->setIcon(glyphIcon(Glyph::Right));
    actions.goToCallee = action("goToCallee", tr("Go to &Callee"), tr("Ctrl+B"), this, &CodePage::goToCallee);
    actions.chooseCompilation =
        action("chooseCompilation", tr("C&hoose Compilation"), tr("Ctrl+T"), this, [this] { m_header->openChooser(); });
    actions.expandAll =
        action("expandAll", tr("&Expand All Calls"), tr("Ctrl+Shift+Right"), m_view, &BytecodeView::expandAllCalls);
    actions.collapseAll = action("collapseAll", tr("&Collapse All Calls"), tr("Ctrl+Shift+Left"), m_view,
                                 &BytecodeView::collapseAllCalls);
    actions.copy = action("copy", tr("&Copy with Annotations"), QKeySequence::Copy, this,
                          [this] { m_code->activeView().copySelection(); });
    // The other panes copy their own rows.
    actions.copy->setShortcutContext(Qt::WidgetShortcut);
    actions.find = action("find", tr("&Find"), QKeySequence::Find, m_findBar, &FindBar::open);
    actions.findNext = action("findNext", tr("Find &Next"), tr("F3"), m_findBar, &FindBar::findNext);
    actions.findPrevious =
        action("findPrevious", tr("Find &Previous"), tr("Shift+F3"), m_findBar, &FindBar::findPrevious);
    auto* hotPlaces = new HotPlaces(*m_code);
    actions.nextHottest =
        action("nextHottest", tr("Next Hottest Pl&ace"), tr("F8"), this, [hotPlaces] { hotPlaces->step(1); });
    actions.previousHottest = action("previousHottest", tr("Previous Hottest Place"), tr("Shift+F8"), this,
                                     [hotPlaces] { hotPlaces->step(-1); });
}

void CodePage::createPanes()
{
    const auto addFocusAction = [this](QWidget* pane, const QString& title) {
        auto* action = new QAction(title, this);
        action->setShortcut(tr("Ctrl+%1").arg(m_actions.panes.size() + 1));
        connect(action, &QAction::triggered, this, [this, pane] {
            if (auto* view = qobject_cast<LinkedView*>(pane))
                return m_code->focusView(*view);
            m_lower->showPane(pane);
            pane->setFocus();
        });
        m_actions.panes += action;
    };
    const auto addPane = [&](SidePane* pane, const QString& title) {
        pane->setAccessibleName(title);
        m_lower->addPane(pane, title);
        offerPlaceMenu(*pane, [pane] { return pane->currentPlace(); });
        m_panes.push_back(pane);
        addFocusAction(pane, title);
    };
    auto* inlineTree = new InlineTreePane;
    connect(inlineTree, &InlineTreePane::sitePicked, m_view, &BytecodeView::select);
    connect(m_code, &CodePanes::nativeBytesChanged, inlineTree, &InlineTreePane::setNativeBytes);
    addFocusAction(m_view, tr("Bytecode"));
    addPane(inlineTree, tr("Inline tree"));
    addPane(new InlinedIntoPane(m_navigation), tr("Inlined into"));
    addPane(new JournalPane, tr("Journal"));
    addFocusAction(m_details, tr("Details"));
    addFocusAction(&m_code->source(), tr("Source"));
    addFocusAction(&m_code->assembly(), tr("Assembly"));
}

void CodePage::createMenus()
{
    const auto addCopy = [this](QMenu& menu) { menu.addAction(m_actions.copy); };
    offerPlaceMenu(m_code->source(), [this] { return currentSourcePlace(*m_code); }, addCopy);
    offerPlaceMenu(m_code->assembly(), [this] { return currentAssemblyPlace(*m_code); }, addCopy);
    offerPlaceMenu(
        *m_view, [this] { return currentBytecodePlace(*m_code); },
        [this](QMenu& menu) {
            addCalleeActions(menu);
            menu.addSeparator();
            menu.addActions({m_actions.copy, m_actions.expandAll, m_actions.collapseAll});
        });
}

void CodePage::setRun(const SharedRun& run)
{
    showListing({}, {});
    m_run = m_newest = run;
}

void CodePage::follow(const SharedRun& run)
{
    m_newest = run;
    // A refresh disturbs the reader, so the page stays with its snapshot until there is news of this method.
    if (!listing())
        return;
    const bool hasFirstOrLastSamples = run->heat() && (!m_run->heat() || !run->inputs().isLive);
    if (!hasFirstOrLastSamples && isListingUnchanged(m_run->log(), run->log(), listing()->method))
        return;
    const int scrolled = m_view->verticalScrollBar()->value();
    showCurrentLocation();
    m_view->verticalScrollBar()->setValue(scrolled);
}

void CodePage::showCurrentLocation()
{
    m_actions.back->setEnabled(m_navigation.canGoBack());
    m_actions.forward->setEnabled(m_navigation.canGoForward());
    if (!m_navigation.current()) {
        showListing({}, {});
        if (m_run)
            m_notices->add({tr("There is no method to show: the JVM compiled nothing in this log.")});
        return;
    }
    const Location location = *m_navigation.current();
    // The old snapshot lives until the rows that point into it are gone.
    const SharedRun shown = std::exchange(m_run, m_newest);
    Listing built = m_run->listings().build(location.method, location.frame);
    const bool countsQuickly = isQuickToCount(*m_run, built.method);
    if (countsQuickly && isQuickToInspect(*m_run, built))
        return showAtCurrentRow(withSamples(*m_run, withRemarks(*m_run, std::move(built))));
    showAtCurrentRow(countsQuickly ? withSamples(*m_run, built)
                                   : SampledListing{.listing = std::make_shared<const Listing>(built),
                                                    .summary = "Counting its samples…"});
    m_counting.start([this, run = m_run, built](BackgroundJob::Progress& /*progress*/) {
        return [this, sampled = withSamples(*run, withRemarks(*run, built))] { showAtCurrentRow(sampled); };
    });
}

void CodePage::showAtCurrentRow(const SampledListing& sampled)
{
    const Location location = *m_navigation.current();
    showListing(sampled, location.expanded);
    m_view->select(location.rowFrame, location.rowBci);
}

void CodePage::showListing(const SampledListing& sampled, const std::set<FrameId>& expanded)
{
    m_counting.cancel();
    const auto& listing = sampled.listing;
    m_code->showListing(m_run, sampled, expanded);
    for (QAction* action : {m_actions.nextHottest, m_actions.previousHottest})
        action->setEnabled(sampled.heat && sampled.heat->of(FrameId::None).total > 0);
    onPlaceChanged();
    for (SidePane* pane : m_panes)
        pane->setListing(m_run, sampled);
    m_lower->setInlineTreeEmpty(!listing || CallTree(m_run->listings(), *listing).calls().empty());
    m_notices->clear();
    if (!listing) {
        m_header->clear();
        return;
    }
    m_header->showListing(*m_run, sampled);
    m_notices->add(listing->notices, m_editClassPath);
}

void CodePage::setZoom(int steps)
{
    QFont zoomed = QApplication::font();
    zoomed.setPointSizeF(zoomed.pointSizeF() * std::pow(1.1, steps));
    m_code->setRowFont(zoomed);
    m_details->setFont(zoomed);
    for (SidePane* pane : m_panes)
        pane->setFont(zoomed);
}

void CodePage::onPlaceChanged()
{
    const ListingRow* row = m_view->currentRow();
    m_details->showRow(m_run ? &m_run->log() : nullptr, row, m_view->heatSentencesOf(m_view->currentIndex().row()));
    m_actions.goToCallee->setEnabled(row && (!row->line || row->line->instruction.callee));
    if (!row)
        return;
    m_navigation.amend({listing()->method, listing()->frame, row->depth == 0 ? FrameId::None : frameOf(*row),
                        row->bci(), m_view->listingModel().expanded()});
}

std::vector<Location> CodePage::calleesOfCurrentRow() const
{
    const ListingRow* row = m_view->currentRow();
    return row ? calleesOf(*m_run, *row) : std::vector<Location>();
}

void CodePage::goToCallee()
{
    const auto callees = calleesOfCurrentRow();
    if (callees.empty())
        return;
    if (callees.size() == 1)
        return m_navigation.go(callees.front());
    auto* menu = new QMenu(this);
    menu->setAttribute(Qt::WA_DeleteOnClose);
    addCalleeActions(*menu);
    menu->popup(m_view->viewport()->mapToGlobal(m_view->visualRect(m_view->currentIndex()).center()));
}

void CodePage::addCalleeActions(QMenu& menu)
{
    for (const Location& callee : calleesOfCurrentRow()) {
        menu.addAction(tr("Go to %1").arg(menuText(callee.method.java())), this,
                       [this, callee, log = m_run->sharedLog()] {
                           if (log == m_run->sharedLog())
                               m_navigation.go(callee);
                       });
    }
}

} // namespace jitlens
