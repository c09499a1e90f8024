/* libgpurun through its public header. Under ASan these also show that it leaks nothing. */
#include "base/common.h"
#include "gpurun.h"
#include "test.h"

#include <pthread.h>
#include <stdlib.h>
#include <string.h>

static gpurun_machine *load_example(void)
{
    gpurun_machine *machine = gpurun_machine_load("examples/mi250x.xml", NULL);

    CHECK(machine);
    return machine;
}

TEST(the_library_reads_out_a_rank_that_shares_a_gpu)
{
    gpurun_machine *machine = load_example();
    gpurun_plan *plan = gpurun_plan_make(machine, 0, 16, GPURUN_NO_SMT, NULL);
    gpurun_placement *placement = gpurun_placement_get(plan, 3, NULL);
    const char *name, *value, *list = NULL;
    int out[4] = {0};

    CHECK(!gpurun_plan_warning(plan, 0));
    CHECK_EQ(gpurun_placement_cpus(placement, out, 4), 4);
    CHECK(memcmp(out, (int[]){60, 61, 62, 63}, sizeof out) == 0);
    CHECK_EQ(gpurun_placement_numa_nodes(placement, out, 4), 1);
    CHECK_EQ(out[0], 3);
    CHECK_EQ(gpurun_placement_gpus(placement, out, 4), 1);
    CHECK_EQ(out[0], 1);
    CHECK_EQ(gpurun_placement_cu_mask(placement, NULL, 0), 55);
    CHECK_EQ(gpurun_placement_cu_mask(placement, out, 1), 55);
    CHECK(out[0] == 48 && out[1] == 61);
    for (size_t i = 0; (name = gpurun_placement_variable(placement, i, &value)); i++)
        if (strcmp(name, "ROCR_VISIBLE_DEVICES") == 0)
            list = value;
    CHECK_TEXT(list, "1");
    gpurun_placement_free(placement);
    gpurun_plan_free(plan);
    gpurun_machine_free(machine);
}

TEST(the_library_names_the_cause_of_each_refusal)
{
    gpurun_machine *machine = load_example();
    gpurun_plan *plan = gpurun_plan_make(machine, 0, 2, 0, NULL);
    gpurun_placement *placement = gpurun_placement_get(plan, 0, NULL);
    gpurun_error error;

    CHECK(!gpurun_machine_load("/no/such.xml", &error) && strstr(error.text, "/no/such.xml"));
    CHECK(!gpurun_plan_make(NULL, 0, 1, 0, &error) && strstr(error.text, "no machine"));
    CHECK(!gpurun_plan_make(machine, 2, 2, 0, &error) && strstr(error.text, "rank 2 of 2"));
    CHECK(!gpurun_plan_make(machine, 0, 1, 1U << 30, &error) && strstr(error.text, "0x40000000"));
    CHECK(!gpurun_plan_make(machine, 0, 1, GPURUN_BIND_ALL | GPURUN_BIND_KEEP, &error) &&
          strstr(error.text, "contradict"));
    CHECK(!gpurun_placement_get(plan, -1, &error) && strstr(error.text, "rank -1"));
    CHECK(gpurun_placement_apply(placement, &error) == -1 && strstr(error.text, "described"));
    CHECK_EQ(gpurun_bind(0, 0, 0, NULL), -1);
    CHECK(!getenv("GPURUN_PLACED"));
    gpurun_placement_free(placement);
    gpurun_plan_free(plan);
    gpurun_machine_free(machine);
}

TEST(the_library_warns_or_under_strict_changes_nothing)
{
    gpurun_error error;

    setenv("CUDA_VISIBLE_DEVICES", "", 1);
    CHECK(gpurun_bind(0, 1, GPURUN_STRICT, &error) == -1 && strstr(error.text, "GPU"));
    CHECK(!getenv("GPURUN_PLACED"));
    CHECK(gpurun_bind(0, 1, 0, &error) == 1 && strstr(error.text, "GPU"));
    CHECK(getenv("GPURUN_PLACED"));
}

