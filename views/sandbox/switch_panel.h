#pragma once

#include <QScrollArea>
#include <QVariantMap>

namespace jitlens {

// The sandbox's JVM flags, as controls.
class SwitchPanel : public QScrollArea
{
    Q_OBJECT

public:
    SwitchPanel();

    // By the controls' names, under which they are stored.
    QVariantMap values() const;
    void setValues(const QVariantMap& values);

    QStringList flags() const;
    bool wantsAssembly() const;

signals:
    void changed();

private:
    QList<QWidget*> m_controls;
};

} // namespace jitlens
