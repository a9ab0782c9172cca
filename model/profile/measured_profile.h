#pragma once

#include "model/profile/profile.h"

#include <mutex>

namespace jitlens {

// When a benchmark was measured, on the log's clock.
struct MeasuredTime
{
    Millis start = 0;
    Millis end = 0;
};

// Another profile without the samples of the warm-up, and of what followed the measurement.
class MeasuredProfile : public ProfileSource
{
public:
    MeasuredProfile(std::shared_ptr<const ProfileSource> whole, MeasuredTime measurement);

    std::shared_ptr<const Profile> profile() const override;

private:
    std::shared_ptr<const ProfileSource> m_whole;
    MeasuredTime m_measurement;
    mutable std::once_flag m_cutting;
    mutable std::shared_ptr<const Profile> m_profile;
};

} // namespace jitlens
