#include "job/variable.h"

#include "base/env.h"

bool variable_parse(const char *name, struct text value, unsigned least, unsigned most,
                    unsigned *number, struct error *err)
{
    return (text_to_unsigned(value, number) && *number >= least && *number <= most) ||
           fail(err, "%s is '%.*s', but must be a number from %u to %u", name, TEXT_QUOTE(value),
                least, most);
}

bool variable_read(char *const *env, const char *name, unsigned least, unsigned most,
                   unsigned *number, struct error *err)
{
    struct text value = env_text(env, name);

    return value.length == 0 || variable_parse(name, value, least, most, number, err);
}

unsigned variable_hint(char *const *env, const char *name)
{
    unsigned number = 0;

    return name && text_to_unsigned(env_text(env, name), &number) ? number : 0;
}
