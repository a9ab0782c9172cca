#include "views/compare/compare_start.h"

#include "views/common/widgets.h"
#include "views/text/display_text.h"

#include <QBoxLayout>
#include <QPushButton>

namespace jitlens {

CompareStart::CompareStart()
    : m_aboutMethod(wrappedLabel({}))
    , m_compareCompilations(new QPushButton(tr("Compare Its Compilations")))
{
    setObjectName("compareStart");
    m_compareCompilations->setObjectName("compareCompilations");
    auto* chooseLog = new QPushButton(tr("Choose the Older Log…"));
    auto* runs = new QVBoxLayout;
    runs->addWidget(chooseLog, 0, Qt::AlignLeft);
    auto* compilations = new QVBoxLayout;
    compilations->addWidget(m_aboutMethod);
    compilations->addWidget(m_compareCompilations, 0, Qt::AlignLeft);

    auto* cards = new QVBoxLayout(this);
    cards->setContentsMargins(12, 12, 12, 12);
    cards->setSpacing(10);
    cards->addWidget(card(tr("Compare this run with an older one"),
                          tr("Did a change to your code, your flags or the JDK make it slower? See what is no longer "
                             "inlined, what is newly allocated, and what deoptimises now."),
                          runs));
    cards->addWidget(card(tr("Compare two compilations of one method"),
                          tr("The JVM compiles a hot method more than once: quickly with C1, then thoroughly with C2, "
                             "and again after a deoptimisation. See what it did differently."),
                          compilations));
    cards->addStretch();
    setFocusProxy(chooseLog);
    setMethod({}, 0);

    connect(chooseLog, &QPushButton::clicked, this, &CompareStart::logRequested);
    connect(m_compareCompilations, &QPushButton::clicked, this, &CompareStart::compilationsRequested);
}

void CompareStart::setMethod(const std::optional<MethodName>& method, std::size_t compilations)
{
    m_compareCompilations->setEnabled(compilations > 1);
    if (!method)
        return m_aboutMethod->setText(tr("Select a method at the left."));
    const QString name = displayText(method->java());
    m_aboutMethod->setText(
        compilations > 1 ? tr("%1 has %2 compilations.").arg(name, QString::number(compilations))
                         : tr("%1 has fewer than two compilations. Select another method at the left.").arg(name));
}

} // namespace jitlens
