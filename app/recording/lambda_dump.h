#pragma once

#include <QSet>
#include <QString>

namespace jitlens {

// The folder into which JDK 21 and later dump their lambdas' classes. It lies among the user's files, and other runs
// may use it too.
class LambdaDump
{
public:
    explicit LambdaDump(const QString& workingFolder);

    // The JVM would die without it.
    bool isWritable() const { return m_isWritable; }
    // Takes the new files among these, or all new ones if there are none to go by.
    void moveTo(const QString& target, const QSet<QString>& ours) const;

private:
    QSet<QString> files() const;

    QString m_path;
    bool m_wasThere = false;
    bool m_isWritable = false;
    QSet<QString> m_before;
};

} // namespace jitlens
