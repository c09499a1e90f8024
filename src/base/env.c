#include "base/env.h"

#include <string.h>

static const char *env_entry(char *const *env, struct text name)
{
    for (; *env; env++)
        if (**env == *name.start && strncmp(*env, name.start, name.length) == 0 &&
            (*env)[name.length] == '=')
            return *env;
    return NULL;
}

const char *env_get(char *const *env, const char *name)
{
    size_t length = name ? strlen(name) : 0;
    const char *entry = name ? env_entry(env, (struct text){name, length}) : NULL;

    return entry ? entry + length + 1 : NULL;
}

struct text env_text(char *const *env, const char *name)
{
    return text_of(env_get(env, name));
}

const char *env_find(char *const *env, const char *names)
{
    struct text rest = text_of(names);

    for (struct text name; text_split(&rest, ' ', &name);) {
        const char *entry = env_entry(env, name);

        if (entry && text_of(entry + name.length + 1).length > 0)
            return entry;
    }
    return NULL;
}

void env_remove(char **env, const char *name)
{
    char **kept = env;

    for (; *env; env++)
        if (!env_get((char *[]){*env, NULL}, name))
            *kept++ = *env;
    *kept = NULL;
}

char **env_copy(char *const *env)
{
    size_t count = 0, size = 0;

    for (; env && env[count]; count++)
        size += strlen(env[count]) + 1;
    char **copy = malloc((count + 1) * sizeof *copy + size);
    if (!copy)
        return NULL;
    char *next = (char *)(copy + count + 1);
    for (size_t i = 0; i < count; i++) {
        copy[i] = next;
        next = stpcpy(next, env[i]) + 1;
    }
    copy[count] = NULL;
    return copy;
}

bool number_parse(const char *name, struct text value, unsigned least, unsigned most,
                  unsigned *number, struct error *err)
{
    return (text_to_unsigned(value, number) && *number >= least && *number <= most) ||
           fail(err, "%s is '%.*s', but must be a number from %u to %u", name, TEXT_QUOTE(value),
                least, most);
}

bool env_read_number(char *const *env, const char *name, unsigned least, unsigned most,
                     unsigned *number, struct error *err)
{
    struct text value = env_text(env, name);

    return value.length == 0 || number_parse(name, value, least, most, number, err);
}

unsigned env_number(char *const *env, const char *name)
{
    unsigned number = 0;

    return text_to_unsigned(env_text(env, name), &number) ? number : 0;
}
