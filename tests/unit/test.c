/* usage: unit-tests         list the tests
 *        unit-tests NAME    run one */
#include "test.h"

#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static struct test {
    const char *name;
    void (*body)(void);
} tests[1024];
static unsigned test_count;
static uint64_t last_seed, state;

void test_register(const char *name, void (*body)(void))
{
    CHECK(test_count < sizeof tests / sizeof *tests);
    tests[test_count++] = (struct test){name, body};
}

void test_fail(const char *file, int line, const char *format, ...)
{
    va_list args;

    fprintf(stderr, "%s:%d: seed %" PRIu64 ": ", file, line, last_seed);
    va_start(args, format);
    vfprintf(stderr, format, args);
    va_end(args);
    fputc('\n', stderr);
    _exit(1);
}

void test_equal(const char *file, int line, const char *what, long long got, long long wanted)
{
    if (got != wanted)
        test_fail(file, line, "%s is %lld, not %lld", what, got, wanted);
}

void test_equal_text(const char *file, int line, const char *what, const char *got,
                     const char *wanted)
{
    if (got && wanted ? strcmp(got, wanted) != 0 : got != wanted)
        test_fail(file, line, "%s is '%s', not '%s'", what, got ? got : "(null)",
                  wanted ? wanted : "(null)");
}

void test_seed(uint64_t seed)
{
    last_seed = seed;
    state = (seed + 1) * 0x9e3779b97f4a7c15;
}

unsigned test_random(unsigned below)
{
    state = state * 6364136223846793005 + 1442695040888963407;
    return (unsigned)(state >> 33) % below;
}

int main(int argc, char **argv)
{
    for (unsigned i = 0; i < test_count; i++) {
        if (argc < 2) {
            puts(tests[i].name);
        } else if (strcmp(argv[1], tests[i].name) == 0) {
            tests[i].body();
            return 0;
        }
    }
    return argc < 2 ? 0 : 2;
}
