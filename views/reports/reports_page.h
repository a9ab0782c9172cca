#pragma once

#include "views/pages/page.h"

class QListWidget;

namespace jitlens {

class FiguresView;

class ReportsPage : public Page
{
    Q_OBJECT

public:
    ReportsPage();

protected:
    Work work() override;
    void clear() override;

private:
    QListWidget* m_list;
    FiguresView* m_figures;
};

} // namespace jitlens
