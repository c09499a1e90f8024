/* A test is a function that registers itself; tests/run asks for each by name. */
#pragma once

/* Rows of the table of vendors. */
enum { VENDOR_AMD, VENDOR_NVIDIA };

#include <stdbool.h>
#include <stdint.h>

void test_register(const char *name, void (*body)(void));
_Noreturn void test_fail(const char *file, int line, const char *format, ...)
    __attribute__((format(printf, 3, 4)));
void test_equal(const char *file, int line, const char *what, long long got, long long wanted);
void test_equal_text(const char *file, int line, const char *what, const char *got,
                     const char *wanted);

/* A seeded generator for property tests. A failure prints the last seed. */
void test_seed(uint64_t seed);
unsigned test_random(unsigned below);

#define TEST(name)                                                                                 \
    static void name(void);                                                                        \
    __attribute__((constructor)) static void register_##name(void)                                 \
    {                                                                                              \
        test_register(#name, name);                                                                \
    }                                                                                              \
    static void name(void)

#define CHECK(condition) ((condition) ? (void)0 : test_fail(__FILE__, __LINE__, "%s", #condition))
#define CHECK_EQ(got, wanted)                                                                      \
    test_equal(__FILE__, __LINE__, #got, (long long)(got), (long long)(wanted))
#define CHECK_TEXT(got, wanted) test_equal_text(__FILE__, __LINE__, #got, got, wanted)
