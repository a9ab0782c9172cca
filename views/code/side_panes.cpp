#include "views/code/side_panes.h"

#include "model/analysis/compilation_text.h"
#include "model/assembly/code_positions.h"
#include "model/text/wording.h"
#include "views/text/display_text.h"

#include <utility>

namespace jitlens {
namespace {

// Unfolding costs time for each row, so very large trees start with their top levels.
void unfold(NodeView& view)
{
    constexpr int mostRows = 5000;
    if (view.nodes().nodeCount() <= mostRows)
        view.expandAll();
    else
        view.expandToDepth(1);
}

Cell decisionCell(const JitLog& log, const EventView& event)
{
    const auto annotation = annotate(log, event);
    return {annotation.mark, annotationRuns(annotation)};
}

} // namespace

void SidePane::setListing(const Session& session, std::shared_ptr<const Listing> listing)
{
    nodes().setNodes({}, {});
    m_session = session;
    m_listing = std::move(listing);
    m_isStale = m_listing != nullptr;
    setEmptyText({});
    if (isVisible())
        fillIfStale();
}

void SidePane::showEvent(QShowEvent* event)
{
    NodeView::showEvent(event);
    fillIfStale();
}

void SidePane::fillIfStale()
{
    if (std::exchange(m_isStale, false))
        fill(m_session, *m_listing);
}

InlineTreePane::InlineTreePane()
{
    setObjectName("inlineTree");
    const auto pick = [this](int node) { emit sitePicked(m_calls[node].event->frame, m_calls[node].event->bci); };
    connect(this, &NodeView::nodePicked, this, pick);
    connect(this, &NodeView::nodeActivated, this, pick);
}

void InlineTreePane::fill(const Session& session, const Listing& listing)
{
    setEmptyText(listing.frame ? tr("The log holds no call from this code.") : tr("This method was not compiled."));
    if (!listing.frame)
        return;
    const JitLog& log = *session.log;
    const Compilation& compilation = log.compilation(listing.frame->compilation);
    std::map<FrameId, std::vector<const Event*>> callsByFrame;
    for (const Event& event : compilation.decisions.events) {
        if (event.call() && event.isFinal())
            callsByFrame[event.frame].push_back(&event);
    }

    m_calls.clear();
    std::vector<int> parents;
    std::vector<std::pair<FrameId, int>> pending{{listing.frame->frame, NodeModel::NoNode}};
    while (!pending.empty()) {
        const auto [frame, parent] = pending.back();
        pending.pop_back();
        auto calls = std::exchange(callsByFrame[frame], {});
        // C2 parses a loop's head twice. Both copies of a call there share one frame, and so one row.
        std::set<std::tuple<int, EventKind, MethodId, FrameId, StringId>> seen;
        std::erase_if(calls, [&](const Event* each) {
            return !seen.emplace(each->bci, each->kind, each->call()->callee, each->call()->inlined, each->reason)
                        .second;
        });
        std::stable_sort(calls.begin(), calls.end(),
                         [](const Event* left, const Event* right) { return left->bci < right->bci; });
        for (const Event* call : calls) {
            if (call->call()->inlined != FrameId::None)
                pending.emplace_back(call->call()->inlined, static_cast<int>(m_calls.size()));
            m_calls.push_back({&compilation, call});
            parents.push_back(parent);
        }
    }
    const auto code = session.assemblies->build(listing.frame->compilation);
    const auto bytes =
        code->hasAllPositions ? bytesByFrame(*code, compilation.decisions.frames.size()) : std::vector<int>();
    nodes().setNodes(parents, [this, &log, bytes](int node) {
        const EventView& call = m_calls[node];
        Cell cell = decisionCell(log, call);
        const auto callee = log.name(call.event->call()->callee);
        // The decision's words name the callee only where it was inlined.
        if (joined(cell.runs).find(printable(callee.brief())) == std::string::npos)
            cell.runs.insert(cell.runs.begin(), {printable(callee.brief()) + "  "});
        if (const auto frame = toIndex(call.event->call()->inlined); frame < bytes.size()) {
            cell.badges = {{grouped(bytes[frame]) + " B native", Ink::Dim, true}};
            cell.tooltip = joined(cell.runs) + ". About " + counted(bytes[frame], "byte")
                           + " of machine code, with what it inlined.";
        }
        cell.badges.push_back({"@" + std::to_string(call.event->bci), Ink::Dim});
        return cell;
    });
    unfold(*this);
}

InlinedIntoPane::InlinedIntoPane(Navigation& navigation)
{
    setObjectName("inlinedInto");
    setRootIsDecorated(false);

    // Queued, since going there refills this pane.
    connect(this, &NodeView::nodeActivated, this, [this, &navigation](int node) {
        QMetaObject::invokeMethod(
            &navigation, [&navigation, place = locationOf(*m_log, m_verdicts[node])] { navigation.go(place); },
            Qt::QueuedConnection);
    });
}

void InlinedIntoPane::fill(const Session& session, const Listing& listing)
{
    setEmptyText(tr("No compiled code in the log calls this method by name."));
    m_log = session.log.get();
    const auto method = m_log->findMethod(listing.method);
    m_verdicts = method ? verdictsOnCallsTo(*m_log, *method) : std::vector<EventView>();
    nodes().setNodes(std::vector(m_verdicts.size(), NodeModel::NoNode), [this](int node) {
        const EventView& verdict = m_verdicts[node];
        auto path = verdict.path();
        path.push_back(verdict.site());
        Cell cell = decisionCell(*m_log, verdict);
        cell.tooltip = pathText(*m_log, path) + ": " + joined(cell.runs);
        // The callee is the same in every row.
        cell.runs.resize(verdict.event->kind == EventKind::InlineFail ? 2 : 1);
        cell.runs.insert(cell.runs.begin(), {printable(pathText(*m_log, {verdict.site()})) + "  "});
        if (path.size() > 1)
            cell.runs.push_back({"  within " + printable(m_log->name(verdict.compilation->method).brief()), Ink::Dim});
        cell.badges = {{compilationLabel(*verdict.compilation), Ink::Dim, true}};
        return cell;
    });
}

JournalPane::JournalPane()
{
    setObjectName("journal");
}

void JournalPane::fill(const Session& session, const Listing& listing)
{
    m_journal = listing.frame ? session.journals->journal(session.log->compilation(listing.frame->compilation))
                              : Journal{.problem = "This method was not compiled."};
    setEmptyText(displayText(m_journal.problem));
    std::vector<int> parents(m_journal.tags.size());
    std::transform(m_journal.tags.begin(), m_journal.tags.end(), parents.begin(),
                   [](const JournalTag& tag) { return tag.parent; });
    nodes().setNodes(parents, [this](int node) {
        const JournalTag& tag = m_journal.tags[node];
        return Cell{.runs = {{printable(tag.name) + "  ", Ink::Opcode, true},
                             {tag.meaning.empty() ? "" : printable(tag.meaning) + "  "},
                             {printable(tag.attributes), Ink::Dim}}};
    });
    unfold(*this);
}

} // namespace jitlens
