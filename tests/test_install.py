"""make install, make uninstall and make static. Each class builds apart, with flags of its own."""
import os
import shlex
import shutil

from harness import ROOT, Case, on, truth

QUICK = ["-j2", "CFLAGS=-O0"]


def files_under(top):
    return {os.path.relpath(f"{directory}/{name}", top)
            for directory, _, names in os.walk(top) for name in names}


class BuildCase(Case):
    @classmethod
    def setUpClass(cls):
        cls.top = cls.class_scratch()

    def make_command(self, *words):
        return ["make", "-s", "-C", ROOT, f"BUILD={self.top}/build", *QUICK, *words]

    def make(self, *words, **env):
        done = self.succeed(self.make_command(*words), timeout=600, **env)
        self.assertEqual(done.stderr, "")
        return done.stdout

    def check_places_ranks(self, gpurun):
        self.need("mpirun.openmpi")
        seen, stderr = self.witnesses("mi300a", "mpirun.openmpi", "-np", 4, gpurun, "-m", "witness",
                                      "--no-gpu")
        cores, per_node = truth("mi300a")["cpus"] // 2, 24
        self.assertEqual(stderr, "")
        self.assertEqual(
            {rank["env"]["OMPI_COMM_WORLD_LOCAL_RANK"]: (rank["cpus"], rank["mempolicy"])
             for rank in seen},
            {str(node): ([cpu for cpu in range(2 * cores) if cpu % cores // per_node == node],
                         {"mode": "bind", "nodes": [node]}) for node in range(4)})


class Install(BuildCase):
    def test_destdir_gets_everything_and_uninstall_takes_only_that(self):
        stage = f"{self.scratch()}/a stage"
        os.makedirs(f"{stage}/opt/g/bin")
        shutil.copy("/bin/true", f"{stage}/opt/g/bin/other")
        where = [f"DESTDIR={stage}", "PREFIX=/opt/g"]
        self.make("install", *where)
        version = self.succeed([f"{stage}/opt/g/bin/gpurun", "--version"]).stdout.split()[-1]
        installed = files_under(f"{stage}/opt/g")
        documents = {name for name in installed if name.startswith("share/doc/gpurun/")}
        self.assertEqual(installed - documents, {
            "bin/gpurun", "bin/other", "include/gpurun.h", "lib/libgpurun.a", "lib/libgpurun.so",
            "lib/libgpurun.so.0", "lib/pkgconfig/gpurun.pc", "share/man/man1/gpurun.1",
            "share/bash-completion/completions/gpurun", "share/zsh/site-functions/_gpurun",
            "share/fish/vendor_completions.d/gpurun.fish", f"share/modulefiles/gpurun/{version}"})
        for name in "docs/install.md", "examples/mi250x.xml":
            self.assertIn(f"share/doc/gpurun/{name}", documents)
        self.assertEqual(self.call(["grep", "-rlF", stage, stage]).stdout, "")
        self.make("uninstall", *where)
        self.assertEqual(files_under(stage), {"opt/g/bin/other"})
        self.assertFalse(os.path.exists(f"{stage}/opt/g/share/doc/gpurun"))

    def test_pkg_config_leads_a_program_to_the_installed_library(self):
        prefix = f"{self.scratch()}/R&D tools"
        self.make("install", f"PREFIX={prefix}")
        flags = self.succeed(["pkg-config", "--cflags", "--libs", "gpurun"],
                             PKG_CONFIG_PATH=f"{prefix}/lib/pkgconfig").stdout
        source = """#include <gpurun.h>
                    #include <stdlib.h>
                    int main(void) { return gpurun_bind(3, 4, 0, NULL) ||
                                            system("printenv ROCR_VISIBLE_DEVICES"); }"""
        self.succeed(["cc", "-xc", "-", *shlex.split(flags), "-o", f"{prefix}/app"], stdin=source)
        done = self.succeed(on("mi300a", f"{prefix}/app"), LD_LIBRARY_PATH=f"{prefix}/lib")
        self.assertEqual(done.stdout, "3\n")
        self.check_places_ranks(f"{prefix}/bin/gpurun")

    def test_a_prefix_that_is_not_absolute_is_refused(self):
        stage = self.scratch()
        done = self.call(self.make_command("install", "PREFIX=~/.local", f"DESTDIR={stage}/"),
                         timeout=600)
        self.assertIn("'~/.local', but it must start with a slash", done.stderr)
        self.assertEqual((done.returncode, os.listdir(stage)), (2, []))

    def test_the_callers_compiler_and_flags_reach_every_step(self):
        steps = self.make("-nB", "all", "static", "CC=my-cc", "CFLAGS=-Dc", "CPPFLAGS=-Dcpp",
                          "LDFLAGS=-Lld", "OBJCOPY=objcopy").replace("\\\n", "").splitlines()
        steps = [set(step.split()) for step in steps if " -o " in step and " -r " not in step]
        self.assertEqual(sum("-c" not in step for step in steps), 3)
        for step in steps:
            self.assertLess({"my-cc", "-Dc", "-Dcpp" if "-c" in step else "-Lld"}, step)

    def test_hwloc_in_an_unusual_prefix_is_found_without_a_variable(self):
        prefix = self.scratch()
        system = self.succeed(["cc", "-print-file-name=libhwloc.so.15"]).stdout.strip()
        shutil.copy(system, prefix)
        with open(f"{prefix}/hwloc.pc", "w") as out:
            out.write(f"Name: hwloc\nDescription: a copy\nVersion: 2.9\nLibs: -L{prefix} -lhwloc\n")
        gpurun = f"{self.top}/build/gpurun"
        self.make(gpurun, f"--what-if={self.top}/build/obj/gpurun/main.o",
                  PKG_CONFIG_PATH=f"{prefix}:{os.environ.get('PKG_CONFIG_PATH', '')}")
        self.addCleanup(os.remove, gpurun)
        done = self.succeed([gpurun, "--plan", 1], LD_DEBUG="libs", GPURUN_CACHE_DIR="")
        self.assertIn(f"calling init: {prefix}/libhwloc.so.15\n", done.stderr)

    def test_the_command_links_only_libc(self):
        self.make()
        dynamic = self.succeed(["readelf", "-d", f"{self.top}/build/gpurun"]).stdout
        self.assertNotRegex(dynamic, r"NEEDED.*\[(?!lib(c|dl|pthread)\.so|ld-linux)")
        self.assertIn("[libc.so.6]", dynamic)


class SelfContained(BuildCase):
    def setUp(self):
        self.make("static")
        self.gpurun = f"{self.top}/build/gpurun-static"

    def test_it_places_ranks_and_binds_their_memory(self):
        self.check_places_ranks(self.gpurun)

    def test_it_plans_in_a_root_that_holds_nothing_else(self):
        root = self.scratch()
        shutil.copy(self.gpurun, f"{root}/gpurun")
        shutil.copy(f"{ROOT}/examples/mi250x.xml", root)
        plan = ["--plan", 16, "--json", "--machine", "mi250x.xml"]
        as_root = ["--map-root-user"] if os.geteuid() else []
        alone = self.succeed(["unshare", *as_root, "--root", root, "/gpurun", *plan])
        self.assertEqual(alone.stdout, self.succeed(["gpurun", *plan], cwd=root).stdout)

    def test_it_saves_a_node_and_takes_a_lease(self):
        saved = f"{self.scratch()}/node.xml"
        self.succeed([self.gpurun, "--save", saved])
        self.succeed(["gpurun", "--plan", 1, "--machine", saved])
        done = self.succeed(on("mi300a", self.gpurun, "--lease", "--lease-dir", self.scratch(),
                               "printenv", "ROCR_VISIBLE_DEVICES"))
        self.assertEqual(done.stdout, "0\n")

    def test_it_says_why_it_cannot_ask_a_gpu_library(self):
        for machine in "frontier", "perlmutter":
            for option, status in ("--topo", 0), ("--check", 1):
                with self.subTest(machine=machine, option=option):
                    done = self.call(on(machine, self.gpurun, option))
                    self.assertEqual(done.returncode, status)
                    self.assertRegex(done.stdout + done.stderr, "self-contained executable cannot "
                                     r"load lib\S+: use an ordinary build")
