/* Files, above all the kernel's small ones. */
#pragma once

#include "base/common.h"

#include <dirent.h>
#include <fcntl.h>

/* Reads the start of the file whose path `format` spells, in one read() as sysfs expects, and
 * terminates it. Returns its length, or -1 with errno set and an empty buffer. */
ssize_t file_read_at(int directory, char *buffer, size_t size, const char *format, ...) PRINTF(4);
#define file_read(...) file_read_at(AT_FDCWD, __VA_ARGS__)

/* For reading many files below it: the walk down sysfs costs as much as a read. If it is missing
 * this is -1, below which every read fails. */
int file_open_directory(const char *format, ...) PRINTF(1);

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

/* False, with errno set, unless all of it was written. */
bool file_write_all(int fd, const char *text);
