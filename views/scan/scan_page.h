#pragma once

#include "model/queries/place_query.h"
#include "model/scan/scan.h"
#include "views/pages/page.h"

class QComboBox;
class QLineEdit;

namespace jitlens {

class Banners;
class BytecodeView;
class ElidedLabel;
class FiguresView;

// Scans jars and folders. It needs no log, so it shows a row's bytecode itself.
class ScanPage : public Page
{
    Q_OBJECT

public:
    // Runs on another thread, and throws what the user should read.
    using Opener = std::function<std::shared_ptr<ScannedClasses>(const QStringList& paths)>;

    // Makes a new finder for each question, since files change while the window is open.
    using SourceOpener = std::function<std::unique_ptr<SourceFinder>()>;

    ScanPage(Opener openClasses, SourceOpener openSources);

    bool usesFilter() const override { return false; }
    void scan(const QStringList& paths);

protected:
    Work work() override;
    void clear() override;

private:
    struct Outcome
    {
        Figures result;
        std::shared_ptr<ScannedClasses> classes;
    };

    const Scan& chosenScan() const;
    void showOption();
    PlaceInSource scannedPlace(std::shared_ptr<const Listing> listing, std::optional<int> bci) const;
    void start();
    void showOutcome(const Outcome& outcome);
    void showCode(const std::optional<Location>& location);

    Opener m_openClasses;
    SourceOpener m_openSources;
    QLineEdit* m_paths;
    QString m_offeredPaths;
    QComboBox* m_scans;
    QLineEdit* m_option;
    Banners* m_warnings;
    FiguresView* m_figures;
    ElidedLabel* m_method;
    BytecodeView* m_bytecode;
    QWidget* m_code;
    BackgroundJob m_scanning{tr("These classes do not fit into the machine's memory. Scan fewer at a time.")};
    std::shared_ptr<const ListingBuilder> m_listings;
};

} // namespace jitlens
