#pragma once

#include <QTest>

namespace jitlens::test {

using TestMaker = QObject* (*)();
bool registerTest(const char* file, TestMaker make) noexcept;

inline QString q(std::string_view text)
{
    return QString::fromUtf8(QByteArrayView(text));
}

} // namespace jitlens::test

// Makes a test class runnable under its file's name.
// NOLINTBEGIN(bugprone-macro-parentheses): Class is a type.
#define JITLENS_TEST(Class)                                                                                            \
    static const bool IsRegistered = jitlens::test::registerTest(__FILE__, []() -> QObject* { return new Class; });

// NOLINTEND(bugprone-macro-parentheses)

#define VERIFY_CONTAINS(text, part)                                                                                    \
    QVERIFY2(QString(text).contains(part), qPrintable(QString(part) + "\nis not in\n" + QString(text).left(3000)))
