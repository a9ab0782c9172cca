#pragma once

#include "views/pages/page.h"

class QLabel;

namespace jitlens {

class ElidedLabel;
class FindingList;
class TextPane;

class FindingsPage : public Page
{
    Q_OBJECT

public:
    FindingsPage();

    // As HTML, JSON or text by the path's ending.
    void exportTo(const QString& path);

protected:
    Work work() override;
    void clear() override;

private:
    void showDetails();

    ElidedLabel* m_count;
    FindingList* m_list;
    TextPane* m_details;
    QWidget* m_body;
    QLabel* m_whyEmpty;
};

} // namespace jitlens
