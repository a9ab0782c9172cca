#pragma once

#include "views/profile/flame_view.h"

class QLineEdit;

namespace jitlens {

class ElidedLabel;

// A flame graph with its search, legend and export.
class FlamePanel : public QWidget
{
    Q_OBJECT

public:
    FlamePanel();

    FlameView& view() const { return *m_view; }
    // As PNG or SVG by the path's ending, as it is zoomed and searched.
    void exportTo(const QString& path);

signals:
    void locationChosen(const jitlens::Location& location);
    void problemFound(const QString& message);

protected:
    bool eventFilter(QObject* watched, QEvent* event) override;

private:
    void showState();

    FlameView* m_view;
    ElidedLabel* m_status;
    QLineEdit* m_search;
    QWidget* m_legend;
    ElidedLabel* m_note;
};

} // namespace jitlens
