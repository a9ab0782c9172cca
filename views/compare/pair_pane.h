#pragma once

#include "model/compare/paired_listing.h"
#include "views/compare/code_pair.h"

#include <QWidget>

class QButtonGroup;
class QComboBox;
class QLabel;

namespace jitlens {

class ElidedLabel;
class PairView;

// A method side by side, with a choice of compilation over each side.
class PairPane : public QWidget
{
    Q_OBJECT

public:
    PairPane();

    void showFrames(Comparison& comparison, const Both<SharedRun>& runs, const FramePair& frames);
    void showMessage(const QString& text);
    const FramePair& frames() const { return m_frames; }
    PairView& view() const { return *m_view; }

signals:
    // By the user.
    void framesChosen(const jitlens::FramePair& frames);

private:
    void fillChooser(int side, const PairedListing& pair);
    // Shows the bytecode, the source or the assembly, whichever is chosen.
    void showChosenForm();

    Both<SharedRun> m_runs;
    FramePair m_frames;
    Both<std::vector<FrameRef>> m_choices;
    ElidedLabel* m_title;
    Both<QComboBox*> m_choosers;
    Both<ElidedLabel*> m_notes;
    QWidget* m_head = nullptr;
    PairView* m_view;
    QButtonGroup* m_forms;
    // By CodePair::Kind. Each is made when it is first chosen.
    std::array<CodePair*, 2> m_codePairs{};
    QLabel* m_message;
};

} // namespace jitlens
