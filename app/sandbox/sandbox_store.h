#pragma once

#include <QSettings>

namespace jitlens {

// The sandbox's files and choices. docs/sandbox.md describes the folder: later releases must go on reading it.
// What writes gives the message for the user, or nothing if all went well.
class SandboxStore
{
public:
    SandboxStore();

    // The examples, then the user's own.
    QStringList files() const;
    bool isExample(const QString& name) const;
    QString exampleText(const QString& name) const;
    // Throws InputError.
    QString text(const QString& name) const;
    QString save(const QString& name, const QString& text) const;
    QString create(const QString& name) const;
    QString remove(const QString& name) const;

    QVariantMap choices() const;
    void setChoices(const QVariantMap& choices);

private:
    QString m_folder;
    QSettings m_choices;
};

} // namespace jitlens
