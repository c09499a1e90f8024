# `make recipes` fills in the version and the checksum, and puts the tarball beside this file.
import os

# Spack 1 gives MakefilePackage to a repository of this layout, but no longer has it in the module.
from spack.package import *  # noqa: F401, F403
from spack.package import depends_on, license, version


class Gpurun(MakefilePackage):  # type: ignore[name-defined, misc]  # noqa: F405
    """Gives each MPI rank its GPU, the cores near it and its part of a shared GPU."""

    url = f"file://{os.path.dirname(os.path.abspath(__file__))}/gpurun-@VERSION@.tar.gz"
    sanity_check_is_file = ["bin/gpurun", "include/gpurun.h", "lib/libgpurun.so"]

    license("MIT")

    version("@VERSION@", sha256="@SHA256@")

    depends_on("c", type="build")
    depends_on("pkgconfig", type="build")
    # These are loaded on demand, and found through the RPATH that a link dependency gets.
    depends_on("hwloc@2.2:2")
    depends_on("json-c@0.13:")
    depends_on("numactl")
    depends_on("zstd")

    @property
    def build_targets(self) -> "list[str]":
        return [f"PREFIX={self.prefix}"]

    @property
    def install_targets(self) -> "list[str]":
        return [*self.build_targets, "install"]
