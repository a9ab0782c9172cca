#pragma once

#include "model/listing/listing_heat.h"
#include "model/listing/listing_rows.h"

#include <QAbstractListModel>

#include <set>

namespace jitlens {

// A listing's rows, with the inlined calls that the user has expanded.
class BytecodeModel : public QAbstractListModel
{
    Q_OBJECT

public:
    using QAbstractListModel::QAbstractListModel;

    // A null listing empties the model.
    void setListing(std::shared_ptr<const ListingBuilder> builder, std::shared_ptr<const Listing> listing,
                    std::set<FrameId> expanded, std::shared_ptr<const ListingHeat> heat = {});
    void setExpanded(std::set<FrameId> expanded);

    const std::shared_ptr<const Listing>& listing() const { return m_listing; }
    // Null in a run without samples.
    const std::shared_ptr<const ListingHeat>& heat() const { return m_heat; }
    const std::set<FrameId>& expanded() const { return m_expanded; }
    const std::vector<ListingRow>& rows() const { return m_rows; }
    const std::vector<JumpArrow>& arrows() const { return m_arrows; }
    // Those of the listing's compilation.
    std::span<const Frame> frames() const;
    std::set<FrameId> allFramesButPlumbing() const;
    bool isExpanded(const ListingRow& row) const;
    // The row of an instruction, or -1. FrameId::None stands for the outermost listing.
    int rowOf(FrameId frame, int bci) const;

    int rowCount(const QModelIndex& parent = {}) const override;
    QVariant data(const QModelIndex& index, int role) const override;

private:
    std::shared_ptr<const ListingBuilder> m_builder;
    std::shared_ptr<const Listing> m_listing;
    std::shared_ptr<const ListingHeat> m_heat;
    std::set<FrameId> m_expanded;
    std::vector<ListingRow> m_rows;
    std::vector<JumpArrow> m_arrows;
};

// None for a method that was never compiled.
FrameId frameOf(const ListingRow& row);
// The row as it reads, which is what Find searches.
QString plainText(const ListingRow& row);

} // namespace jitlens
