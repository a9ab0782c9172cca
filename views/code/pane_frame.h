#pragma once

#include "model/assembly/assembly_builder.h"
#include "model/assembly/missing_code.h"
#include "views/common/widgets.h"

class QHBoxLayout;
class QScrollArea;

namespace jitlens {

// A code pane's title, notices and view. Without rows to show, it says why in the view's place.
class PaneFrame : public QWidget
{
    Q_OBJECT

public:
    PaneFrame(const QString& title, QWidget* view, QAction* addPlaces);

    void addButton(QAction* action);
    // While the action is checked, the graph stands in for the view.
    void addGraph(QWidget* graph, QAction* toggle);
    void setSubtitle(const QString& text, const QString& tooltip = {});
    void showView(const std::vector<Notice>& notices);
    void showReason(const Notice& notice);
    void showMissing(const JitLog& log, const MissingCode& missing);

signals:
    void placeChosen(jitlens::FrameRef place);

private:
    QVBoxLayout* startMessage(const std::string& text);

    QAction* m_addPlaces;
    QHBoxLayout* m_titleRow;
    ElidedLabel* m_subtitle;
    Banners* m_notices;
    QWidget* m_view; // or its graph
    QScrollArea* m_message;
};

} // namespace jitlens
