#include "base/file.h"

#include <errno.h>
#include <limits.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

/* A path that does not fit becomes the empty one, which names nothing. */
#define SPELL_PATH(path, format)                                                                   \
    char path[PATH_MAX];                                                                           \
    va_list args;                                                                                  \
    va_start(args, format);                                                                        \
    if (vsnprintf(path, sizeof(path), format, args) >= (int)sizeof(path))                          \
        (path)[0] = '\0';                                                                          \
    va_end(args)

ssize_t file_read_at(int directory, char *buffer, size_t size, const char *format, ...)
{
    SPELL_PATH(path, format);
    AUTO_CLOSE int fd = openat(directory, path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    ssize_t length = fd < 0 ? -1 : read(fd, buffer, size - 1);

    buffer[MAX(length, 0)] = '\0';
    return length;
}

int file_open_directory(const char *format, ...)
{
    SPELL_PATH(path, format);

    return open(path, O_PATH | O_DIRECTORY | O_CLOEXEC);
}

int file_device_error(const char *format, ...)
{
    SPELL_PATH(path, format);

    return access(path, R_OK | W_OK) == 0 ? 0 : errno;
}

static int is_undotted(const struct dirent *entry)
{
    return entry->d_name[0] != '.';
}

struct listing file_list(const char *format, ...)
{
    SPELL_PATH(path, format);
    struct listing listing = {0};
    int count = scandir(path, &listing.entries, is_undotted, versionsort);

    listing.count = (size_t)MAX(count, 0);
    return listing;
}

void listing_free(struct listing *listing)
{
    for (size_t i = 0; i < listing->count; i++)
        free(listing->entries[i]);
    free(listing->entries);
}

bool file_write_all(int fd, const char *text)
{
    for (size_t left = strlen(text); left > 0;) {
        ssize_t written = TEMP_FAILURE_RETRY(write(fd, text, left));

        if (written < 0)
            return false;
        text += written;
        left -= (size_t)written;
    }
    return true;
}
