#pragma once

#include "model/compare/paired_listing.h"
#include "views/pages/page.h"

class QLabel;
class QPushButton;
class QToolButton;

namespace jitlens {

class ElidedLabel;
class PairPane;
class TableView;

// The open log against another, or else two compilations of the open method.
class ComparePage : public Page
{
    Q_OBJECT

public:
    ComparePage();

    // A null run ends the comparison of runs.
    void setOther(const SharedRun& other);
    bool followsMethod() const override { return true; }

signals:
    void otherLogChosen(const QString& path);

protected:
    Work work() override;
    void clear() override;
    void showMethod() override;

private:
    int openSide() const { return m_isSwapped ? Old : New; }
    Both<SharedRun> runs() const;
    void updateHead();
    void showDiff(Diff diff);
    void listChanges();
    void showChange();
    void showFrames(const FramePair& frames);

    void openRow(const PairedRow& row);
    void exportTo(const QString& path);

    SharedRun m_other;
    bool m_isSwapped = false;
    std::shared_ptr<Comparison> m_comparison;
    // What m_comparison was made from.
    Both<SharedRun> m_compared;
    Filter m_comparedFilter;
    Diff m_diff;
    std::optional<MethodName> m_shownMethod;

    ElidedLabel* m_names;
    QPushButton* m_swap;
    QPushButton* m_forget;
    QToolButton* m_setApart;
    QLabel* m_settings;
    TableView* m_changes;
    PairPane* m_pair;
};

} // namespace jitlens
