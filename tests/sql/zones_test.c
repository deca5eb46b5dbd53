/* <oriel/zones.h>, through the shared library. The instants are from Python's zoneinfo. */
#include <oriel/zones.h>

#include "api/rig.h"

static rig r;

static void open_in(const char *name, oriel_interval size)
{
    oriel_zone zone = {sizeof zone};
    assert_int_equal(oriel_zone_find(name, &zone, NULL), ORIEL_OK);
    oriel_spec *spec = keyed_spec();
    oriel_spec_time_zone(spec, &zone);
    oriel_spec_calendar_tumbling(spec, size, (oriel_interval){0});
    rig_open(&r, spec);
}

static void a_day_without_a_midnight_starts_when_the_clocks_jump(void **state)
{
    open_in("America/Sao_Paulo", (oriel_interval){0, 86400000});
    assert_plays(&r, "a 1508036399999 1; a 1508036400000 1; end",
                 "a 1507950000000 1508036400000; a 1508036400000 1508119200000");
    rig_close(&r);
}

static void a_month_closes_at_its_local_end(void **state)
{
    open_in("Australia/Lord_Howe", (oriel_interval){1, 0});
    assert_plays(&r, "a 1776000000000 1; watermark 1777555799998", "");
    assert_plays(&r, "restart; watermark 1777555799999", "a 1774962000000 1777555800000");
    rig_close(&r);
}

static void an_offset_is_a_zone_and_a_path_is_not(void **state)
{
    oriel_zone zone = {sizeof zone};
    assert_int_equal(oriel_zone_find("+05:45", &zone, NULL), ORIEL_OK);
    assert_int_equal(zone.fixed_offset_ms, 20700000);
    assert_fails(&r, oriel_zone_find("/etc/localtime", &zone, &r.err), ORIEL_ERR_INVALID,
                 "unknown time zone");
    assert_fails(&r, oriel_zone_find(NULL, &zone, &r.err), ORIEL_ERR_INVALID, "needs a name");
    assert_fails(&r, oriel_zone_find("UTC", &(oriel_zone){0}, &r.err), ORIEL_ERR_INVALID,
                 "oriel_zone.size is 0");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_day_without_a_midnight_starts_when_the_clocks_jump),
        cmocka_unit_test(a_month_closes_at_its_local_end),
        cmocka_unit_test(an_offset_is_a_zone_and_a_path_is_not),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
