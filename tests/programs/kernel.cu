// One CUDA kernel. -DIDLE leaves it out, as in a program whose GPU code is in a library.
#ifndef IDLE
__global__ void kernel()
{
}
#endif

int main()
{
    return 0;
}
