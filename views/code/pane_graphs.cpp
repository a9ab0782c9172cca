#include "views/code/pane_graphs.h"

#include "views/code/graph_view.h"

namespace jitlens {
namespace {

bool isSelectedRow(const LinkedView& view, int row)
{
    return view.markOf(LinkedView::Trigger::Selection, row) != LinkStrength::None;
}

} // namespace

void linkBytecodeGraph(CodePanes& panes, GraphView& graph)
{
    BytecodeView& view = panes.bytecode();
    const BytecodeModel& model = view.listingModel();
    // Expanding a call resets the model too.
    const auto refill = [&, shown = std::weak_ptr<const Listing>()]() mutable {
        if (model.listing() && shown.lock() == model.listing())
            return;
        shown = model.listing();
        if (!model.listing())
            return graph.setSource({});
        graph.setSource([run = panes.run(), sampled = SampledListing{model.listing(), model.heat()}] {
            return graphText(run->log(), queryBytecodeGraph(*run, sampled));
        });
    };
    QObject::connect(&model, &QAbstractItemModel::modelReset, &graph, refill);
    QObject::connect(&view, &LinkedView::selectionMarked, &graph, [&] {
        std::set<std::uint64_t> bcis;
        int outermostBci = 0;
        for (int row = 0; row < model.rowCount(); ++row) {
            if (model.rows()[row].depth == 0)
                outermostBci = std::max(model.rows()[row].bci(), 0);
            if (isSelectedRow(view, row))
                bcis.insert(outermostBci);
        }
        graph.mark(std::move(bcis));
    });
    QObject::connect(&graph, &GraphView::placePicked, &view,
                     [&](std::uint64_t bci) { view.select(FrameId::None, static_cast<int>(bci)); });
}

void linkAssemblyGraph(CodePanes& panes, GraphView& graph)
{
    AssemblyView& view = panes.assembly();
    const auto refill = [&, shown = std::weak_ptr<const MachineCode>()]() mutable {
        if (view.code() && shown.lock() == view.code())
            return;
        shown = view.code();
        if (!view.code())
            return graph.setSource({});
        graph.setSource(
            [run = panes.run(), code = view.code()] { return graphText(run->log(), queryMachineGraph(*run, code)); });
    };
    QObject::connect(view.model(), &QAbstractItemModel::modelReset, &graph, refill);
    const auto mark = [&](int pickedRow) {
        std::set<std::uint64_t> addresses;
        for (int row = 0; row < view.model()->rowCount(); ++row) {
            if (view.instructionAt(row) && (pickedRow < 0 ? isSelectedRow(view, row) : row == pickedRow))
                addresses.insert(view.instructionAt(row)->address);
        }
        graph.mark(std::move(addresses));
    };
    QObject::connect(&view, &LinkedView::selectionMarked, &graph, [mark] { mark(-1); });
    // After the counterparts, which it replaces.
    QObject::connect(&view, &LinkedView::rowPicked, &graph, mark, Qt::QueuedConnection);
    QObject::connect(&graph, &GraphView::placePicked, &view,
                     [&](std::uint64_t address) { view.selectInstruction(view.code()->indexFrom(address)); });
}

} // namespace jitlens
