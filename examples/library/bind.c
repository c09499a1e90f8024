/* An MPI program that places itself.
 *
 *     mpicc bind.c $(pkg-config --cflags --libs gpurun) -o bind
 *     mpirun -np 8 ./bind
 */
#include <gpurun.h>
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>

int main(int argc, char **argv)
{
    MPI_Comm node;
    gpurun_error error;
    int rank, ranks;

    MPI_Init(&argc, &argv);
    MPI_Comm_split_type(MPI_COMM_WORLD, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &node);
    MPI_Comm_rank(node, &rank);
    MPI_Comm_size(node, &ranks);

    int status = gpurun_bind(rank, ranks, 0, &error);
    if (status < 0 || (status > 0 && rank == 0))
        fprintf(stderr, "rank %d: %s\n", rank, error.text);
    if (status < 0)
        MPI_Abort(MPI_COMM_WORLD, 1);

    /* The first call to HIP, CUDA or OpenMP offload belongs here. */
    const char *gpu = getenv("ROCR_VISIBLE_DEVICES");
    gpu = gpu ? gpu : getenv("CUDA_VISIBLE_DEVICES");
    printf("rank %d of %d has GPU %s\n", rank, ranks, gpu ? gpu : "none");

    MPI_Comm_free(&node);
    return MPI_Finalize();
}
