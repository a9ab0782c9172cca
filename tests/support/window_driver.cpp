#include "tests/support/window_driver.h"

#include "views/pages/page.h"
#include "views/tables/table_view.h"

#include <QAction>
#include <QApplication>
#include <QLabel>
#include <QSignalSpy>
#include <QTest>

namespace jitlens::test {

WindowDriver::WindowDriver()
{
    window.resize(1300, 850);
    window.show();
    if (!QTest::qWaitForWindowActive(&window))
        throw std::runtime_error("The window does not become active");
}

void WindowDriver::open(const QString& path, const QString& method)
{
    whileLoading([&] { window.openLog(path, method); });
    showPage("code");
}

void WindowDriver::showPage(const QString& name)
{
    find<QAction>("show_" + name).trigger();
    waitForPages();
}

void WindowDriver::waitForPages() const
{
    const auto isBusy = [](const auto& views) {
        return std::any_of(views.begin(), views.end(),
                           [](const auto* view) { return view->isVisible() && view->isBusy(); });
    };
    const QDeadlineTimer patience(120'000);
    while (isBusy(window.findChildren<Page*>()) || isBusy(window.findChildren<TableView*>())) {
        if (patience.hasExpired())
            throw std::runtime_error("A page is never filled");
        QTest::qWait(1);
    }
    QCoreApplication::processEvents();
}

void WindowDriver::whileLoading(const std::function<void()>& start)
{
    constexpr int patience = 120'000;
    QSignalSpy shown(&window, &MainWindow::sessionShown);
    start();
    if (shown.isEmpty() && !shown.wait(patience))
        throw std::runtime_error("No session was shown: " + labelsIn("warnings").toStdString());
    window.activateWindow();
    std::ignore = QTest::qWaitForWindowActive(&window);
    QCoreApplication::processEvents();
}

void WindowDriver::press(Qt::Key key, Qt::KeyboardModifiers modifiers)
{
    QTest::keyClick(window.windowHandle(), key, modifiers);
    QCoreApplication::processEvents();
}

void WindowDriver::type(const QString& text)
{
    QTest::keyClicks(window.focusWidget(), text);
}

void WindowDriver::click(QAbstractItemView& view, const QModelIndex& index)
{
    view.scrollTo(index);
    QTest::mouseClick(view.viewport(), Qt::LeftButton, {}, view.visualRect(index).center());
    QCoreApplication::processEvents();
}

void WindowDriver::clickRow(const QString& text)
{
    click(bytecode(), indexWith(bytecode(), text));
}

QString WindowDriver::title() const
{
    return find<QLabel>("methodTitle").text();
}

QString WindowDriver::labelsIn(const QString& name) const
{
    QString text;
    for (const auto* label : find<QWidget>(name).findChildren<QLabel*>())
        text += label->isVisible() ? label->text() + u'\n' : "";
    return text;
}

QModelIndex indexWith(const QAbstractItemView& view, const QString& text)
{
    const auto found = view.model()->match(view.model()->index(0, 0), Qt::DisplayRole, text, 1,
                                           Qt::MatchContains | Qt::MatchCaseSensitive | Qt::MatchRecursive);
    if (found.isEmpty())
        throw std::runtime_error("No row holds " + text.toStdString());
    return found.front();
}

} // namespace jitlens::test
