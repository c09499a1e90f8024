#include "tune/search.h"

enum {
    MOST_PASSES = 3,
    PROOF_RUNS = 2, /* kept back to prove the favourite against the default */
    SPARE_RUNS = 3, /* the default's two, and one more */
};

/* A trial is repeated while it may well be this much better than the leader. */
#define WORTH_A_REPEAT 0.025

/* Some trials, each once. */
struct trial_set {
    struct trial *trials[MAX_LEVELS + 1];
    unsigned count;
};

/* The runs that the axes from `first` on take in one pass without repeats. */
static unsigned pass_runs(const struct space *space, unsigned first)
{
    unsigned runs = 0;

    for (unsigned axis = first; axis < space->count; axis++)
        runs += space->axes[axis].count - 1;
    return runs;
}

/* An exhaustive search needs three runs of each candidate to tell gain from noise. The budget is a
 * third of that, where this allows one pass and the proof. */
unsigned search_budget(const struct space *space)
{
    unsigned size = space_size(space), pass = MIN(pass_runs(space, 0), size - 1);
    unsigned least = pass + SPARE_RUNS + PROOF_RUNS;

    return MAX(least, MIN(size, least + (MOST_PASSES - 1) * pass));
}

static unsigned runs_left(const struct search *search)
{
    return search->stopped ? 0 : search_budget(search->space) - search->runs;
}

static struct trial *trial_of(struct search *search, struct candidate candidate)
{
    struct trials *trials = &search->trials;

    candidate = space_simplify(search->space, candidate);
    for (unsigned i = 0; i < trials->count; i++)
        if (candidate_equal(trials->items[i].candidate, candidate))
            return &trials->items[i];
    trials->items[trials->count].candidate = candidate;
    return &trials->items[trials->count++];
}

static void trial_set_add(struct trial_set *set, struct trial *trial)
{
    for (unsigned i = 0; i < set->count; i++)
        if (set->trials[i] == trial)
            return;
    set->trials[set->count++] = trial;
}

/* Runs each once, in a random order so that a drift favours none. False if none could run. */
static bool run_round(struct search *search, struct trial_set round, unsigned reserve)
{
    const unsigned before = search->runs;

    while (round.count > 0 && runs_left(search) > reserve) {
        /* NOLINTNEXTLINE(cert-msc30-c): the order is no secret */
        struct trial **drawn = &round.trials[(unsigned)rand_r(&search->seed) % round.count];
        struct trial *trial = *drawn;

        *drawn = round.trials[--round.count];
        if (trial->runs < MAX_REPEATS) {
            trial->runs++, search->runs++;
            search->stopped = !search->measure(search, trial);
        }
    }
    return search->runs > before;
}

/* The usable trial with the best mean, or NULL. */
static struct trial *find_leader(const struct trials *trials, const struct trial_set *set)
{
    struct trial *leader = NULL;

    for (struct trial *const *trial = set->trials; trial < set->trials + set->count; trial++)
        if (trial_is_usable(trials, *trial) && (!leader || trial_lead(trials, *trial, leader) > 0))
            leader = *trial;
    return leader;
}

/* Of two trials, another run of the one with fewer tells more. */
static void add_repeat(struct trial_set *round, struct trial *a, struct trial *b)
{
    if (a->runs <= b->runs)
        trial_set_add(round, a);
    if (b->runs <= a->runs)
        trial_set_add(round, b);
}

/* Trials that may yet be better than the leader, and simpler ones that it may lead by luck. */
static struct trial_set find_close_calls(const struct trials *trials, const struct trial_set *set)
{
    struct trial *leader = find_leader(trials, set);
    struct trial_set round = {0};
    bool simpler = true;

    for (unsigned i = 0; leader && i < set->count; i++) {
        struct trial *rival = set->trials[i];

        simpler &= rival != leader;
        if (rival == leader || !trial_is_usable(trials, rival))
            continue;
        double lead = trial_lead(trials, leader, rival);

        if (trial_gap_is_close(trials, leader, rival, lead + WORTH_A_REPEAT, 1.5) ||
            (simpler && lead > LEAST_GAIN && trial_gap_is_close(trials, leader, rival, lead, 2)))
            add_repeat(&round, leader, rival);
    }
    return round;
}

