#include "views/scan/scan_page.h"

#include "views/charts/figures_view.h"
#include "views/code/bytecode_view.h"
#include "views/common/progress_strip.h"
#include "views/places/place_menu.h"
#include "views/tables/table_view.h"
#include "views/text/display_text.h"

#include <QBoxLayout>
#include <QComboBox>
#include <QFileDialog>
#include <QLineEdit>
#include <QPushButton>
#include <QSplitter>

namespace jitlens {

ScanPage::ScanPage(Opener openClasses, SourceOpener openSources)
    : m_openClasses(std::move(openClasses))
    , m_openSources(std::move(openSources))
    , m_paths(new QLineEdit)
    , m_scans(new QComboBox)
    , m_option(new QLineEdit)
    , m_warnings(new Banners)
    , m_figures(new FiguresView("scanChartSplitter"))
    , m_method(new ElidedLabel)
    , m_bytecode(new BytecodeView)
    , m_code(column({toolRow({m_method}, m_method), m_bytecode}, m_bytecode))
{
    m_paths->setObjectName("scanPaths");
    m_paths->setPlaceholderText(tr("Jars and class folders, written as a class path"));
    m_scans->setObjectName("scans");
    m_scans->setAccessibleName(tr("What to scan for"));
    for (const Scan& each : scans())
        m_scans->addItem(displayText(each.title));
    m_figures->setObjectName("scanResult");
    m_bytecode->setObjectName("scanBytecode");
    m_method->setProperty("strong", true);
    auto* addJars = new QPushButton(tr("Add Jars…"));
    auto* addFolder = new QPushButton(tr("Add Folder…"));
    auto* run = new QPushButton(tr("Scan"));
    auto* head = toolRow({m_paths, addJars, addFolder}, m_paths);
    auto* choice = new QHBoxLayout;
    choice->setSpacing(8);
    for (QWidget* widget : std::initializer_list<QWidget*>{m_scans, m_option, run})
        choice->addWidget(widget, widget == m_option ? 1 : 0);
    static_cast<QBoxLayout*>(head->layout())->addLayout(choice);
    auto* progress = new ProgressStrip(m_scanning);
    progress->setText(tr("Scanning"));
    auto* body = splitter("scanSplitter", Qt::Horizontal, {{m_figures, 3}, {m_code, 2}});
    fill(this, {head, progress, m_warnings, body}, body);
    setFocusProxy(m_paths);
    showOption();
    ScanPage::clear();

    const auto add = [this](const QStringList& paths) {
        if (!paths.value(0).isEmpty())
            scan(m_paths->text().split(QDir::listSeparator(), Qt::SkipEmptyParts) + paths);
    };
    connect(addJars, &QPushButton::clicked, this, [this, add] {
        add(QFileDialog::getOpenFileNames(this, tr("Add Jars"), {}, tr("Classes (*.jar *.war *.ear *.jmod *.class)")));
    });
    connect(addFolder, &QPushButton::clicked, this,
            [this, add] { add({QFileDialog::getExistingDirectory(this, tr("Add a Folder"))}); });
    connect(run, &QPushButton::clicked, this, &ScanPage::start);
    connect(m_paths, &QLineEdit::returnPressed, this, &ScanPage::start);
    connect(m_option, &QLineEdit::returnPressed, this, &ScanPage::start);
    connect(m_scans, &QComboBox::currentIndexChanged, this, [this] {
        showOption();
        if (chosenScan().option == Scan::Option::Sequence)
            m_option->setFocus();
        else if (!m_paths->text().isEmpty())
            start();
    });
    connect(&m_scanning, &BackgroundJob::failed, this,
            [this](const QString& message) { showOutcome({.result = {{.whyEmpty = message.toStdString()}}}); });
    connect(m_figures, &FiguresView::problemFound, this, &Page::problemFound);
    connect(m_figures, &FiguresView::locationChosen, this, &ScanPage::showCode);
    connect(&m_figures->table(), &TableView::rowSelected, this, &ScanPage::showCode);
    connect(m_bytecode, &BytecodeView::jumpRequested, this,
            [this](int bci) { m_bytecode->select(FrameId::None, bci); });

    m_figures->table().setPlaceFinder([this](const Location& location) {
        return scannedPlace(std::make_shared<const Listing>(m_listings->build(location.method)), location.rowBci);
    });
    offerPlaceMenu(*m_bytecode, [this]() -> std::optional<PlaceInSource> {
        const ListingRow* row = m_bytecode->currentRow();
        return row && m_listings ? std::optional(scannedPlace(row->listing, row->bci())) : std::nullopt;
    });
}

PlaceInSource ScanPage::scannedPlace(std::shared_ptr<const Listing> listing, std::optional<int> bci) const
{
    return placeOfInstruction(sourceListing(m_listings->log(), std::move(listing), *m_openSources()), bci);
}

// Until the user chooses, it offers the open log's class path.
Page::Work ScanPage::work()
{
    if (m_paths->text().isEmpty()) {
        const QDir folder = QFileInfo(QString::fromStdString(scope().run->path())).absoluteDir();
        QStringList paths;
        for (const auto& entry : displayText(scope().run->log().vm().property("java.class.path"))
                                     .split(QDir::listSeparator(), Qt::SkipEmptyParts)) {
            if (folder.exists(entry))
                paths += QDir::cleanPath(folder.filePath(entry));
        }
        m_offeredPaths = paths.join(QDir::listSeparator());
        m_paths->setText(m_offeredPaths);
    }
    return {};
}

// What the user chose stays, and what the last log offered goes with it.
void ScanPage::clear()
{
    if (m_paths->text() != m_offeredPaths)
        return;
    m_scanning.cancel();
    m_paths->clear();
    showOutcome(
        {.result = {
             {.whyEmpty =
                  "A scan searches class files, and needs no log. Choose jars or class folders, then press Scan."}}});
}

const Scan& ScanPage::chosenScan() const
{
    return scans()[m_scans->currentIndex()];
}

void ScanPage::showOption()
{
    const QStringList hints{{},
                            tr("Size in bytes (325 if empty)"),
                            tr("Number of instructions (3 if empty)"),
                            tr("Instructions, such as aload_0, getfield, *return")};
    m_option->clear();
    m_option->setPlaceholderText(hints[static_cast<int>(chosenScan().option)]);
    m_option->setEnabled(chosenScan().option != Scan::Option::None);
}

void ScanPage::scan(const QStringList& paths)
{
    m_paths->setText(paths.join(QDir::listSeparator()));
    start();
}

void ScanPage::start()
{
    const auto paths = m_paths->text().split(QDir::listSeparator(), Qt::SkipEmptyParts);
    m_scanning.start([this, paths, open = m_openClasses, &scan = chosenScan(),
                      option = m_option->text().toStdString()](BackgroundJob::Progress& progress) {
        const ScanOptions options = scan.options(option);
        const auto classes = open(paths);
        const auto goOn = [&](std::size_t done) { return progress.report(done, classes->size()); };
        return [this, outcome = Outcome{runScan(scan, options, *classes, goOn), classes}] { showOutcome(outcome); };
    });
}

void ScanPage::showOutcome(const Outcome& outcome)
{
    m_warnings->clear();
    for (const auto& warning : outcome.result.table.warnings)
        m_warnings->add({.text = displayText(warning), .warns = true, .isDismissible = true});
    m_code->hide();
    m_listings = outcome.classes ? std::make_shared<ListingBuilder>(
                                       std::make_shared<const JitLog>(LogContents{.strings = {""}}), outcome.classes)
                                 : nullptr;
    m_figures->setFigures({});
    m_figures->setFigures(outcome.result);
}

void ScanPage::showCode(const std::optional<Location>& location)
{
    if (!location)
        return;
    m_method->setText(displayText(location->method.java()));
    m_code->show();
    m_bytecode->listingModel().setListing(m_listings,
                                          std::make_shared<const Listing>(m_listings->build(location->method)), {});
    m_bytecode->select(FrameId::None, location->rowBci);
}

} // namespace jitlens
