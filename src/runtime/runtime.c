#include "runtime/runtime.h"

#include "base/file.h"

#include <errno.h>
#include <glob.h>

const struct runtime *runtime_of(enum vendor vendor)
{
    static const struct runtime *const runtimes[VENDOR_COUNT] = {
        [VENDOR_AMD] = &hsa_runtime,
        [VENDOR_NVIDIA] = &cuda_runtime,
    };

    return runtimes[vendor];
}

bool runtime_is_denied(const struct runtime *runtime, struct error *cause)
{
    glob_t files = {0};
    bool denied = false;

    glob(runtime->device_files, GLOB_BRACE, NULL, &files);
    for (size_t i = 0; i < files.gl_pathc && !denied; i++) {
        denied = file_device_error("%s", files.gl_pathv[i]) == EACCES;
        if (denied)
            error_set(cause, "no permission on %s: join the group that owns it", files.gl_pathv[i]);
    }
    globfree(&files);
    return denied;
}