TEST(a_variable_set_after_the_plan_was_made_stays_the_users)
{
    gpurun_error error;
    gpurun_machine *machine = gpurun_machine_load(NULL, &error);
    gpurun_plan *first = gpurun_plan_make(machine, 0, 1, GPURUN_BIND_KEEP, &error);
    gpurun_placement *placement = gpurun_placement_get(first, 0, &error);

    setenv("LIBOMPTARGET_NUM_MULTI_DEVICES", "3", 1);
    CHECK(gpurun_placement_apply(placement, &error) >= 0);
    CHECK(gpurun_bind(1, 2, GPURUN_BIND_KEEP, &error) >= 0);
    CHECK(getenv("LIBOMPTARGET_NUM_MULTI_DEVICES"));
    gpurun_placement_free(placement);
    gpurun_plan_free(first);
    gpurun_machine_free(machine);
}

static size_t count_cus(const gpurun_plan *plan, int rank)
{
    gpurun_placement *placement = gpurun_placement_get(plan, rank, NULL);
    size_t count = gpurun_placement_cu_mask(placement, NULL, 0);

    gpurun_placement_free(placement);
    return count;
}

TEST(the_library_takes_the_commands_options_by_name)
{
    gpurun_machine *machine = load_example();
    gpurun_plan *plan = gpurun_plan_make_with(machine, 0, 16, " --cu-shares 4,1  --no-smt\n", NULL);
    gpurun_error error;

    CHECK_EQ(count_cus(plan, 0), 88);
    CHECK_EQ(count_cus(plan, 1), 22);
    CHECK(!gpurun_plan_make_with(machine, 0, 1, "--no-smp", &error) &&
          strstr(error.text, "--no-smt"));
    CHECK(!gpurun_plan_make_with(machine, 0, 1, "--plan 2", &error));
    CHECK(!gpurun_plan_make_with(machine, 0, 2, "--rank 1", &error));
    CHECK(!gpurun_plan_make_with(machine, 0, 1, "--wrap 0:gdb", &error) &&
          strstr(error.text, "--wrap"));
    CHECK(gpurun_bind_with(0, 1, "--watch", &error) == -1 && strstr(error.text, "--watch"));
    CHECK(gpurun_bind_with(0, 1, "--bind keep --no-smt", &error) == -1 &&
          strstr(error.text, "cannot go with"));
    gpurun_plan_free(plan);
    gpurun_machine_free(machine);
}

/* ASan's allocator is not safe across fork(), so no thread allocates while another loads. */
static pthread_barrier_t together;

/* Returns NULL on failure. */
static void *load_and_plan(void *file)
{
    bool right = true;

    for (unsigned round = 0; round < 3; round++) {
        pthread_barrier_wait(&together);
        gpurun_machine *machine = gpurun_machine_load(file, NULL);

        pthread_barrier_wait(&together);
        gpurun_plan *plan = gpurun_plan_make(machine, 1, 16, 0, NULL);

        right &= plan && (!file || count_cus(plan, 1) == 55);
        gpurun_plan_free(plan);
        gpurun_machine_free(machine);
    }
    return right ? &environ : NULL;
}

TEST(eight_threads_load_and_plan_at_once_without_the_cache)
{
    static char file[] = "examples/mi250x.xml";
    pthread_t threads[8];
    void *result;

    setenv("GPURUN_CACHE_DIR", "", 1);
    pthread_barrier_init(&together, NULL, LENGTH(threads));
    for (size_t i = 0; i < LENGTH(threads); i++)
        CHECK_EQ(pthread_create(&threads[i], NULL, load_and_plan, i % 4 ? NULL : file), 0);
    for (size_t i = 0; i < LENGTH(threads); i++)
        CHECK(pthread_join(threads[i], &result) == 0 && result);
}

#ifdef __SANITIZE_ADDRESS__
enum { STACK_SIZE = 512 * 1024 }; /* it pads every array on the stack */
#else
enum { STACK_SIZE = 128 * 1024 };
#endif

static void *bind_with_all_steps(void *status)
{
    *(int *)status = gpurun_bind_with(1, 4, "--nic --omp-bind -l", NULL);
    return NULL;
}

TEST(a_thread_with_128_kb_of_stack_can_bind)
{
    pthread_attr_t attributes;
    pthread_t thread;
    int status = -1;

    setenv("GPURUN_CACHE_DIR", "", 1);
    pthread_attr_init(&attributes);
    CHECK_EQ(pthread_attr_setstacksize(&attributes, STACK_SIZE), 0);
    CHECK_EQ(pthread_create(&thread, &attributes, bind_with_all_steps, &status), 0);
    CHECK(pthread_join(thread, NULL) == 0 && status >= 0);
}
