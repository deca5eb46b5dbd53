/* The encoding of stored state. */
#include "base/seeds.h"
#include "base/wire.h"

static void the_bytes_are_those_of_the_format(void **state)
{
    memory mem = {0};
    wire_writer out = {&mem};
    ori_wire_put_count(&out, 300);
    ori_wire_put_integer(&out, -2);
    ori_wire_put_real(&out, 1.0);
    ori_wire_put_row(&out, (oriel_value[]){{ORIEL_NULL}, oriel_text_value("x", 1)}, 2);
    const uint8_t expected[] = {0xac, 2, 3, 0x3f, 0xf0, 0, 0, 0, 0, 0, 0, 0, 3, 1, 'x'};
    assert_int_equal(out.bytes.count, sizeof expected);
    assert_memory_equal(out.bytes.items, expected, sizeof expected);
    ori_array_free(&mem, &out.bytes);
}

static void a_record_reads_back_whole_and_fails_when_cut(dice *d)
{
    memory mem = {0};
    wire_writer out = {&mem};
    uint64_t bits = current_seed == 0 ? UINT64_MAX : dice_next(d) >> dice_between(d, 0, 63);
    int64_t integer = current_seed == 0 ? INT64_MIN : (int64_t)(dice_chance(d, 50) ? bits : ~bits);
    size_t length = (size_t)dice_between(d, 0, sizeof bits);
    ori_wire_put_count(&out, bits);
    ori_wire_put_integer(&out, integer);
    ori_wire_put_real(&out, (double)integer / 3);
    ori_wire_put_bytes(&out, &bits, length);
    for (size_t kept = 0; kept <= out.bytes.count; kept++) {
        wire_reader in = {out.bytes.items, out.bytes.items + kept};
        bool is_same = ori_wire_count(&in) == bits;
        is_same &= ori_wire_integer(&in) == integer;
        is_same &= ori_wire_real(&in) == (double)integer / 3;
        oriel_text text = ori_wire_bytes(&in);
        expect(in.failed == (kept < out.bytes.count) && in.at <= in.end);
        expect(in.failed ||
               (is_same && text.length == length && memcmp(text.bytes, &bits, length) == 0));
    }
    ori_array_free(&mem, &out.bytes);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_bytes_are_those_of_the_format),
        seeded_test(a_record_reads_back_whole_and_fails_when_cut),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
