#pragma once

#include "model/findings/finding.h"

#include <QListView>

namespace jitlens {

// Findings on two lines each. Enter or a double click goes to the code.
class FindingList : public QListView
{
    Q_OBJECT

public:
    FindingList();

    // The same finding stays selected.
    void setFindings(std::vector<Finding> findings);
    const std::vector<Finding>& findings() const { return m_findings; }
    const Finding* current() const;
    int rowHeight() const;

signals:
    void locationChosen(const jitlens::Location& location);
    void findingSelected();

protected:
    void currentChanged(const QModelIndex& current, const QModelIndex& previous) override;

private:
    std::vector<Finding> m_findings;
};

} // namespace jitlens
