"""Each way to ship the last commit ends in a gpurun that works with its build tree gone."""
import ast
import glob
import json
import os
import pathlib
import shutil

from harness import ROOT, Case, on

# Debian's packages of these two displace each other, so LMOD_PREFIX may name conda-forge's.
MODULES = "/usr/share/modules/init/sh"
LMOD = f"{os.environ.get('LMOD_PREFIX', '/usr/share')}/lmod/lmod/init/sh"


class PackageCase(Case):
    def setUp(self):
        self.need("git", "mpirun.openmpi", "strace")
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
        shutil.rmtree(self.source, ignore_errors=True)
        script = f"{setup} && command -v gpurun && mpirun.openmpi -np 4 gpurun witness --no-gpu"
        done = self.succeed(on("mi300a", "sh", "-c", script), PATH="/usr/bin:/bin", cwd="/")
        found, *lines = done.stdout.splitlines()
        self.assertEqual(found, gpurun)
        self.assertCountEqual(
            [(rank["env"]["ROCR_VISIBLE_DEVICES"], rank["cpus"][0], len(rank["cpus"]))
             for rank in map(json.loads, lines)],
            [("0", 0, 48), ("1", 24, 48), ("2", 48, 48), ("3", 72, 48)])

    def check_system_package(self):
        """It is unpacked in self.prefix."""
        gpurun = f"{self.prefix}/usr/bin/gpurun"
        self.check_launches(f"PATH={self.prefix}/usr/bin:$PATH", gpurun)
        done = self.succeed(["strace", "-e", "trace=%file", gpurun, "--plan", 1])
        self.assertIn('"/etc/gpurun.conf"', done.stderr)


class FromSource(PackageCase):
    def test_the_tarball_installs(self):
        self.unpack_tarball()
        self.install()
        self.check_launches(f"PATH={self.prefix}/bin:$PATH", f"{self.prefix}/bin/gpurun")

    def test_a_clone_installs_and_loads_in_environment_modules_and_in_lmod(self):
        self.succeed(["git", "clone", f"file://{ROOT}", self.source])
        self.install()
        for init in MODULES, LMOD:
            with self.subTest(init):
                if not os.path.exists(init):
                    self.skipTest(f"there is no {init}")
                self.check_module(f". {init} && module use {self.prefix}/share/modulefiles")

    def check_module(self, setup):
        self.check_launches(f"{setup} && module load gpurun && pkg-config "
                            f"--exact-version={self.version} gpurun", f"{self.prefix}/bin/gpurun")
        paths = 'echo "$PATH $MANPATH $LD_LIBRARY_PATH $PKG_CONFIG_PATH"'
        done = self.succeed(["sh", "-ec", f"{setup}; export MANPATH=/site/man; {paths}; "
                             f"module load gpurun; echo $MANPATH; module unload gpurun; {paths}; "
                             "module help gpurun"], PATH="/usr/bin:/bin")
        before, loaded, after, *_ = done.stdout.splitlines()
        self.assertEqual((loaded, after), (f"{self.prefix}/share/man:/site/man", before))
        self.assertIn("mpirun -np 8 gpurun ./app", done.stdout + done.stderr)

    def test_each_recipe_has_the_tarball_beside_it_and_its_checksum(self):
        self.unpack_tarball()
        tarball = f"{self.source}.tar.gz"
        self.succeed(["make", "-C", self.source, "recipes", f"TARBALL={tarball}"])
        checksum = self.succeed(["sha256sum", tarball]).stdout.split()[0]
        for pattern in "spack/packages/gpurun/package.py", "easybuild/*.eb":
            recipe, = pathlib.Path(f"{self.source}/build/recipes").glob(pattern)
            strings = {node.value for node in ast.walk(ast.parse(recipe.read_text()))
                       if isinstance(node, ast.Constant)}
            self.assertLess({checksum, self.version}, strings)
            self.succeed(["cmp", tarball, recipe.with_name(os.path.basename(tarball))])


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
                self.assertEqual("libjson-c5" in depends, name == "gpurun")
        self.check_system_package()


class Rpm(PackageCase):
    def test_the_packages_pass_rpmlint_and_work(self):
        self.need("rpmbuild", "rpmlint", "rpm2cpio", "cpio")
        self.unpack_tarball()
        # Debian's rpm knows of no installed package, so it cannot check those that the build needs.
        self.succeed(["rpmbuild", "--nodeps", "--define", f"_topdir {self.work}", "-ta",
                      f"{self.source}.tar.gz"], timeout=900)
        self.succeed(["rpmlint", "--strict", "--config", f"{self.source}/packaging/rpmlint.toml",
                      f"{self.work}/RPMS", f"{self.work}/SRPMS"])
        for name in "gpurun", "gpurun-libs", "gpurun-devel":
            package, = glob.glob(f"{self.work}/RPMS/*/{name}-{self.version}-*.rpm")
            self.succeed(["sh", "-c", 'rpm2cpio "$0" | cpio -id', package], cwd=self.prefix)
            if name != "gpurun-devel":
                requires = self.succeed(["rpm", "--query", "--requires", package]).stdout.split()
                for library in "libhwloc.so.15", "libnuma.so.1", "libzstd.so.1":
                    self.assertIn(f"{library}()(64bit)", requires)
                self.assertEqual("libjson-c.so.5()(64bit)" in requires, name == "gpurun")
        self.assertTrue(glob.glob(f"{self.prefix}/usr/share/man/man1/gpurun.1*"))
        self.check_system_package()
