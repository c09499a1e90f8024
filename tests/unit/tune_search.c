/* The tuner's search on made-up programs, whose true speeds are known. */
#include "test.h"

#include "tune/search.h"

#include <string.h>

enum { SHARING, RANKS, SMT, BIND, MEMORY };
enum { PROGRAMS = 400, EXHAUSTIVE_REPEATS = 3 };

struct program {
    double saturation;     /* the ranks that fill the GPU when they run at the same time */
    double time_sliced;    /* likewise when they take turns */
    double cost_of_a_rank; /* beyond that */
    double effects[MAX_AXES][5];
    double noise; /* the standard deviation of a run, as a fraction */
    bool lowest;
    unsigned most_ranks; /* with more it fails */
    bool fails_with_daemon;
    unsigned stop_after; /* runs; 0 for never */
    unsigned runs;
};

static double between(double least, double most)
{
    return least + (most - least) * test_random(10001) / 10000;
}

/* Close to a normal distribution. */
static double deviate(void)
{
    double sum = 0;

    for (int i = 0; i < 12; i++)
        sum += between(-0.5, 0.5);
    return sum;
}

/* One GPU with a daemon to start. Without `varies_ranks` it has 16 ranks. */
static struct space make_space(bool varies_ranks, bool large_node)
{
    struct space space = {.sharers = varies_ranks ? 0 : 16};
    struct axis *axis = space_add_axis(&space);

    axis_add(axis, (struct level){"--mps", .least_sharers = 2});
    axis_add(axis, (struct level){"--mps --overlap 4", .least_sharers = 5, .fallback = 1});
    axis_add(axis, (struct level){"--mps --overlap 2", .least_sharers = 3, .fallback = 1});
    axis_add(axis, (struct level){"--mps --overlap 1", .least_sharers = 2, .fallback = 1});
    axis->start = varies_ranks;
    axis = space_add_axis(&space);
    for (unsigned ranks = 2; varies_ranks && ranks <= 16; ranks *= 2) {
        axis_add(axis, (struct level){"", .ranks = ranks, .sharers = ranks});
        axis->levels[0].ranks = axis->levels[0].sharers = axis->start = 1;
    }
    axis = space_add_axis(&space);
    if (large_node)
        axis_add(axis, (struct level){.options = "--no-smt"});
    axis_add(space_add_axis(&space), (struct level){.options = "--bind all"});
    axis = space_add_axis(&space);
    if (large_node) {
        axis_add(axis, (struct level){.options = "-m"});
        axis_add(axis, (struct level){.options = "-l"});
    }
    return space;
}

/* The ranges are those measured on an H100: the daemon gains up to 4.3 times, and a cap gains or
 * loses up to a fifth. Half of the other options do nothing. */
static struct program make_program(double noise)
{
    struct program program = {.time_sliced = between(1, 3),
                              .cost_of_a_rank = between(0, 0.03),
                              .noise = noise,
                              .lowest = test_random(2),
                              .most_ranks = 16};

    program.saturation = program.time_sliced * between(1, 4.3);
    for (unsigned level = 2; level < 5; level++)
        program.effects[SHARING][level] = between(-0.2, 0.2);
    for (unsigned axis = SMT; axis <= MEMORY; axis++)
        for (unsigned level = 1; level < 3; level++)
            program.effects[axis][level] = test_random(2) ? between(-0.15, 0.1) : 0;
    return program;
}

/* 0 if it fails. */
static double true_speed(const struct program *program, const struct space *space,
                         struct candidate candidate)
{
    const double ranks = MAX(space_ranks(space, candidate), space->sharers);
    const double useful =
        MIN(ranks, candidate.levels[SHARING] ? program->saturation : program->time_sliced);
    double speed = useful * (1 - program->cost_of_a_rank * (ranks - useful));

    for (unsigned axis = 0; axis < MAX_AXES; axis++)
        speed *= 1 + program->effects[axis][candidate.levels[axis]];
    return ranks > program->most_ranks || (program->fails_with_daemon && candidate.levels[SHARING])
               ? 0
               : speed;
}

static double best_speed(const struct program *program, const struct space *space)
{
    struct candidate candidate = {0};
    double best = 0;

    do
        best = MAX(best, true_speed(program, space, candidate));
    while (space_next(space, &candidate));
    return best;
}

