#include "test.h"

#include "process/lease/lease.h"

#include <ftw.h>
#include <sys/wait.h>

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *place)
{
    (void)status, (void)kind, (void)place;
    return remove(path);
}

static void wait_for_end(int pipe_end)
{
    CHECK_EQ(read(pipe_end, &(char){0}, 1), 0);
}

TEST(a_lease_is_held_while_its_holder_or_its_descriptor_lives)
{
    char directory[] = "/tmp/gpurun-test-XXXXXX", holder[LEASE_HOLDER_SIZE] = "";
    const struct settings settings = {.lease_slots = 1, .lease_directory = mkdtemp(directory)};
    const struct machine machine = {.gpus = &(struct gpu){0}, .gpu_count = 1};
    const struct lease_slot slot = {&(uint16_t){0}, 1, 0};
    int told[2], holder_stays[2], heir_stays[2];

    CHECK(pipe(told) == 0 && pipe(holder_stays) == 0 && pipe(heir_stays) == 0);
    if (fork() == 0) {
        close(holder_stays[1]);
        close(heir_stays[1]);
        CHECK(lease_take(&machine, &settings, &slot, 1, false, NULL, &(unsigned){0},
                         &(struct error){0}));
        CHECK(write(told[1], lease_name_holder(holder), sizeof holder) > 0);
        wait_for_end(fork() == 0 ? heir_stays[0] : holder_stays[0]);
        for (int fd = 10; fd < 64; fd++) /* before the pipe tells of the end */
            close(fd);
        _exit(0);
    }
    close(told[1]);
    CHECK_EQ(read(told[0], holder, sizeof holder), sizeof holder);
    CHECK(lease_is_held(&settings, text_of(holder)));
    close(holder_stays[1]);
    CHECK(wait(NULL) > 0 && lease_is_held(&settings, text_of(holder)));
    close(heir_stays[1]);
    wait_for_end(told[0]);
    CHECK(!lease_is_held(&settings, text_of(holder)) && !lease_is_held(&settings, text_of("")));
    CHECK_EQ(nftw(directory, remove_entry, 4, FTW_DEPTH | FTW_PHYS), 0);
}
