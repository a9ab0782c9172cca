#include "views/compare/code_pair.h"

#include "model/queries/heat_query.h"
#include "model/queries/inspection_query.h"
#include "model/queries/machine_code_query.h"
#include "views/code/assembly_view.h"
#include "views/code/pane_frame.h"
#include "views/code/source_view.h"
#include "views/text/assembly_text.h"
#include "views/text/display_text.h"

#include <QBoxLayout>

namespace jitlens {

CodePair::CodePair(Kind kind)
    : m_kind(kind)
{
    auto* layout = new QHBoxLayout(this);
    layout->setContentsMargins({});
    layout->setSpacing(1);
    for (const int side : {Old, New}) {
        const QString name = side == Old ? "old" : "new";
        if (kind == Kind::Source) {
            m_sources[side] = new SourceView;
            m_sources[side]->setObjectName(name + "Source");
            m_panes[side] = new PaneFrame(side == Old ? tr("Old source") : tr("New source"), m_sources[side], nullptr);
        } else {
            m_assemblies[side] = new AssemblyView;
            m_assemblies[side]->setObjectName(name + "Assembly");
            m_panes[side] =
                new PaneFrame(side == Old ? tr("Old assembly") : tr("New assembly"), m_assemblies[side], nullptr);
        }
        m_panes[side]->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Expanding);
        layout->addWidget(m_panes[side], 1);
    }
    connect(&m_decoding, &BackgroundJob::failed, this, [this](const QString& message) {
        for (PaneFrame* pane : m_panes)
            pane->showReason({Notice::Kind::Doubt, message.toStdString()});
    });
}

void CodePair::showFrames(const Both<SharedRun>& runs, const FramePair& frames)
{
    if (runs == m_runs && frames == m_frames)
        return;
    m_decoding.cancel();
    // The rows point into the runs.
    for (const int side : {Old, New}) {
        if (m_kind == Kind::Source)
            m_sources[side]->setSource({});
        else
            m_assemblies[side]->setCode(nullptr);
        m_panes[side]->setSubtitle({});
        if (frames[side])
            m_panes[side]->showView({});
        else
            m_panes[side]->showReason({Notice::Kind::Info, "This run has no code of the method."});
    }
    m_runs = runs;
    m_frames = frames;
    m_bcis = {};
    if (m_kind == Kind::Assembly)
        return decode();
    for (const int side : {Old, New}) {
        if (frames[side])
            showSource(side);
    }
}

void CodePair::showSource(int side)
{
    const Run& run = *m_runs[side];
    const SampledListing sampled = withSamples(run, withRemarks(run, run.listings().build(*m_frames[side])));
    m_sources[side]->setSource(sourceListing(run.log(), sampled.listing, run.sources()), sampled.heat);
    const SourceListing& source = m_sources[side]->source();
    m_panes[side]->setSubtitle(displayText(sampled.listing->sourceFile),
                               tooltipText(source.file ? source.file->origin : ""));
    if (source.file)
        m_panes[side]->showView(source.notices);
    else
        m_panes[side]->showReason(source.notices.front());
}

void CodePair::decode()
{
    m_decoding.start([this, runs = m_runs, frames = m_frames](BackgroundJob::Progress& /*progress*/) {
        Both<ListingCode> decoded;
        Both<std::shared_ptr<const CodeHeat>> heat;
        for (const int side : {Old, New}) {
            if (!frames[side])
                continue;
            // An inlined copy's code is part of its caller's.
            const JitLog& log = runs[side]->log();
            const FrameRef root{frames[side]->compilation};
            decoded[side] = queryMachineCode(*runs[side], {log.name(log.frame(root).method), root}).assembly;
            heat[side] = decoded[side].code ? codeHeatOf(*runs[side], *decoded[side].code) : nullptr;
        }
        return [this, decoded, heat] {
            for (const int side : {Old, New}) {
                if (const auto& code = decoded[side].code) {
                    m_panes[side]->setSubtitle(displayText(codeSummary(*code)));
                    m_panes[side]->showView(code->notices);
                    m_assemblies[side]->setCode(code, heat[side]);
                    markSide(side);
                } else if (m_frames[side]) {
                    m_panes[side]->showReason({Notice::Kind::Info, decoded[side].missing.reason});
                }
            }
        };
    });
}

void CodePair::mark(const Both<std::optional<int>>& bcis)
{
    m_bcis = bcis;
    markSide(Old);
    markSide(New);
}

void CodePair::markSide(int side)
{
    if (!m_frames[side])
        return;
    CodeSpot spot;
    spot.frame = m_frames[side]->frame;
    if (m_bcis[side])
        spot.bcis = {*m_bcis[side]};
    if (m_kind == Kind::Assembly) {
        if (const int row = m_assemblies[side]->mark(LinkedView::Trigger::Selection, spot); row >= 0)
            m_assemblies[side]->reveal(row);
    } else if (const int row = m_sources[side]->rowOf(spot); row >= 0) {
        m_sources[side]->selectRow(row);
        m_sources[side]->reveal(row);
    }
}

} // namespace jitlens
