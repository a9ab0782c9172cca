#include "views/code/side_panes.h"

#include "model/analysis/compilation_text.h"
#include "model/queries/listing_query.h"
#include "model/text/wording.h"
#include "views/text/display_text.h"
#include "views/text/heat_text.h"

#include <algorithm>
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

Cell cellOf(const Annotation& annotation)
{
    return {.mark = annotation.mark, .runs = annotationRuns(annotation), .tone = annotation.tone};
}

HeatColumn heatOfCalls(const ListingHeat* heat, const std::vector<EventView>& calls)
{
    if (!heat)
        return {};
    std::vector<RowHeat> rows;
    rows.reserve(calls.size());
    for (const EventView& call : calls) {
        const FrameId inlined = call.event->call()->inlined;
        rows.push_back(inlined == FrameId::None ? heat->ofCall(call.event->frame, call.event->bci) : heat->of(inlined));
    }
    return {std::move(rows), heat->base()};
}

} // namespace

void SidePane::setListing(const SharedRun& run, SampledListing sampled)
{
    nodes().setNodes({}, {});
    m_run = run;
    m_sampled = std::move(sampled);
    m_isStale = m_sampled.listing != nullptr;
    setEmptyText({});
    if (isVisible())
        fillIfStale();
}

std::optional<PlaceInSource> SidePane::currentPlace() const
{
    const EventView* call = currentIndex().isValid() ? callAt(nodes().nodeAt(currentIndex())) : nullptr;
    if (!call)
        return std::nullopt;
    return queryPlaceInSource(run(), locationOf(run().log(), *call));
}

void SidePane::showEvent(QShowEvent* event)
{
    NodeView::showEvent(event);
    fillIfStale();
}

void SidePane::fillIfStale()
{
    if (std::exchange(m_isStale, false))
        fill(*m_sampled.listing);
}

InlineTreePane::InlineTreePane()
{
    setObjectName("inlineTree");
    const auto pick = [this](int node) {
        const Event& call = *m_tree->calls()[node].event;
        emit sitePicked(call.frame, call.bci);
    };
    connect(this, &NodeView::nodePicked, this, pick);
    connect(this, &NodeView::nodeActivated, this, pick);
}

void InlineTreePane::setNativeBytes(const std::vector<int>& byFrame)
{
    m_nativeBytes = byFrame;
    viewport()->update();
}

void InlineTreePane::fill(const Listing& listing)
{
    setEmptyText(listing.frame ? tr("This code calls no other method, as far as the log tells.")
                               : tr("This method was not compiled."));
    if (!listing.frame)
        return;
    m_tree.emplace(run().listings(), listing, heat());
    m_heat = heatOfCalls(heat(), m_tree->calls());
    nodes().setNodes(m_tree->parents(), [this](int node) {
        const EventView& call = m_tree->calls()[node];
        Cell cell = cellOf(m_tree->annotationOf(node));
        if (const auto frame = toIndex(call.event->call()->inlined); frame < m_nativeBytes.size()) {
            cell.badges = {{grouped(m_nativeBytes[frame]) + " B of code", Ink::Dim, true}};
            cell.tooltip = joined(cell.runs) + ". About " + counted(m_nativeBytes[frame], "byte")
                           + " of machine code, with what it inlined.";
        }
        const auto line = run().log().name(call.site().method).lineAt(call.event->bci);
        cell.badges.push_back({line.empty() ? "bci " + std::to_string(call.event->bci) : printable(line), Ink::Dim});
        if (m_heat.isShown())
            addHeat(cell, node);
        return cell;
    });
    unfold(*this);
}

void InlineTreePane::addHeat(Cell& cell, int node) const
{
    cell.heat = {m_heat.at(node), m_heat.base, m_heat.fullBar};
    if (cell.tooltip.empty())
        cell.tooltip = joined(cell.runs) + '.';
    for (const std::string& sentence : heatSentences(m_heat, node))
        cell.tooltip += ' ' + sentence;
}

InlinedIntoPane::InlinedIntoPane(Navigation& navigation)
{
    setObjectName("inlinedInto");
    setRootIsDecorated(false);

    // Queued, since going there refills this pane.
    connect(this, &NodeView::nodeActivated, this, [this, &navigation](int node) {
        QMetaObject::invokeMethod(
            &navigation, [&navigation, place = locationOf(run().log(), m_verdicts[node])] { navigation.go(place); },
            Qt::QueuedConnection);
    });
}

void InlinedIntoPane::fill(const Listing& listing)
{
    setEmptyText(tr("No compiled code in the log calls this method by name."));

    const auto method = run().log().findMethod(listing.method);
    m_verdicts = method ? verdictsOnCallsTo(run().log(), *method) : std::vector<EventView>();
    nodes().setNodes(std::vector(m_verdicts.size(), NodeModel::NoNode), [this](int node) {
        const EventView& verdict = m_verdicts[node];
        auto path = verdict.path();
        path.push_back(verdict.site());
        Cell cell = cellOf(annotate(run().log(), verdict));
        cell.tooltip = pathText(run().log(), path) + ": " + joined(cell.runs);
        // The callee is the same in every row.
        cell.runs.resize(verdict.event->kind == EventKind::InlineFail ? 2 : 1);
        cell.runs.insert(cell.runs.begin(), {printable(pathText(run().log(), {verdict.site()})) + "  "});
        if (path.size() > 1)
            cell.runs.push_back(
                {"  within " + printable(run().log().name(verdict.compilation->method).brief()), Ink::Dim});
        cell.badges = {{compilationLabel(*verdict.compilation), Ink::Dim, true}};
        return cell;
    });
}

JournalPane::JournalPane()
{
    setObjectName("journal");
}

void JournalPane::fill(const Listing& listing)
{
    m_journal =
        listing.frame ? run().journal(listing.frame->compilation) : Journal{.problem = "This method was not compiled."};
    setEmptyText(displayText(m_journal.problem));
    std::vector<int> parents(m_journal.tags.size());
    std::ranges::transform(m_journal.tags, parents.begin(), [](const JournalTag& tag) { return tag.parent; });
    nodes().setNodes(parents, [this](int node) {
        const JournalTag& tag = m_journal.tags[node];
        return Cell{.runs = {{printable(tag.name) + "  ", Ink::Opcode, true},
                             {tag.meaning.empty() ? "" : printable(tag.meaning) + "  "},
                             {printable(tag.attributes), Ink::Dim}}};
    });
    unfold(*this);
}

} // namespace jitlens
