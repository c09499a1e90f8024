/* The CPUs that OpenMP's variables name by number. */
#include "job/steps.h"

#include "base/env.h"

#include <ctype.h>
#include <string.h>

/* `count` numbers, `stride` apart. */
struct interval {
    long first, count, stride;
};

/* Moves *at past the number and the blanks after it. */
static long read_number(const char **at)
{
    char *end;
    const long number = strtol(*at, &end, 10);

    *at = end + strspn(end, " \t");
    return MAX(MIN(number, IDSET_LIMIT), -IDSET_LIMIT);
}

static long read_after(const char **at, char sign, long otherwise)
{
    *at += strspn(*at, " \t");
    if (**at != sign)
        return otherwise;
    ++*at;
    return read_number(at);
}

/* What may follow a CPU or a place in OMP_PLACES: ":count" or ":count:stride". */
static struct interval read_repeats(const char **at, long first)
{
    const long count = read_after(at, ':', 1);

    return (struct interval){first, count, read_after(at, ':', 1)};
}

static void add_interval(struct idset *cpus, struct interval interval)
{
    for (long cpu = interval.first; interval.count-- > 0 && cpu >= 0; cpu += interval.stride) {
        idset_add(cpus, (unsigned)MIN(cpu, IDSET_LIMIT - 1));
        if (cpu >= IDSET_LIMIT || interval.stride == 0)
            return;
    }
}

/* As in "{0:4}:8:4" and "{0,1,!2},!{5},7". */
static void read_openmp(const char *at, struct idset *cpus)
{
    struct idset place = {0};

    for (bool inside = false; *at;) {
        if (isdigit((unsigned char)*at)) {
            const long first = read_number(&at);

            add_interval(inside ? &place : cpus, read_repeats(&at, first));
        } else if (*at == '!') {
            at += strcspn(at, inside ? ",}" : at[1] == '{' ? "}" : ",");
        } else if (*at++ == '}') {
            struct interval copies = read_repeats(&at, 0);

            IDSET_FOREACH (cpu, &place) {
                copies.first = cpu;
                add_interval(cpus, copies);
            }
            place = (struct idset){0};
            inside = false;
        } else {
            inside |= at[-1] == '{';
        }
    }
}

/* As in "0 3 8-15:2", up to a closing bracket. */
static void read_ranges(const char *at, struct idset *cpus)
{
    while (*(at += strcspn(at, "0123456789]")) && *at != ']') {
        const long first = read_number(&at), last = read_after(&at, '-', first);
        const long stride = read_after(&at, ':', 1);

        add_interval(cpus,
                     (struct interval){first, stride ? (last - first) / stride + 1 : 1, stride});
    }
}

struct places places_read(char *const *env, unsigned variable)
{
    static const char *const names[PLACE_VARIABLES] = {"OMP_PLACES", "GOMP_CPU_AFFINITY",
                                                       "KMP_AFFINITY"};
    struct places places = {names[variable], .value = env_get(env, names[variable])};
    const char *list = places.value && variable == 2 ? strcasestr(places.value, "proclist")
                                                     : text_of(places.value).start;

    if (list && variable > 0)
        read_ranges(list, &places.cpus);
    else if (list && !isalpha((unsigned char)*list))
        read_openmp(list, &places.cpus);
    return places;
}
