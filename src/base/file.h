/* The kernel's small files. */
#pragma once

#include "base/common.h"

#include <dirent.h>

/* Reads the start of the file whose path `format` spells, in one read() as sysfs expects, and
 * terminates it. Returns its length, or -1 with errno set and an empty buffer. */
ssize_t file_read(char *buffer, size_t size, const char *format, ...) PRINTF(3);

/* 0 if this process may open the device for reading and writing, else the errno. The device
 * cgroup is asked, but the device is not opened: that would wake a GPU. */
int file_device_error(const char *format, ...) PRINTF(1);

/* A directory's names without the dotted ones, in version order: "2" comes before "10". */
struct listing {
    struct dirent **entries;
    size_t count;
};

/* A directory that cannot be read is empty. */
struct listing file_list(const char *format, ...) PRINTF(1);
void listing_free(struct listing *listing);
