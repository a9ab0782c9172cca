#include "views/common/progress_strip.h"

#include <QBoxLayout>
#include <QProgressBar>
#include <QPushButton>
#include <QTimer>

namespace jitlens {

ProgressStrip::ProgressStrip(QFutureWatcherBase& work)
    : m_text(new ElidedLabel(Qt::ElideMiddle))
{
    setObjectName("banner");
    auto* bar = new QProgressBar;
    bar->setTextVisible(false);
    auto* cancel = new QPushButton(tr("Cancel"));
    cancel->setObjectName("cancel");
    cancel->setShortcut(Qt::Key_Escape);
    auto* layout = new QHBoxLayout(this);
    layout->setContentsMargins(10, 5, 6, 5);
    layout->addWidget(m_text);
    layout->addWidget(bar, 1);
    layout->addWidget(cancel);
    hide();

    // Most work is over before a strip could be read, and would only make the window jump.
    auto* delay = new QTimer(this);
    delay->setSingleShot(true);
    delay->setInterval(150);
    connect(delay, &QTimer::timeout, this, [this, &work] { setVisible(work.isRunning() && !work.isCanceled()); });
    connect(&work, &QFutureWatcherBase::started, delay, qOverload<>(&QTimer::start));
    connect(&work, &QFutureWatcherBase::finished, this, &QWidget::hide);
    connect(&work, &QFutureWatcherBase::canceled, this, &QWidget::hide);
    connect(&work, &QFutureWatcherBase::progressRangeChanged, bar, &QProgressBar::setRange);
    connect(&work, &QFutureWatcherBase::progressValueChanged, bar, &QProgressBar::setValue);
    connect(cancel, &QPushButton::clicked, &work, &QFutureWatcherBase::cancel);
}

} // namespace jitlens
