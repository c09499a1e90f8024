"""Each way to ship the last commit ends in a gpurun that works with its build tree gone."""
import glob
import json
import os
import shutil

from harness import ROOT, Case, on

MODULES = "/usr/share/modules/init/sh"


class PackageCase(Case):
    def setUp(self):
        self.need("git", "mpirun.openmpi")
        self.work, self.prefix = self.scratch(), self.scratch()
        self.version = self.succeed(["gpurun", "--version"]).stdout.split()[-1]
        self.source = f"{self.work}/gpurun-{self.version}"

    def unpack_tarball(self):
        self.succeed(["make", "-C", ROOT, f"BUILD={self.work}", "dist"])
        self.succeed(["tar", "-xf", f"{self.source}.tar.gz", "-C", self.work])

    def install(self):
        self.succeed(["make", "-C", self.source, "-j2", "install", f"PREFIX={self.prefix}"],
                     timeout=900)

    def check_launches(self, setup, gpurun):
        """After the shell line `setup`, the name gpurun means that file, and it places ranks."""
        shutil.rmtree(self.source)
        script = f"{setup} && command -v gpurun && mpirun.openmpi -np 4 gpurun witness --no-gpu"
        done = self.succeed(on("mi300a", "sh", "-c", script), PATH="/usr/bin:/bin", cwd="/")
        found, *lines = done.stdout.splitlines()
        self.assertEqual(found, gpurun)
        self.assertCountEqual(
            [(rank["env"]["ROCR_VISIBLE_DEVICES"], rank["cpus"][0], len(rank["cpus"]))
             for rank in map(json.loads, lines)],
            [("0", 0, 48), ("1", 24, 48), ("2", 48, 48), ("3", 72, 48)])


class FromSource(PackageCase):
    def test_the_tarball_installs(self):
        self.unpack_tarball()
        self.install()
        self.check_launches(f"PATH={self.prefix}/bin:$PATH", f"{self.prefix}/bin/gpurun")

    def test_a_clone_installs_and_loads_as_a_module(self):
        if not os.path.exists(MODULES):
            self.skipTest("environment-modules is not installed")
        self.succeed(["git", "clone", f"file://{ROOT}", self.source])
        self.install()
        self.check_launches(
            f". {MODULES} && module use {self.prefix}/share/modulefiles && module load gpurun && "
            f"pkg-config --exact-version={self.version} gpurun", f"{self.prefix}/bin/gpurun")


class Debian(PackageCase):
    def test_the_packages_pass_lintian_and_work(self):
        self.need("dpkg-buildpackage", "dh", "lintian")
        self.unpack_tarball()
        self.succeed(["dpkg-buildpackage", "--no-sign"], cwd=self.source, timeout=900)
        changes, = glob.glob(f"{self.work}/*.changes")
        self.succeed(["lintian", "--fail-on", "error,warning", changes], timeout=900)
        for name in "gpurun", "libgpurun0", "libgpurun-dev":
            package, = glob.glob(f"{self.work}/{name}_{self.version}_*.deb")
            self.succeed(["dpkg-deb", "--extract", package, self.prefix])
            if name != "libgpurun-dev":
                depends = self.succeed(["dpkg-deb", "--field", package, "Depends"]).stdout
                for loaded_on_demand in "libhwloc15", "libnuma1", "libzstd1":
                    self.assertIn(loaded_on_demand, depends)
        self.check_launches(f"PATH={self.prefix}/usr/bin:$PATH", f"{self.prefix}/usr/bin/gpurun")
