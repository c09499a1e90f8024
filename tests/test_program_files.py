"""How the program's file is found, and files that the installed compilers do not write."""
import os
import random
import shutil
import struct

from harness import GPURUN, on
from programs.workshop import HIP, OPENMP, ProgramCase

AMD = "hipv4-amdgcn-amd-amdhsa--"


def bundle(*ids):
    entries = [struct.pack("<3Q", 0, 0, len(name)) + name.encode() for name in ids]
    return b"__CLANG_OFFLOAD_BUNDLE__" + struct.pack("<Q", len(ids)) + b"".join(entries)


def pages(*bundles):
    return b"".join(data + bytes(-len(data) % 4096) for data in bundles)


def long_entry(language, flags, data):
    """An offload entry of LLVM 20 and later."""
    return struct.pack("<QHHI5Q", 0, 1, language, flags, 0, 0, 0, data, 0)


def record_of_version_2(*images):
    """The container of LLVM 23. An image is its flags and its target."""
    tables = 32 + 40 * len(images)
    start, text = tables + 48 * len(images), b"\0"
    entries = strings = b""
    for flags, target in images:
        entries += struct.pack("<2HI4Q", 1, 1, flags, tables + len(strings), 2, 0, 0)
        for key, value in ("triple", "amdgcn-amd-amdhsa"), ("arch", target):
            at = start + len(text)
            strings += struct.pack("<3Q", at, at + len(key) + 1, len(value))
            text += f"{key}\0{value}\0".encode()
    text += bytes(-len(text) % 8)
    return (b"\x10\xff\x10\xad" + struct.pack("<I3Q", 2, start + len(text), 32, len(images))
            + entries + strings + text)


class Formats(ProgramCase):
    def test_every_image_of_version_2_is_read_also_beside_version_1(self):
        old = self.section(self.build(OPENMP, "--offload-arch=gfx908"), ".llvm.offloading")
        metadata = 1
        new = record_of_version_2((0, "gfx942"), (metadata, "gfx950"), (0, "gfx90a:xnack+"))
        program = self.with_sections({".llvm.offloading": new + old,
                                      "llvm_offload_entries": long_entry(1, 0, 0)})
        self.expect(program, "gfx942 gfx90a:xnack+ gfx908", xnack="1")
        self.expect(program, "gfx942 gfx90a:xnack+ gfx908", machine="workstation",
                    warning=["CPU", "--offload-arch=gfx1100"])

    def test_a_count_of_images_beyond_the_record_hides_all(self):
        record = record_of_version_2((0, "gfx942"))
        sections = {".llvm.offloading": record[:24] + b"\xff" * 8 + record[32:],
                    "llvm_offload_entries": long_entry(1, 0, 0)}
        self.expect(self.with_sections(sections), "")

    def test_long_entries_show_unified_memory_under_either_name(self):
        images = self.section(self.build(OPENMP, "--offload-arch=gfx90a"), ".llvm.offloading")
        kernel, openmp, hip = long_entry(1, 0, 0), 1, 4
        for name, last, xnack in [("omp_offloading_entries", long_entry(openmp, 0x10, 8), "1"),
                                  ("llvm_offload_entries", long_entry(openmp, 0x10, 8), "1"),
                                  ("llvm_offload_entries", long_entry(openmp, 0x10, 1), None),
                                  ("llvm_offload_entries", long_entry(hip, 0x10, 8), None)]:
            sections = {".llvm.offloading": images, name: kernel * 100001 + last}
            self.expect(self.with_sections(sections), "gfx90a", xnack=xnack)

    def test_a_later_version_of_one_record_hides_all(self):
        images = self.section(self.build(OPENMP, "--offload-arch=gfx90a"), ".llvm.offloading")
        sections = {".llvm.offloading": images + images[:4] + b"\x09" + images[5:],
                    "llvm_offload_entries": long_entry(1, 0, 0)}
        self.expect(self.with_sections(sections), "", machine="mi300a")

    def test_each_version_of_a_compressed_bundle_is_read(self):
        packed = self.section(self.build(HIP, "--offload-arch=gfx942 --offload-compress"),
                              ".hip_fatbin")
        version, size = struct.unpack_from("<H2xI", packed, 4)
        self.assertEqual(version, 2)
        frame = packed[24:size]
        for header in (struct.pack("<2H12x", 1, 1), struct.pack("<2HQ16x", 3, 1, 32 + len(frame))):
            fatbin = pages(b"CCOB" + header + frame, bundle(AMD + "gfx908"))
            self.expect(self.with_sections({".hip_fatbin": fatbin}), "gfx942 gfx908",
                        warning=["gfx90a"])

    def test_spirv_fits_any_amd_gpu(self):
        fatbin = bundle(AMD + "gfx942", "hip-spirv64-amd-amdhsa--amdgcnspirv")
        self.expect(self.with_sections({".hip_fatbin": fatbin}), "gfx942 amdgcnspirv")

    def test_what_is_partly_unknown_raises_no_alarm(self):
        known = bundle(AMD + "gfx942")
        for unknown in (b"CCOB\x09\0\1\0" + bytes(40), b"something new", bytes(99) + b"shifted",
                        bundle(AMD + "gfx908", "hip-spirv64----generic"),
                        bundle(AMD + "gfx\x1b[2J"), bundle(*[AMD + f"gfx{n}" for n in range(70)])):
            with self.subTest(unknown[:60]):
                self.expect(self.with_sections({".hip_fatbin": pages(known, unknown)}), "gfx942")
        self.expect(self.with_sections({".hip_fatbin": known, ".rocm_kpack_ref": b"elsewhere"}), "")


