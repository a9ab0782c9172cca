#pragma once

#include "model/queries/heat_query.h"
#include "views/common/navigation.h"
#include "views/common/widgets.h"

class QComboBox;

namespace jitlens {

// Names the listing, and lets the user choose among the method's compilations.
class CodeHeader : public QFrame
{
    Q_OBJECT

public:
    CodeHeader(QAction* back, QAction* forward, const QList<QAction*>& paneToggles, QAction* exportListing);

    void showListing(const Run& run, const SampledListing& sampled);
    void clear();
    void openChooser();

signals:
    void frameChosen(jitlens::FrameRef frame);

private:
    ElidedLabel* m_package;
    ElidedLabel* m_title;
    QComboBox* m_chooser;
    ElidedLabel* m_life;
    ElidedLabel* m_heat;
    std::vector<FrameRef> m_choices;
};

} // namespace jitlens
