#pragma once

#include "model/queries/finding_arrangement.h"
#include "model/queries/place_query.h"

#include <QListView>

class QMenu;

namespace jitlens {

class HiddenFindings;

// Findings on two lines each, with a context menu. Enter or a double click goes to the code.
class FindingList : public QListView
{
    Q_OBJECT

public:
    explicit FindingList(HiddenFindings& hidden);

    // The same finding stays selected.
    void setFindings(std::vector<ListedFinding> findings);
    const std::vector<ListedFinding>& findings() const { return m_findings; }
    const ListedFinding* current() const;
    // Without a heading.
    int rowHeight() const;

signals:
    void locationChosen(const jitlens::Location& location);
    void findingSelected();
    // For the page to add its own actions.
    void menuOpening(QMenu* menu);

protected:
    void currentChanged(const QModelIndex& current, const QModelIndex& previous) override;
    void keyPressEvent(QKeyEvent* event) override;

private:
    std::optional<PlaceInSource> currentPlace() const;
    void fillMenu(QMenu& menu);
    void addHidingActions(QMenu& menu, const ListedFinding& listed);
    QString currentAsText() const;

    HiddenFindings& m_hidden;
    std::vector<ListedFinding> m_findings;
};

} // namespace jitlens
