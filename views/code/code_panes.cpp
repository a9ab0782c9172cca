#include "views/code/code_panes.h"

#include "model/analysis/compilation_text.h"
#include "model/queries/place_query.h"
#include "model/text/wording.h"
#include "views/code/graph_view.h"
#include "views/code/pane_frame.h"
#include "views/code/pane_graphs.h"
#include "views/code/pane_layout.h"
#include "views/code/shown_panes.h"
#include "views/common/theme.h"
#include "views/text/assembly_text.h"
#include "views/text/display_text.h"
#include "views/text/heat_text.h"

#include <QAction>
#include <QApplication>
#include <QMenu>

#include <algorithm>
#include <utility>

namespace jitlens {

CodePanes::CodePanes(Navigation& navigation, QAction* editPaths, LowerPanes* lower)
    : m_navigation(navigation)
    , m_shown(new ShownPanes(this))
    , m_source(new SourceView)
    , m_bytecode(new BytecodeView)
    , m_assembly(new AssemblyView)
    , m_lastFocused(m_bytecode)
{
    m_bytecode->setObjectName("bytecode");
    auto* addSources = new QAction(tr("Add Sources…"), this);
    addSources->setIconText(addSources->text());
    connect(addSources, &QAction::triggered, editPaths, &QAction::trigger);
    m_sourceFrame = new PaneFrame(tr("Source"), m_source, addSources);
    m_bytecodeFrame = new PaneFrame(tr("Bytecode"), m_bytecode, editPaths);
    m_assemblyFrame = new PaneFrame(tr("Assembly"), m_assembly, editPaths);
    createActions();
    m_sourceFrame->addButton(m_actions.goToCaller);
    m_assemblyFrame->addButton(m_actions.nextLoop);
    m_assemblyFrame->addButton(m_actions.previousCounterpart);
    m_assemblyFrame->addButton(m_actions.nextCounterpart);
    createGraphs();
    m_layout = new PaneLayout(*m_shown, {m_sourceFrame, m_bytecodeFrame, m_assemblyFrame}, lower);
    fill(this, {m_layout}, m_layout);
    updateFocusProxy();

    connect(m_shown, &ShownPanes::changed, this, &CodePanes::updateFocusProxy);
    connect(m_shown, &ShownPanes::toggled, this, &CodePanes::refill);
    connect(m_bytecode, &LinkedView::rowPicked, this, &CodePanes::noteSourceOfCurrentRow);
    connect(&m_decoding, &BackgroundJob::failed, this,
            [this](const QString& message) { m_machineCode = {.missing = {.reason = message.toStdString()}}; });
    connect(&m_decoding, &BackgroundJob::ended, this, [this] {
        if (!m_isDecodingLate)
            return;
        showMachineCode();
        emit refilled();
        selectWantedAddress();
    });
    connect(m_source, &SourceView::lineActivated, this, &CodePanes::openLine);
    connect(m_source, &SourceView::callerRequested, m_actions.goToCaller, &QAction::trigger);
    connect(m_assemblyFrame, &PaneFrame::placeChosen, this, [this](FrameRef place) {
        const JitLog& log = m_run->log();
        const bool isInlined = place.frame != FrameId::Root;
        m_navigation.go({log.name(log.compilation(place.compilation).method),
                         FrameRef{place.compilation},
                         isInlined ? log.frame(place).parent : FrameId::None,
                         isInlined ? std::optional(log.frame(place).callerBci) : std::nullopt,
                         {}});
    });
    connect(qApp, &QApplication::focusChanged, this, [this](QWidget* /*old*/, QWidget* now) {
        for (LinkedView* view : std::initializer_list<LinkedView*>{m_source, m_bytecode, m_assembly}) {
            if (now == view || (qobject_cast<GraphView*>(now) && now->parentWidget() == view->parentWidget()))
                m_lastFocused = view;
        }
    });
}

void CodePanes::createActions()
{
    const auto action = [this](const char* name, const QString& text, const QString& keys) {
        return namedAction(this, name, text, {keys});
    };
    auto& actions = m_actions;
    actions.showSource = m_shown->toggle(ShownPanes::Source);
    actions.showBytecode = m_shown->toggle(ShownPanes::Bytecode);
    actions.showAssembly = m_shown->toggle(ShownPanes::Assembly);
    actions.attSyntax = action("attSyntax", tr("A&T&&T Syntax"), {});
    actions.attSyntax->setCheckable(true);
    connect(actions.attSyntax, &QAction::toggled, this, &CodePanes::refill);
    actions.previousCounterpart =
        action("previousCounterpart", tr("P&revious Machine Code of the Selection"), tr("Shift+F4"));
    actions.previousCounterpart->setIcon(glyphIcon(Glyph::Up));
    connect(actions.previousCounterpart, &QAction::triggered, this, [this] { m_assembly->stepThroughMarks(-1); });
    actions.nextCounterpart = action("nextCounterpart", tr("&Next Machine Code of the Selection"), tr("F4"));
    actions.nextCounterpart->setIcon(glyphIcon(Glyph::Down));
    connect(actions.nextCounterpart, &QAction::triggered, this, [this] { m_assembly->stepThroughMarks(1); });
    actions.nextLoop = action("nextLoop", tr("Next L&oop in the Machine Code"), tr("F6"));
    actions.nextLoop->setIcon(glyphIcon(Glyph::Loop));
    connect(actions.nextLoop, &QAction::triggered, this, [this] {
        focusView(*m_assembly);
        m_assembly->selectNextLoop();
    });
    actions.goToCaller = action("goToCaller", tr("Go to the &Inlining Call"), {});
    actions.goToCaller->setIcon(glyphIcon(Glyph::Left));
    connect(actions.goToCaller, &QAction::triggered, m_bytecode, &BytecodeView::selectCaller);
}

void CodePanes::createGraphs()
{
    const auto addGraph = [](PaneFrame& frame, QAction* showPane, QAction* toggle) -> GraphView& {
        toggle->setCheckable(true);
        toggle->setIcon(glyphIcon(Glyph::Graph));
        connect(toggle, &QAction::triggered, showPane, [showPane] { showPane->setChecked(true); });
        auto* graph = new GraphView(toggle->objectName() + "View");
        frame.addGraph(graph, toggle);
        return *graph;
    };
    m_actions.bytecodeAsGraph = namedAction(this, "bytecodeAsGraph", tr("Bytecode as a &Graph"), {tr("Alt+4")});
    m_actions.assemblyAsGraph = namedAction(this, "assemblyAsGraph", tr("Assembly as a Gra&ph"), {tr("Alt+5")});
    linkBytecodeGraph(*this, addGraph(*m_bytecodeFrame, m_actions.showBytecode, m_actions.bytecodeAsGraph));
    linkAssemblyGraph(*this, addGraph(*m_assemblyFrame, m_actions.showAssembly, m_actions.assemblyAsGraph));
}

void CodePanes::refill()
{
    decodeMachineCode();
    emit refilled();
}

void CodePanes::updateFocusProxy()
{
    const std::array byPreference{m_bytecodeFrame, m_sourceFrame, m_assemblyFrame};
    setFocusProxy(*std::ranges::find_if_not(byPreference, &QWidget::isHidden));
}

// A method without source can have inlined one that has. The pane then stays, so that it does not come and go by row.
void CodePanes::noteSourceOfCurrentRow()
{
    const ListingRow* row = m_bytecode->currentRow();
    if (row && row->depth > 0 && !m_shown->hasContent(ShownPanes::Source) && hasSourceFile(*m_run, *row->listing))
        m_shown->setHasContent(ShownPanes::Source, true);
}

void CodePanes::setRowFont(const QFont& font)
{
    for (LinkedView* view : std::initializer_list<LinkedView*>{m_source, m_bytecode, m_assembly})
        view->setFont(font);
    m_layout->setCharWidth(CodeMetrics(*m_source).charWidth);
}

bool CodePanes::isShownAsGraph(const LinkedView& view) const
{
    return (&view == m_bytecode && m_actions.bytecodeAsGraph->isChecked())
           || (&view == m_assembly && m_actions.assemblyAsGraph->isChecked());
}

LinkedView& CodePanes::activeView() const
{
    for (LinkedView* view : std::initializer_list<LinkedView*>{m_lastFocused, m_bytecode, m_source, m_assembly}) {
        if (view->parentWidget()->isVisible() && (view->isVisible() || isShownAsGraph(*view)))
            return *view;
    }
    return *m_bytecode;
}

void CodePanes::focusView(LinkedView& view)
{
    if (&view == m_source)
        m_actions.showSource->setChecked(true);
    else if (&view == m_bytecode)
        m_actions.showBytecode->setChecked(true);
    else
        m_actions.showAssembly->setChecked(true);
    view.parentWidget()->setFocus();
}

void CodePanes::showListing(const SharedRun& run, const SampledListing& sampled, const std::set<FrameId>& expanded)
{
    const auto& listing = sampled.listing;
    std::string compilation;
    if (sampled.heat && listing->frame && run->profile()->hasAddresses())
        compilation = '#' + std::to_string(run->log().compilation(listing->frame->compilation).compileId);
    m_source->setHeatCompilation(compilation);
    m_bytecode->setHeatCompilation(compilation);
    m_source->setSource({});
    if (const auto& shown = m_bytecode->listingModel().listing();
        !listing || !shown || shown->method != listing->method)
        m_shown->closeEmptyPanes();
    m_shown->setHasContent(ShownPanes::Source, listing && hasSourceFile(*run, *listing));
    // It lives until the rows that point into it are gone.
    const SharedRun before = std::exchange(m_run, run);
    m_bytecode->listingModel().setListing({run, run ? &run->listings() : nullptr}, listing, expanded, sampled.heat);
    if (before != run)
        m_requested.reset();
    const auto origin = listing ? bytecodeOrigin(*listing) : std::string();
    const bool namesPath = listing && listing->isFromClassFile();
    m_bytecodeFrame->setSubtitle(displayText(namesPath ? counted(listing->bytes, "byte") : origin),
                                 tooltipText(origin));
    m_sourceFrame->setSubtitle({});
    decodeMachineCode();
}

void CodePanes::showSourceOf(FrameId frame)
{
    auto listing = m_bytecode->listingModel().listing();
    if (!listing)
        return;
    const bool isInlined = frame != FrameId::None && frame != listing->frame->frame;
    const auto wanted = isInlined ? FrameRef{listing->frame->compilation, frame} : listing->frame;
    m_actions.goToCaller->setEnabled(isInlined);
    if (m_sourceFrame->isHidden() || (m_source->source().listing && m_source->source().listing->frame == wanted))
        return;
    if (isInlined) {
        Listing callee = m_run->listings().build(*wanted);
        callee.addRemarks(listing->remarks);
        listing = std::make_shared<const Listing>(std::move(callee));
    }
    m_source->setSource(sourceListing(m_run->log(), listing, m_run->sources()), m_bytecode->listingModel().heat());
    const SourceListing& source = m_source->source();
    m_sourceFrame->setSubtitle(
        displayText(listing->sourceFile + (isInlined ? " · inlined " + listing->method.brief() : "")),
        tooltipText(source.file ? source.file->origin : ""));
    if (source.file)
        m_sourceFrame->showView(source.notices);
    else
        m_sourceFrame->showReason(source.notices.front());
}

void CodePanes::openWholeCompilation()
{
    const auto frame = m_bytecode->listingModel().listing()->frame;
    if (frame && frame->frame != FrameId::Root)
        m_navigation.go(locationOf(m_run->log(), m_run->log().compilation(frame->compilation)));
}

void CodePanes::showSite(FrameId frame, int bci)
{
    if (m_bytecode->listingModel().rowOf(frame, bci) < 0)
        openWholeCompilation();
    m_bytecode->select(frame, bci);
}

void CodePanes::showAddress(std::uint64_t address)
{
    openWholeCompilation();
    focusView(*m_assembly);
    m_wantedAddress = address;
    selectWantedAddress();
}

void CodePanes::selectWantedAddress()
{
    const auto& code = m_assembly->code();
    if (!code || !m_wantedAddress)
        return;
    const int instruction = code->indexFrom(*std::exchange(m_wantedAddress, std::nullopt));
    if (instruction < std::ssize(code->instructions))
        m_assembly->selectInstruction(instruction);
}

void CodePanes::decodeMachineCode()
{
    const auto& listing = m_bytecode->listingModel().listing();
    const Syntax syntax = m_actions.attSyntax->isChecked() ? Syntax::Att : Syntax::Intel;
    const auto request =
        listing ? std::optional<MachineCodeRequest>({listing->method, listing->frame, syntax}) : std::nullopt;
    if (request && request == m_requested)
        return showMachineCode();
    m_requested = request;
    m_machineCode.reset();
    m_wantedAddress.reset();
    m_isDecodingLate = false;
    m_decoding.cancel();
    emit nativeBytesChanged({});
    if (request) {
        m_decoding.start([this, run = m_run, request](BackgroundJob::Progress& /*progress*/) {
            const MachineCodeResult result = queryMachineCode(*run, *request);
            const auto& code = result.assembly.code;
            return [this, result, heat = code ? codeHeatOf(*run, *code) : nullptr] {
                m_machineCode = result.assembly;
                m_codeHeat = heat;
                emit nativeBytesChanged(result.nativeBytes);
            };
        });
        // Most code is there by then, and appears with its bytecode, not after a flash of an empty pane.
        m_decoding.finishWithin(std::chrono::milliseconds(10));
    }
    showMachineCode();
    m_isDecodingLate = m_decoding.isRunning();
}

void CodePanes::showMachineCode()
{
    m_assemblyFrame->setSubtitle({});
    // While it is decoded, the pane stays as it was.
    if (!m_requested || m_machineCode)
        m_shown->setHasContent(ShownPanes::Assembly, m_machineCode && m_machineCode->code);
    if (!m_requested || m_assemblyFrame->isHidden()) {
        m_assembly->setCode(nullptr);
        m_assemblyFrame->showView({});
    } else if (!m_machineCode) {
        m_assemblyFrame->setSubtitle(tr("Decoding…"));
        // The same code in another syntax stays until then, and the reader keeps their place.
        if (const auto& shown = m_assembly->code(); !shown || m_requested->frame != FrameRef{shown->compilation}) {
            m_assembly->setCode(nullptr);
            m_assemblyFrame->showView({});
        }
    } else if (const auto& code = m_machineCode->code) {
        auto summary = codeSummary(*code);
        std::string aboutHeat;
        if (m_codeHeat) {
            const auto samples = shareAndCountText(m_codeHeat->samples, m_codeHeat->base);
            summary.insert(0, (m_codeHeat->hasAddresses ? samples : "No samples by address") + " · ");
            for (const Notice& notice : heatNotices(*m_codeHeat))
                aboutHeat += notice.text;
        }
        m_assemblyFrame->setSubtitle(displayText(summary), tooltipText(aboutHeat));
        m_assemblyFrame->showView(code->notices);
        m_assembly->setCode(code, m_codeHeat);
    } else {
        m_assembly->setCode(nullptr);
        m_assemblyFrame->showMissing(m_run->log(), m_machineCode->missing);
    }
}

void CodePanes::openLine(int line)
{
    const SourceListing& source = m_source->source();
    const auto known = source.lines.find(line);
    if (known == source.lines.end()) {
        if (const auto method = source.lines.empty() ? std::nullopt : methodOnLine(*source.listing, line))
            m_navigation.go({.method = *method});
        return;
    }
    auto* menu = new QMenu(this);
    menu->setAttribute(Qt::WA_DeleteOnClose);
    std::vector<EventView> calls;
    for (const Annotation& annotation : known->second.annotations)
        calls.insert(calls.end(), annotation.calls.begin(), annotation.calls.end());
    for (const EventView& each : calls) {
        const CallDetail* call = each.event->call();
        const auto callee = m_run->log().name(call->callee);
        const auto open = [this, callee, frame = call->inlined, shown = m_bytecode->listingModel().listing()] {
            if (frame == FrameId::None || shown != m_bytecode->listingModel().listing())
                m_navigation.go({.method = callee});
            else
                m_bytecode->select(frame, EntryBci);
        };
        menu->addAction(tr("Go to %1").arg(displayText(callee.java()).replace("&", "&&")), this, open);
    }
    if (menu->actions().size() > 1)
        return menu->popup(m_source->viewport()->mapToGlobal(m_source->visualRect(m_source->currentIndex()).center()));
    menu->deleteLater();
    if (!menu->isEmpty())
        menu->actions().front()->trigger();
}

} // namespace jitlens
