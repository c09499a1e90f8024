// One HIP kernel, without ROCm's headers. Several copies can be linked into one program.
struct dim3 {
    unsigned x, y, z;
};
extern "C" int hipLaunchKernel(const void *, dim3, dim3, void **, unsigned long, void *);

static __attribute__((global, used)) void kernel(int *out)
{
    *out = 1;
}

__attribute__((weak)) int main()
{
    return 0;
}