/* The first trial that is as good as the leader, or NULL. */
static struct trial *choose_simplest(const struct trials *trials, const struct trial_set *set)
{
    struct trial *leader = find_leader(trials, set);

    for (struct trial *const *trial = set->trials; leader && *trial != leader; trial++)
        if (trial_is_usable(trials, *trial) && trial_lead(trials, leader, *trial) < LEAST_GAIN)
            return *trial;
    return leader;
}

/* Moves *centre to the best level of the axis. True if it moved. */
static bool search_axis(struct search *search, struct candidate *centre, unsigned axis,
                        bool first_pass)
{
    const unsigned reserve = PROOF_RUNS + (first_pass ? pass_runs(search->space, axis + 1) : 0);
    struct trials *trials = &search->trials;
    struct trial_set set = {0}, first = {0};
    struct candidate next = *centre;
    uint8_t *level = &next.levels[axis];

    /* The start may pay off only together with a later axis, so at first it wins a tie. */
    if (first_pass)
        trial_set_add(&set, trial_of(search, *centre));
    for (*level = 0; *level < search->space->axes[axis].count; ++*level) {
        struct trial *trial = trial_of(search, next);

        trial_set_add(&set, trial);
        if (trial->runs == 0)
            trial_set_add(&first, trial);
    }
    /* The default's second run gives the first idea of the noise. */
    if (trials->items->runs < 2)
        trial_set_add(&first, trials->items);
    run_round(search, first, PROOF_RUNS);
    while (run_round(search, find_close_calls(trials, &set), reserve))
        continue;

    const struct trial *chosen = choose_simplest(trials, &set);

    if (!chosen || chosen == trial_of(search, *centre))
        return false;
    for (*level = 0; trial_of(search, next) != chosen;)
        ++*level;
    *centre = next;
    return true;
}

static void descend(struct search *search, struct candidate *centre)
{
    const struct space *space = search->space;
    bool moved = true;

    for (unsigned pass = 0; moved && pass < MOST_PASSES; pass++) {
        moved = pass == 0;
        for (unsigned axis = 0; axis < space->count; axis++)
            moved |= search_axis(search, centre, axis, pass == 0);
    }
}

/* Repeats the favourite and the default until the lead is proved or gone. */
static void prove(struct search *search, struct trial *favourite)
{
    struct trials *trials = &search->trials;
    struct trial_set round;

    do {
        round.count = 0;
        if (trial_is_usable(trials, favourite) && !trial_beats(trials, favourite, trials->items) &&
            trial_lead(trials, favourite, trials->items) >= LEAST_GAIN)
            add_repeat(&round, favourite, trials->items);
    } while (run_round(search, round, 0));
}

bool search_run(struct search *search, struct error *err)
{
    struct trials *trials = &search->trials;
    struct candidate centre = {0};
    struct trial *favourite = NULL;

    trials->items = calloc(space_size(search->space), sizeof *trials->items);
    if (!trials->items)
        return fail_memory(err);
    search->best = search->favourite = trial_of(search, centre);
    run_round(search, (struct trial_set){{trials->items}, 1}, 0);
    if (trials->items->count == 0) {
        search->stopped = true;
        return true;
    }
    for (unsigned axis = 0; axis < search->space->count; axis++)
        centre.levels[axis] = (uint8_t)search->space->axes[axis].start;
    /* A favourite that fails during its proof makes way for the next. */
    for (const struct trial *last = NULL; !favourite || favourite != last;) {
        last = favourite;
        descend(search, &centre);
        prove(search, favourite = trial_of(search, centre));
        if (trial_is_usable(trials, favourite)) {
            search->favourite = favourite;
            break;
        }
    }
    if (trial_beats(trials, search->favourite, trials->items))
        search->best = search->favourite;
    return true;
}

void search_free(struct search *search)
{
    free(search->trials.items);
}