class Files(ProgramCase):
    def built_for(self, target):
        return self.with_sections({".hip_fatbin": bundle(AMD + target)})

    def test_the_file_is_the_one_that_exec_would_find(self):
        top = self.scratch()
        for directory in "folder/app", "plain", " blank", "later":
            os.makedirs(f"{top}/{directory}")
        shutil.copyfile(self.built_for("gfx906"), f"{top}/plain/app")
        shutil.copy(self.built_for("gfx908"), f"{top}/ blank/app")
        shutil.copy(self.built_for("gfx942"), f"{top}/later/app")
        shutil.copy(self.built_for("gfx950"), f"{top}/app")
        for path, target in [("none:folder:plain: blank:later", "gfx908"), (":later", "gfx950"),
                             ("plain:", "gfx950")]:
            done = self.succeed(on("frontier", "env", f"PATH={path}", GPURUN, "app"), cwd=top)
            self.assertIn(f"built for {target} ", done.stderr)

    def test_a_script_launches_in_silence_and_a_program_is_read_behind_env(self):
        program, script = self.built_for("gfx942"), f"{self.scratch()}/script"
        with open(script, "w") as out:
            out.write(f"#!/bin/sh\nexec {program}\n")
        os.chmod(script, 0o755)
        self.assertEqual(self.launch_ranks("frontier", 1, "--strict", script), ([0], ""))
        self.assertIn("built for gfx942", self.launch_ranks("frontier", 1, "env", program)[1])

    def test_what_is_no_file_is_not_waited_for(self):
        fifo = f"{self.scratch()}/fifo"
        os.mkfifo(fifo, 0o755)
        for name in fifo, "/dev/zero", "/":
            self.assertEqual(self.launch_ranks("frontier", 1, name)[0], [126])

    def test_a_damaged_table_of_sections_never_stops_a_launch(self):
        directory, dice = self.scratch(), random.Random(1)
        with open(self.built_for("gfx90a"), "rb") as whole:
            good = whole.read()
        table, = struct.unpack_from("<Q", good, 40)
        for number in range(60):
            damaged = bytearray(good)
            for _ in range(40):
                damaged[dice.randrange(table, len(good))] = dice.choice([0, 1, 0x7f, 0xff])
            with open(f"{directory}/{number}", "wb") as out:
                out.write(damaged[:len(good) - number % 3 * 64])
            os.chmod(f"{directory}/{number}", 0o755)
        loop = 'for app in "$0"/*; do gpurun --strict "$app" || exit; done'
        self.assertEqual(self.succeed(on("frontier", "sh", "-c", loop, directory)).stderr, "")

    def test_a_program_whose_every_section_has_two_gigabytes_is_hardly_read(self):
        if not os.path.exists("/proc/self/io"):
            self.skipTest("the kernel does not count reads")
        names = ".hip_fatbin", ".nv_fatbin", ".llvm.offloading", "llvm_offload_entries"
        program = self.with_sections({name: b"\0" for name in names})

        def bytes_read():
            script = 'gpurun --plan 1 "$0" >/dev/null && cat /proc/$$/io'
            return int(self.succeed(on("frontier", "sh", "-c", script, program)).stdout.split()[1])

        small = bytes_read()
        with open(program, "r+b") as file:
            table, count, name_section = struct.unpack("<40xQ12x2H", file.read(64))
            for number in set(range(count)) - {name_section}:
                file.seek(table + 64 * number + 24)
                file.write(struct.pack("<2Q", 1 << 20, 2 << 30))
            file.truncate(3 << 30)
        self.assertLess(bytes_read() - small, 1 << 20)
