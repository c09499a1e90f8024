/* One OpenMP target region. -DUNIFIED requires unified memory; -DIDLE leaves the region out. */
#ifdef UNIFIED
#pragma omp requires unified_shared_memory
#endif

#ifdef BALLAST
char ballast[BALLAST] = {1};
const char constant_ballast[BALLAST] = {1};
#endif

int main(void)
{
    int sum = 0;

#ifndef IDLE
#pragma omp target map(tofrom : sum)
#endif
    sum += 1;
    return sum != 1;
}
