#include "test.h"

#include "settings/settings.h"

#include <string.h>

static bool refuses(const char *options, const char *words)
{
    AUTO(settings) settings = {0};
    struct error err;

    return !(settings_add(&settings, options, &err) && settings_check(&settings, &err)) &&
           strstr(err.text, words);
}

TEST(added_options_outlive_their_text_and_keep_what_was_there)
{
    AUTO(settings) settings = {.strict = true};
    char text[] = " --lease-dir /a\r\n--order=Cyclic";
    struct error err;

    CHECK(settings_add(&settings, text, &err) && settings_add(&settings, "--no-smt", &err));
    memset(text, 'x', sizeof text - 1);
    CHECK(settings.strict && settings.no_smt && settings.order == ORDER_CYCLIC);
    CHECK_TEXT(settings.lease_directory, "/a");
}

TEST(options_that_are_refused_change_nothing)
{
    AUTO(settings) settings = {0};
    struct error err;

    CHECK(!settings_add(&settings, "--no-smt --lease-dir /a --bind far", &err));
    CHECK(!settings.no_smt && !settings.lease_directory);
}

TEST(the_library_refuses_what_only_the_command_can_do)
{
    CHECK(refuses("--plan 4", "runs no program") && refuses("--help", "runs no program"));
    CHECK(refuses("--lease=2", "--lease works only with the command"));
    CHECK(refuses("--json", "--json needs") && refuses("-v ./app", "'./app' is not an option"));
}

TEST(a_set_of_ranks_has_its_ranges_and_nothing_else)
{
    static const struct {
        const char *text, *members;
        bool job_wide;
    } cases[] = {{"0-3", "11110000", false},
                 {"1-", "01111111", false},
                 {" 6 - , 0,", "10000011", false},
                 {"Job : 2-3,5", "00110100", true},
                 {"ALL", "11111111", false}};
    struct rank_set set = {0};

    CHECK(rank_set_has(&set, 7));
    for (size_t i = 0; i < LENGTH(cases); i++) {
        CHECK(rank_set_parse(&set, text_of(cases[i].text)));
        CHECK_EQ(set.job_wide, cases[i].job_wide);
        for (unsigned rank = 0; rank < 8; rank++)
            CHECK_EQ(rank_set_has(&set, rank), cases[i].members[rank] == '1');
    }
}

TEST(a_map_gives_back_the_gpus_that_it_was_written_from)
{
    for (uint64_t seed = 0; seed < 300; seed++) {
        struct strbuf text = STRBUF(2048);
        unsigned firsts[100], counts[100], ranks = 0, count;
        uint16_t places[MAX_GPUS_PER_RANK];
        struct rank_list map;

        test_seed(seed);
        for (unsigned items = 1 + test_random(20); items-- > 0;) {
            unsigned first = test_random(254), width = test_random(4), repeats = 1 + test_random(5);

            strbuf_add(&text, test_random(2) ? "," : " , ", "%s", width ? "" : "-");
            for (unsigned nth = 0; nth < width; nth++)
                strbuf_add(&text, nth ? "+" : "", "%u", first + nth);
            if (repeats > 1 || test_random(2))
                strbuf_add(&text, "*", "%u", repeats);
            for (; repeats-- > 0; ranks++) {
                firsts[ranks] = first;
                counts[ranks] = width;
            }
        }
        CHECK(gpu_map_parse(&map, text_of(text.text)));
        CHECK_EQ(map.length, ranks);
        for (unsigned rank = 0; rank < ranks; rank++) {
            CHECK(gpu_map_next(&map, places, &count));
            CHECK_EQ(count, counts[rank]);
            for (unsigned nth = 0; nth < count; nth++)
                CHECK_EQ(places[nth], firsts[rank] + nth);
        }
        CHECK(!gpu_map_next(&map, places, &count));
    }
}

TEST(one_count_of_cores_holds_for_all_ranks_and_a_list_for_its_length)
{
    struct rank_list one, list;
    struct error err;
    unsigned cores;

    CHECK(core_counts_parse(&one, text_of("7")) && core_counts_parse(&list, text_of("4*3,12")));
    CHECK(rank_list_check_length(&one, "--cores", 5, &err));
    CHECK(rank_list_check_length(&list, "--cores", 4, &err));
    CHECK(!rank_list_check_length(&list, "--cores", 5, &err));
    CHECK(strstr(err.text, "--cores has 4 items, but must have 5"));
    for (unsigned rank = 0; rank < 4; rank++) {
        CHECK(core_counts_next(&one, &cores) && cores == 7);
        CHECK(core_counts_next(&list, &cores) && cores == (rank < 3 ? 4 : 12));
    }
    CHECK(!core_counts_next(&list, &cores));
}
