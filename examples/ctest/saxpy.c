/* usage: saxpy LENGTH. A test that knows nothing of gpurun: it uses the default device. */
#include <stdio.h>
#include <stdlib.h>

int main(int argc, char **argv)
{
    size_t length = argc == 2 ? strtoul(argv[1], NULL, 10) : 0;
    float *x = length > 0 ? calloc(length, 2 * sizeof *x) : NULL;

    if (!x) {
        fputs("usage: saxpy LENGTH\n", stderr);
        return 2;
    }
    float *y = x + length;
    size_t wrong = 0;

    for (size_t i = 0; i < length; i++)
        x[i] = y[i] = (float)(i % 1000);
#pragma omp target teams distribute parallel for map(to : x [0:length]) map(y [0:length])
    for (size_t i = 0; i < length; i++)
        y[i] += 2 * x[i];
    for (size_t i = 0; i < length; i++)
        wrong += y[i] != 3 * x[i];
    printf("%zu of %zu wrong\n", wrong, length);
    free(x);
    return wrong > 0;
}
