! An MPI program that places itself.
!
!     mpifort bind.f90 $(pkg-config --libs gpurun) -o bind
!     mpirun -np 8 ./bind
program bind
    use, intrinsic :: iso_c_binding, only: c_char, c_int, c_null_char
    use, intrinsic :: iso_fortran_env, only: error_unit
    use mpi_f08
    implicit none

    interface
        integer(c_int) function gpurun_bind(rank, ranks, flags, error) bind(c)
            import :: c_char, c_int
            integer(c_int), value :: rank, ranks, flags
            character(kind=c_char), intent(out) :: error(512)
        end function
    end interface

    type(MPI_Comm) :: node
    character(len=512, kind=c_char) :: error
    character(len=256) :: gpu
    integer :: rank, ranks, status

    call MPI_Init()
    call MPI_Comm_split_type(MPI_COMM_WORLD, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, node)
    call MPI_Comm_rank(node, rank)
    call MPI_Comm_size(node, ranks)

    status = gpurun_bind(rank, ranks, 0, error)
    if (status < 0 .or. (status > 0 .and. rank == 0)) then
        write (error_unit, '(a, i0, 2a)') 'rank ', rank, ': ', error(:index(error, c_null_char) - 1)
    end if
    if (status < 0) call MPI_Abort(MPI_COMM_WORLD, 1)

    ! The first call to HIP, CUDA or OpenMP offload belongs here.
    call get_environment_variable('ROCR_VISIBLE_DEVICES', gpu)
    if (gpu == '') call get_environment_variable('CUDA_VISIBLE_DEVICES', gpu)
    if (gpu == '') gpu = 'none'
    print '(a, i0, a, i0, 2a)', 'rank ', rank, ' of ', ranks, ' has GPU ', trim(gpu)

    call MPI_Comm_free(node)
    call MPI_Finalize()
end program
