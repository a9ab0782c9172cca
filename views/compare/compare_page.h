#pragma once

#include "model/compare/paired_listing.h"
#include "views/pages/page.h"

class QLabel;
class QPushButton;
class QToolButton;

namespace jitlens {

class CompareStart;
class ElidedLabel;
class PairPane;
class TableView;

// The open log against another, or two compilations of the open method. Until the user asks for either, it offers both.
class ComparePage : public Page
{
    Q_OBJECT

public:
    ComparePage();

    // A null run ends any comparison.
    void setOther(const SharedRun& other);
    bool hasOther() const { return m_other != nullptr; }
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
    bool isComparing() const { return m_other || m_comparesCompilations; }
    void chooseOtherLog();
    void updateHead();
    void updateStart();
    void showDiff(Diff diff);
    void listChanges();
    void showChange();
    void showFrames(const FramePair& frames);

    std::optional<Location> locationOfRow(const PairedRow& row) const;
    void exportTo(const QString& path);

    SharedRun m_other;
    bool m_comparesCompilations = false;
    bool m_isSwapped = false;
    std::shared_ptr<Comparison> m_comparison;
    // What m_comparison was made from.
    Both<SharedRun> m_compared;
    Filter m_comparedFilter;
    Diff m_diff;
    std::optional<MethodName> m_shownMethod;

    QLabel* m_samples;
    ElidedLabel* m_names;
    QPushButton* m_swap;

    QToolButton* m_setApart;
    QLabel* m_settings;
    TableView* m_changes;
    PairPane* m_pair;
    CompareStart* m_start;
    QWidget* m_result = nullptr;
};

} // namespace jitlens
