#include "model/profile/measured_profile.h"

#include "model/text/wording.h"

#include <fmt/format.h>

namespace jitlens {

MeasuredProfile::MeasuredProfile(std::shared_ptr<const ProfileSource> whole, MeasuredTime measurement)
    : m_whole(std::move(whole))
    , m_measurement(measurement)
{
}

std::shared_ptr<const Profile> MeasuredProfile::profile() const
{
    std::call_once(m_cutting, [this] {
        const auto whole = m_whole->profile();
        if (!whole)
            return;
        ProfileContents contents = whole->contents();
        const auto isOutside = [this](const auto& sample) {
            const auto time = static_cast<Millis>(sample.time);
            return time < m_measurement.start || time > m_measurement.end;
        };
        std::erase_if(contents.samples, isOutside);
        std::erase_if(contents.allocations, isOutside);
        contents.info.notes.push_back(
            fmt::format("JMH's warm-up is left out: the samples begin at {}.", seconds(m_measurement.start)));
        m_profile = std::make_shared<const Profile>(std::move(contents));
    });
    return m_profile;
}

} // namespace jitlens
