/* Prints how many GPUs the OpenMP runtime has found code for or, with an argument, describes its
 * default device. */
#include <omp.h>
#include <stdio.h>
#include <stdlib.h>

int __tgt_print_device_info(long device);

static void leave(void)
{
    _Exit(0);
}

int main(int argc, char **argv)
{
    if (argc > 2) {
#pragma omp target map(tofrom : argc)
        argc++;
    }
    if (argc > 1) {
        atexit(leave); /* runs after the runtime's stream, which is made later, is flushed */
        return !__tgt_print_device_info(omp_get_default_device());
    }
    printf("%d\n", omp_get_num_devices());
    fflush(stdout);
    _Exit(!argv); /* over the simulated driver, the runtime's shutdown can hang */
}
