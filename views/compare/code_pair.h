#pragma once

#include "model/compare/change.h"
#include "model/run/run.h"
#include "views/jobs/background_job.h"

#include <QWidget>

namespace jitlens {

class AssemblyView;
class PaneFrame;
class SourceView;

// The source or the machine code of two compilations, side by side.
class CodePair : public QWidget
{
    Q_OBJECT

public:
    enum class Kind : std::uint8_t { Source, Assembly };

    explicit CodePair(Kind kind);

    void showFrames(const Both<SharedRun>& runs, const FramePair& frames);
    // Marks and reveals the code of each side's instruction.
    void mark(const Both<std::optional<int>>& bcis);

private:
    void showSource(int side);
    void decode();
    void markSide(int side);

    Kind m_kind;
    Both<SharedRun> m_runs;
    FramePair m_frames;
    Both<std::optional<int>> m_bcis;
    Both<PaneFrame*> m_panes{};
    // Only those of its kind are there.
    Both<SourceView*> m_sources{};
    Both<AssemblyView*> m_assemblies{};
    BackgroundJob m_decoding{tr("This machine code does not fit into the machine's memory.")};
};

} // namespace jitlens
