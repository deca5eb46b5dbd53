#include "io/time/zone_rules.h"

#include <map>
#include <mutex>
#include <string>
#include <vector>

#include <absl/time/time.h>

namespace
{

struct loaded_zone {
    std::vector<zone_period> periods;
    zone_rules rules;
};

loaded_zone list_periods(absl::TimeZone zone)
{
    // No zone has a transition this early, and every zone's first offset holds before it.
    absl::Time at = absl::FromCivil(absl::CivilYear(1000), absl::UTCTimeZone());
    std::vector<zone_period> periods{{ORIEL_TIME_MIN, zone.At(at).offset * INT64_C(1000)}};
    absl::TimeZone::CivilTransition transition;
    while (zone.NextTransition(at, &transition)) {
        at = zone.At(transition.to).trans;
        periods.push_back({absl::ToUnixMillis(at), zone.At(at).offset * INT64_C(1000)});
    }
    // Abseil lists a standing daylight saving rule for 400 years, one cycle of the calendar.
    zone_rules rules{periods.data(), periods.size(), zone.At(at).cs.year() > 2300};
    return {std::move(periods), rules};
}

} // namespace

oriel_status ori_zone_rules_load(const char *name, const zone_rules **rules)
{
    try {
        static std::mutex lock;
        static std::map<std::string, loaded_zone> zones;
        const std::lock_guard<std::mutex> held(lock);
        auto found = zones.find(name);
        if (found == zones.end()) {
            absl::TimeZone zone;
            if (!absl::LoadTimeZone(name, &zone)) {
                return ORIEL_ERR_INVALID;
            }
            found = zones.emplace(name, list_periods(zone)).first;
        }
        *rules = &found->second.rules;
        return ORIEL_OK;
    } catch (...) {
        return ORIEL_ERR_NOMEM;
    }
}
