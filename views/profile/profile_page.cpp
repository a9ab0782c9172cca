#include "views/profile/profile_page.h"

#include "model/queries/profile_query.h"
#include "model/reports/hot_code.h"
#include "views/charts/split_bar.h"
#include "views/common/widgets.h"
#include "views/profile/flame_panel.h"
#include "views/tables/table_view.h"
#include "views/text/display_text.h"

#include <QLayout>
#include <QSplitter>
#include <QTabWidget>

namespace jitlens {

ProfilePage::ProfilePage()
    : m_whyEmpty(paneMessage())
    , m_notices(new Banners)
    , m_basis(wrappedLabel({}, true))
    , m_split(new SplitBar)
    , m_methods(adopt(new TableView, "hotMethods"))
    , m_lines(adopt(new TableView, "hotLines"))
    , m_threads(adopt(new TableView, "sampledThreads"))
    , m_callers(adopt(new TableView, "callers"))
    , m_callees(adopt(new TableView, "callees"))
    , m_flame(adopt(new FlamePanel, "flame"))
{
    auto* title = plainLabel(tr("What was running"));
    title->setProperty("strong", true);
    auto* head = toolRow({title, m_basis}, m_basis);
    head->layout()->addWidget(m_split);
    m_methods->setMinorColumns({"owner", "ran_in"});
    auto* hot = new QTabWidget;
    hot->addTab(m_methods, tr("Methods"));
    hot->addTab(m_lines, tr("Lines"));
    hot->addTab(m_threads, tr("Threads"));
    auto* neighbours = new QTabWidget;
    neighbours->addTab(m_callers, tr("Callers"));
    neighbours->addTab(m_callees, tr("Callees"));
    auto* tables = splitter("hotCodeSplitter", Qt::Horizontal, {{hot, 5}, {neighbours, 3}});
    auto* body = splitter("profileSplitter", Qt::Vertical, {{tables, 1}, {m_flame, 1}});
    m_content = column({m_notices, head, body}, body);
    m_whyEmpty->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Expanding);
    fill(this, {m_content, m_whyEmpty}, m_content);
    m_content->hide();
    setFocusProxy(m_methods);

    for (TableView* view : {m_methods, m_lines}) {
        connect(view, &TableView::rowSelected, this, [this](const std::optional<Location>& location) {
            showNeighboursOf(location ? std::optional(location->method) : std::nullopt);
        });
    }
    connect(&m_flame->view(), &FlameView::methodSelected, this,
            [this](SampledMethodId method) { showNeighboursOf(m_code->profile().method(method).name); });
    connect(&m_neighbours, &BackgroundJob::failed, this, &Page::problemFound);
}

Page::Work ProfilePage::work()
{
    return [this, scope = scope()]() -> Show {
        return [this, result = queryProfile(*scope.run, scope.filter)] { showResult(result); };
    };
}

void ProfilePage::clear()
{
    m_selected = m_open = std::nullopt;
    showResult({.whyEmpty = "Reading the samples…"});
}

void ProfilePage::showMethod()
{
    m_open = scope().method;
    showNeighboursOf(m_open);
}

void ProfilePage::showResult(const ProfileResult& result)
{
    m_code = result.code;
    m_whyEmpty->setText(displayText(result.whyEmpty));
    m_whyEmpty->setVisible(!m_code);
    m_content->setVisible(m_code != nullptr);
    m_notices->clear();
    m_notices->add(result.notices, nullptr);
    m_basis->setText(displayText(result.basis + ' ' + result.split.note));
    m_split->setSplit(result.split);
    m_methods->setTable(result.methods);
    m_lines->setTable(result.lines);
    m_threads->setTable(result.threads);
    m_flame->view().setChart(result.flame);

    if (m_selected && m_open != scope().method)
        m_selected = scope().method;
    m_open = scope().method;
    if (const auto hottest = !m_selected && result.methods.rowCount > 0 ? result.methods.location(0) : std::nullopt)
        m_selected = hottest->method;
    showNeighboursOf(m_selected);
}

void ProfilePage::showNeighboursOf(const std::optional<MethodName>& method)
{
    m_selected = method;
    const SampledMethodId id = m_code && method ? m_code->profile().find(*method) : SampledMethodId::None;
    m_flame->view().markMethod(id);
    if (id == SampledMethodId::None) {
        m_neighbours.cancel();
        const auto why = method ? method->brief() + " has no samples." : "Select a method.";
        m_callers->setTable({.title = "Callers", .whyEmpty = why});
        m_callees->setTable({.title = "Callees", .whyEmpty = why});
        return;
    }
    m_neighbours.start([this, code = m_code, id](BackgroundJob::Progress& /*progress*/) {
        return [this, callers = callersOf(code, id), callees = calleesOf(code, id)] {
            m_callers->setTable(callers);
            m_callees->setTable(callees);
        };
    });
}

} // namespace jitlens
