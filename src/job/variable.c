#include "job/variable.h"

#include "base/env.h"

bool variable_read(char *const *env, const char *name, unsigned least, unsigned most,
                   unsigned *number, struct error *err)
{
    struct text value = env_text(env, name);

    if (value.length == 0 ||
        (text_to_unsigned(value, number) && *number >= least && *number <= most))
        return true;
    return fail(err, "%s is '%.*s', but must be a number from %u to %u", name, TEXT_QUOTE(value),
                least, most);
}

unsigned variable_hint(char *const *env, const char *name)
{
    unsigned number = 0;

    return name && text_to_unsigned(env_text(env, name), &number) ? number : 0;
}
