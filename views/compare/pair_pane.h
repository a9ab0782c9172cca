#pragma once

#include "model/compare/paired_listing.h"

#include <QWidget>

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

    void showFrames(Comparison& comparison, const FramePair& frames);
    void showMessage(const QString& text);
    const FramePair& frames() const { return m_frames; }
    PairView& view() const { return *m_view; }

signals:
    // By the user.
    void framesChosen(const jitlens::FramePair& frames);

private:
    void fillChooser(int side, const PairedListing& pair);

    FramePair m_frames;
    Both<std::vector<FrameRef>> m_choices;
    ElidedLabel* m_title;
    Both<QComboBox*> m_choosers;
    Both<ElidedLabel*> m_notes;
    QWidget* m_head = nullptr;
    PairView* m_view;
    QLabel* m_message;
};

} // namespace jitlens
