#pragma once

#include "app/recording/recorded_jvms.h"
#include "views/jobs/background_job.h"

#include <QWidget>

class QCheckBox;
class QComboBox;
class QLabel;

namespace jitlens {

// Switches between the JVMs of a recording. It shows only if there are several, or if the JVM is a fork of JMH.
class JvmBar : public QWidget
{
    Q_OBJECT

public:
    JvmBar();

    void setLog(const QString& log, bool skipsWarmUp);

signals:
    void chosen(const QString& log, bool skipsWarmUp);

private:
    void showJvms(const QString& log, const QList<LoggedJvm>& jvms);
    void choose();

    QList<LoggedJvm> m_jvms;
    QComboBox* m_list;
    QCheckBox* m_skipWarmUp;
    QLabel* m_hint;
    BackgroundJob m_reading;
};

} // namespace jitlens
