# GPU tests that run in parallel, each on a GPU of its own:
#
#     cmake -S . -B build && cmake --build build
#     ctest --test-dir build -j 16                                          # gpurun assigns the GPUs
#     ctest --test-dir build -j 16 --resource-spec-file $PWD/resources.json # CTest assigns them
#
# The loop runs on the host unless you name a GPU, as in -DOFFLOAD=--offload-arch=gfx942.
cmake_minimum_required(VERSION 3.20)
project(saxpy C)

set(TESTS_PER_GPU 1 CACHE STRING "How many tests may share a GPU")
set(OFFLOAD $<$<C_COMPILER_ID:GNU>:-foffload=disable> CACHE STRING "The flags that name the GPU")

find_package(OpenMP REQUIRED)
find_program(GPURUN gpurun REQUIRED)
enable_testing()

add_executable(saxpy saxpy.c)
target_link_libraries(saxpy OpenMP::OpenMP_C)
target_compile_options(saxpy PRIVATE ${OFFLOAD})
target_link_options(saxpy PRIVATE ${OFFLOAD})

# CTest ignores RESOURCE_GROUPS without a resource file, and gpurun takes no lease with one.
function(add_gpu_test name target)
  add_test(NAME ${name}
           COMMAND ${GPURUN} --lease=${TESTS_PER_GPU} $<TARGET_FILE:${target}> ${ARGN})
  set_tests_properties(${name} PROPERTIES RESOURCE_GROUPS gpus:1)
endfunction()

foreach(length 1 2 63 64 65 1000 4096 100000)
  add_gpu_test(saxpy_${length} saxpy ${length})
endforeach()
