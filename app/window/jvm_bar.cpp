#include "app/window/jvm_bar.h"

#include "views/common/widgets.h"
#include "views/text/display_text.h"

#include <QCheckBox>
#include <QComboBox>
#include <QFileInfo>

namespace jitlens {

JvmBar::JvmBar()
    : m_list(new QComboBox)
    , m_skipWarmUp(new QCheckBox(tr("Leave out the warm-up")))
    , m_hint(plainLabel({}, true))
    , m_reading(tr("The list of the recording's JVMs does not fit into memory."))
{
    constexpr int listCharacters = 50;
    m_list->setObjectName("jvmList");
    m_list->setAccessibleName(tr("JVM of the recording"));
    m_list->setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
    m_list->setMinimumContentsLength(listCharacters);
    m_skipWarmUp->setObjectName("skipWarmUp");
    m_skipWarmUp->setToolTip(tr("Counts only the samples of JMH's measurement iterations."));
    QFrame* row = toolRow({plainLabel(tr("JVM")), m_list, m_skipWarmUp, m_hint}, m_hint);
    fill(this, {row}, row);
    hide();
    connect(m_list, &QComboBox::activated, this, &JvmBar::choose);
    connect(m_skipWarmUp, &QCheckBox::clicked, this, &JvmBar::choose);
}

void JvmBar::setLog(const QString& log, bool skipsWarmUp)
{
    m_skipWarmUp->setChecked(skipsWarmUp);
    m_reading.start([this, log](BackgroundJob::Progress& /*progress*/) {
        return [this, log, jvms = jvmsBeside(log)] { showJvms(log, jvms); };
    });
}

void JvmBar::showJvms(const QString& log, const QList<LoggedJvm>& jvms)
{
    m_jvms = jvms;
    m_list->clear();
    for (const LoggedJvm& jvm : jvms) {
        m_list->addItem(displayLines(jvm.title + "   " + QFileInfo(jvm.log).fileName()));
        if (jvm.log == log)
            m_list->setCurrentIndex(m_list->count() - 1);
    }
    const bool isBenchmark = jvms.value(m_list->currentIndex()).isBenchmark();
    m_skipWarmUp->setVisible(isBenchmark);
    const bool isLauncher = !isBenchmark && std::ranges::any_of(jvms, &LoggedJvm::isBenchmark);
    m_hint->setText(isLauncher ? tr("This JVM only started the benchmarks. Choose one from the list.") : QString());
    setVisible(jvms.size() > 1 || isBenchmark);
}

void JvmBar::choose()
{
    const LoggedJvm jvm = m_jvms.value(m_list->currentIndex());
    emit chosen(jvm.log, jvm.isBenchmark() && m_skipWarmUp->isChecked());
}

} // namespace jitlens
