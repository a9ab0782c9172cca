#pragma once

#include "model/reports/sampled_code.h"
#include "views/pages/page.h"

class QLabel;

namespace jitlens {

class Banners;
class FlamePanel;
class SplitBar;
class TableView;
struct ProfileResult;

// The samples: their split, hot methods and lines with callers and callees, and the flame graph.
class ProfilePage : public Page
{
    Q_OBJECT

public:
    ProfilePage();

    bool followsMethod() const override { return m_code != nullptr; }

protected:
    Work work() override;
    void clear() override;
    void showMethod() override;

private:
    void showResult(const ProfileResult& result);
    void showNeighboursOf(const std::optional<MethodName>& method);

    QLabel* m_whyEmpty;
    Banners* m_notices;
    QLabel* m_basis;
    SplitBar* m_split;
    TableView* m_methods;
    TableView* m_lines;
    TableView* m_threads;
    TableView* m_callers;
    TableView* m_callees;
    FlamePanel* m_flame;
    QWidget* m_content = nullptr;
    SharedSampledCode m_code;
    // Whose callers and callees are shown, and the method that was open when that was last looked at.
    std::optional<MethodName> m_selected;
    std::optional<MethodName> m_open;
    BackgroundJob m_neighbours{tr("The callers do not fit into the machine's memory. Narrow them with a filter.")};
};

} // namespace jitlens
