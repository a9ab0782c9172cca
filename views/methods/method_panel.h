#pragma once

#include "views/methods/method_tree.h"

class QLabel;
class QLineEdit;
class QToolButton;

namespace jitlens {

// The method tree with its search field and filters.
class MethodPanel : public QWidget
{
    Q_OBJECT

public:
    explicit MethodPanel(Navigation& navigation);

    void setRun(const SharedRun& run);
    // A later snapshot of the same run. The tree stays as the user has unfolded and scrolled it.
    void follow(const SharedRun& run);
    void focusSearch();
    void clearFilters();

signals:
    // The user is done choosing, and wants to read.
    void accepted();
    void ownerCorrected(const QString& pattern, bool isApp);

protected:
    bool eventFilter(QObject* watched, QEvent* event) override;

private:
    MethodFilter filter() const;
    void applyFilter();
    std::vector<MethodName> matchingSampled() const;
    void revealCurrent();
    void open(const MethodName& method);
    bool openBestMatch();

    Navigation& m_navigation;
    SharedRun m_run;
    std::vector<MethodName> m_sampled; // and never compiled
    QLineEdit* m_search;
    QToolButton* m_myCode;
    QToolButton* m_topTier;
    QToolButton* m_deoptimised;
    QLabel* m_count;
    QToolButton* m_hottestFirst;
    MethodTree* m_tree;
};

} // namespace jitlens
