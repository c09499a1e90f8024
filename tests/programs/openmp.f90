! One OpenMP target region that requires unified memory.
program unified
  !$omp requires unified_shared_memory
  integer :: total
  total = 0
  !$omp target map(tofrom: total)
  total = total + 1
  !$omp end target
end program
