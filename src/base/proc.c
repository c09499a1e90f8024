#include "base/proc.h"

#include "base/array.h"
#include "base/file.h"

#include <dirent.h>
#include <errno.h>
#include <string.h>
#include <sys/syscall.h>

#ifndef SYS_pidfd_open
#define SYS_pidfd_open 434 /* newer than some C libraries that run on kernels with it */
#endif

enum { STATE = 3, PARENT, USER_TIME = 14, SYSTEM_TIME, BIRTH = 22, LAST_CPU = 39 };
enum { USUAL_WORDS_SIZE = 1 << 16, MAX_WORDS_SIZE = 1 << 20 };

/* The line is "pid (name) state parent ...", and the name may hold anything. */
bool proc_stat_parse(struct proc_stat *stat, const char *line)
{
    const char *open = strchr(line, '('), *close = strrchr(line, ')');
    uint64_t fields[LAST_CPU + 1] = {0};

    if (!open || close < open || strlen(close) < sizeof ") S ")
        return false;
    struct text rest = text_of(close + 1), field;

    for (unsigned at = STATE; at < LENGTH(fields) && text_split(&rest, ' ', &field); at++)
        text_to_u64(field, &fields[at]);
    *stat = (struct proc_stat){.state = close[2],
                               .parent = (pid_t)fields[PARENT],
                               .user_time = fields[USER_TIME],
                               .system_time = fields[SYSTEM_TIME],
                               .birth = fields[BIRTH],
                               .last_cpu = (unsigned)fields[LAST_CPU]};
    text_copy(stat->name, sizeof stat->name, (struct text){open + 1, (size_t)(close - open - 1)});
    return true;
}

bool proc_stat_read(struct proc_stat *stat, pid_t pid)
{
    char line[1024];

    return pid > 0 && file_read(line, sizeof line, "/proc/%d/stat", pid) > 0 &&
           proc_stat_parse(stat, line);
}

bool proc_has_ended(pid_t pid, uint64_t birth)
{
    struct proc_stat stat;

    return !proc_stat_read(&stat, pid) || stat.birth != birth || stat.state == 'Z';
}

bool proc_descends(pid_t pid, pid_t ancestor)
{
    for (struct proc_stat stat = {.parent = pid}; stat.parent != ancestor;)
        if (!proc_stat_read(&stat, stat.parent))
            return false;
    return true;
}

bool proc_has_open(pid_t pid, const char *patterns)
{
    char path[64];
    DIR *files = opendir(text_format(path, sizeof path, "/proc/%d/fd", pid));
    bool found = false, denied = false;

    if (!files)
        return false;
    for (const struct dirent *file; !found && !denied && (file = readdir(files));) {
        const ssize_t length = readlinkat(dirfd(files), file->d_name, path, sizeof path);

        denied = length < 0 && errno == EACCES;
        found = text_matches((struct text){path, (size_t)MAX(length, 0)}, patterns);
    }
    closedir(files);
    errno = denied ? EACCES : 0;
    return found;
}

int proc_open_pidfd(pid_t pid)
{
    return (int)syscall(SYS_pidfd_open, pid, 0);
}

char **proc_read_words(pid_t pid, const char *file)
{
    AUTO_FREE char *text = NULL;
    size_t size = 0, count = 0;

    /* malloc() would map the larger buffer, which costs as much as the read. */
    for (size_t room = USUAL_WORDS_SIZE; room <= MAX_WORDS_SIZE; room *= 16) {
        free(text);
        ssize_t length =
            (text = malloc(room)) ? file_read(text, room, "/proc/%d/%s", pid, file) : 0;

        size = (size_t)MAX(length, 0);
        if (size + 1 < room)
            break;
    }
    for (size_t at = 0; at < size; at += strlen(text + at) + 1)
        count++;
    char **words = text ? malloc((count + 1) * sizeof *words + size + 1) : NULL;
    if (!words)
        return NULL;
    char *copy = (char *)(words + count + 1);

    text_copy(copy, size + 1, (struct text){text, size});
    for (size_t i = 0; i < count; i++, copy += strlen(copy) + 1)
        words[i] = copy;
    words[count] = NULL;
    return words;
}

bool pids_add(struct pids *pids, pid_t pid, struct error *err)
{
    pid_t *added = ARRAY_APPEND(pids->items, pids->count, err);

    if (added)
        *added = pid;
    return added;
}

bool pids_has(const struct pids *pids, pid_t pid)
{
    for (unsigned i = 0; i < pids->count; i++)
        if (pids->items[i] == pid)
            return true;
    return false;
}

void pids_free(struct pids *pids)
{
    free(pids->items);
}

struct pids pids_list(const char *directory)
{
    AUTO(listing) names = file_list("%s", directory);
    struct pids pids = {0};
    unsigned pid;

    for (size_t i = 0; i < names.count; i++)
        if (text_to_unsigned(text_of(names.entries[i]->d_name), &pid))
            pids_add(&pids, (pid_t)pid, &(struct error){0});
    return pids;
}
