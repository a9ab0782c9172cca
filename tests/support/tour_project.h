#pragma once

#include "tests/support/workspace.h"

namespace jitlens::test {

// A repository with the sample Tour in a module of Maven's layout, built.
class TourProject : public Workspace
{
public:
    static constexpr auto Source = "the core/src/main/java/demo/Tour.java";

    TourProject();

    // With -Xbatch, so that the decisions are the same each time.
    void recordAs(const QString& log, const QStringList& options = {}) const;
    QByteArray source() const { return readFile(path(Source)); }
    // The first line with this text, from 1.
    int lineWith(const QByteArray& text) const;
};

} // namespace jitlens::test
