/* Prints how many GPUs the OpenMP runtime has found code for. */
#include <omp.h>
#include <stdio.h>
#include <stdlib.h>

int main(int argc, char **argv)
{
    if (argc > 1) {
#pragma omp target map(tofrom : argc)
        argc++;
    }
    printf("%d\n", omp_get_num_devices());
    fflush(stdout);
    _Exit(!argv); /* over the simulated driver, the runtime's shutdown can hang */
}
