#pragma once

#include <QTest>

namespace jitlens::test {

// In milliseconds. Long enough for a slow machine that runs other tests too.
constexpr int Patience = 120'000;

using TestMaker = QObject* (*)();
bool registerTest(const char* file, TestMaker make) noexcept;

inline QString q(std::string_view text)
{
    return QString::fromUtf8(QByteArrayView(text));
}

inline QString complaintIfLacking(const QString& text, const QString& part)
{
    return text.contains(part) ? QString() : part + "\nis not in\n" + text.left(3000);
}

// Qt's own macro for this has another name from 6.3 on.
template <typename Error, typename Action>
bool throws(Action action)
try {
    action();
    return false;
} catch (const Error&) {
    return true;
}

} // namespace jitlens::test

// Makes a test class runnable under its file's name.
// NOLINTBEGIN(bugprone-macro-parentheses): Class is a type.
#define JITLENS_TEST(Class)                                                                                            \
    static const bool Class##IsRegistered =                                                                            \
        jitlens::test::registerTest(__FILE__, []() -> QObject* { return new Class; });

// NOLINTEND(bugprone-macro-parentheses)

#define VERIFY_SOON(condition) QTRY_VERIFY_WITH_TIMEOUT(condition, jitlens::test::Patience)
#define COMPARE_SOON(actual, expected) QTRY_COMPARE_WITH_TIMEOUT(actual, expected, jitlens::test::Patience)

// The text is made once, since making it can run a program.
#define VERIFY_CONTAINS(text, part)                                                                                    \
    do {                                                                                                               \
        const QString complaint = jitlens::test::complaintIfLacking(text, part);                                       \
        QVERIFY2(complaint.isEmpty(), qPrintable(complaint));                                                          \
    } while (false)