static bool measure(struct search *search, struct trial *trial)
{
    struct program *program = search->context;
    double speed =
        true_speed(program, search->space, trial->candidate) * (1 + program->noise * deviate());

    if (speed > 0)
        trial->values[trial->count++] = program->lowest ? 1 / speed : speed;
    else
        strcpy(trial->fault, "failed");
    return ++program->runs != program->stop_after;
}

static struct candidate choose(struct program *program, const struct space *space)
{
    AUTO(search)
    search = {.space = space,
              .measure = measure,
              .context = program,
              .seed = test_random(1000000),
              .trials.lowest = program->lowest};
    struct error err;

    CHECK(search_run(&search, &err));
    CHECK_EQ(search.runs, program->runs);
    CHECK(program->runs <= search_budget(space));
    for (unsigned i = 1; i < search.trials.count; i++)
        CHECK(!*search.trials.items[i].fault || search.trials.items[i].runs == 1);
    return search.best->candidate;
}

/* Against the true best, which an exhaustive search with this noise would itself miss at times. */
static void check_against_exhaustive(struct space space, double noise, unsigned least_percent)
{
    unsigned within = 0, runs = 0;
    double sum = 0;

    CHECK(search_budget(&space) * 3 <= space_size(&space) * EXHAUSTIVE_REPEATS);
    for (unsigned seed = 1; seed <= PROGRAMS; seed++) {
        test_seed(seed);
        struct program program = make_program(noise);
        double ratio =
            true_speed(&program, &space, choose(&program, &space)) / best_speed(&program, &space);

        sum += ratio, within += ratio >= 0.95, runs += program.runs;
    }
    printf("%u launches, noise %.0f%%: %.1f runs, %.3f of the best, %u%% within 5%%\n",
           space_size(&space), 100 * noise, (double)runs / PROGRAMS, sum / PROGRAMS,
           100 * within / PROGRAMS);
    CHECK(sum / PROGRAMS >= 0.97);
    CHECK(100 * within >= least_percent * PROGRAMS);
}

TEST(tuning_comes_within_5_percent_of_the_best_in_a_third_of_the_runs)
{
    for (unsigned kind = 0; kind < 4; kind++) {
        check_against_exhaustive(make_space(kind & 1, kind & 2), 0.01, 90);
        check_against_exhaustive(make_space(kind & 1, kind & 2), 0.03, 85);
    }
}

TEST(tuning_seldom_names_a_winner_among_equal_launches)
{
    for (unsigned percent = 1; percent <= 16; percent *= 2) {
        unsigned winners = 0;

        for (unsigned seed = 1; seed <= PROGRAMS; seed++) {
            const struct space space = make_space(seed & 1, seed & 2);
            struct program program = {1, 1, .noise = percent / 100.0, .most_ranks = 16};

            test_seed(seed);
            winners += !candidate_equal(choose(&program, &space), (struct candidate){0});
        }
        printf("noise %u%%: %u false winners in %d\n", percent, winners, PROGRAMS);
        CHECK(100 * winners <= 2 * PROGRAMS);
    }
}

TEST(tuning_finds_the_best_of_the_launches_that_do_not_fail)
{
    const struct space space = make_space(true, true);

    for (unsigned seed = 1; seed <= PROGRAMS; seed++) {
        test_seed(seed);
        struct program program = make_program(0);

        program.most_ranks = 1U << test_random(5);
        program.fails_with_daemon = test_random(2);
        CHECK(true_speed(&program, &space, choose(&program, &space)) >=
              0.8 * best_speed(&program, &space));
    }
}

TEST(tuning_that_is_stopped_makes_no_further_run_and_names_no_loser)
{
    const struct space space = make_space(true, true);

    for (unsigned seed = 1; seed <= PROGRAMS; seed++) {
        test_seed(seed);
        struct program program = make_program(0);

        program.stop_after = 1 + test_random(20);
        CHECK(true_speed(&program, &space, choose(&program, &space)) >=
              true_speed(&program, &space, (struct candidate){0}));
        CHECK(program.runs <= program.stop_after);
    }
}

TEST(options_that_do_nothing_at_a_count_of_ranks_make_no_launch_of_their_own)
{
    const struct space space = make_space(true, false);
    const struct candidate capped_pair = {{[SHARING] = 2, [RANKS] = 1}};
    char options[OPTIONS_SIZE];

    /* For 1, 2, 4, 8 and 16 ranks; each with and without --bind all. */
    CHECK_EQ(space_size(&space), (1 + 3 + 4 + 5 + 5) * 2);
    CHECK_TEXT(space_options(&space, space_simplify(&space, capped_pair), options), "--mps");
}
