#include "base/library.h"

#include "base/text.h"

#include <dlfcn.h>
#include <string.h>

#ifdef GPURUN_STATIC
/* packaging/static.c says why. */
bool library_load(const char *const *files, const char *names, void *table, struct error *err)
{
    (void)names, (void)table;
    return fail(err, "the self-contained executable cannot load %s", *files);
}
#else
bool library_load(const char *const *files, const char *names, void *table, struct error *err)
{
    struct text rest = text_of(names);
    char *member = table;
    void *handle = NULL;

    for (; !handle && *files; files++)
        handle = dlopen(*files, RTLD_LAZY | RTLD_LOCAL);
    if (!handle)
        return fail(err, "%s", dlerror());
    for (struct text name; text_split(&rest, ' ', &name); member += sizeof(void *)) {
        char symbol[128];

        text_copy(symbol, sizeof symbol, name);
        void *address = dlsym(handle, symbol);
        if (!address)
            return fail(err, "%s", dlerror());
        memcpy(member, &address, sizeof address);
    }
    return true;
}
#endif

bool library_fail(struct error *err, const struct error *cause, const char *cure)
{
#ifdef GPURUN_STATIC
    cure = "use an ordinary build of gpurun";
#endif
    return fail(err, "%.400s: %s", cause->text, cure);
}
