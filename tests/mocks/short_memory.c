/* Preloaded, it refuses allocation number $REFUSED_ALLOCATION of this program, and says so. */
#include <dlfcn.h>
#include <errno.h>
#include <stdbool.h>
#include <stdlib.h>
#include <unistd.h>

static unsigned long countdown;

__attribute__((constructor)) static void start(void)
{
    const char *number = getenv("REFUSED_ALLOCATION");

    countdown = number ? strtoul(number, NULL, 10) : 0;
    unsetenv("REFUSED_ALLOCATION");
}

static bool refuses(void)
{
    static const char said[] = "refused\n";

    if (countdown == 0 || --countdown > 0 || write(STDERR_FILENO, said, sizeof said - 1) < 0)
        return false;
    errno = ENOMEM;
    return true;
}

#define REFUSABLE(name, parameters, ...)                                                           \
    void *name parameters                                                                          \
    {                                                                                              \
        static __typeof__(name) *next;                                                             \
                                                                                                   \
        if (!next)                                                                                 \
            *(void **)&next = dlsym(RTLD_NEXT, #name);                                             \
        return refuses() ? NULL : next(__VA_ARGS__);                                               \
    }

REFUSABLE(malloc, (size_t size), size)
REFUSABLE(calloc, (size_t nmemb, size_t size), nmemb, size)
REFUSABLE(realloc, (void *ptr, size_t size), ptr, size)
