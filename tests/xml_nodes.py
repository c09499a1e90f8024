"""Small hwloc XML files, written for the test at hand, and planning from a file."""
import json
from xml.sax.saxutils import escape

from harness import Case

MI250X, MI300A, MI50 = "0380 [1002:7408]", "1200 [1002:74a0]", "0380 [1002:66a1]"
H200, CONNECTX, SLINGSHOT = "0302 [10de:2335]", "0207 [15b3:1013]", "0200 [17db:0501]"


def mask(members):
    bits = sum(1 << member for member in members)
    return ",".join(f"0x{bits >> at & 0xffffffff:08x}"
                    for at in reversed(range(0, bits.bit_length() or 1, 32)))


def element(kind, *children, **attributes):
    words = "".join(f' {name}="{value}"' for name, value in attributes.items())
    return f'<object type="{kind}"{words}>\n{"".join(children)}</object>\n'


def info(name, value):
    value = escape(str(value), {'"': "&quot;"})
    return f'<info name="{name}" value="{value}"/>\n'


def holder(kind, cpus, nodes, *children, **attributes):
    return element(kind, *children, cpuset=mask(cpus), complete_cpuset=mask(cpus),
                   nodeset=mask(nodes), complete_nodeset=mask(nodes), **attributes)


def os_device(name, **infos):
    return element("OSDev", *(info(*item) for item in infos.items()), name=name, osdev_type=1)


def pci(bus, kind, *children, beside=()):
    """A device behind a bridge of its own, on which the OS devices `beside` hang."""
    device = element("PCIDev", *children, pci_busid=f"0000:{bus:02x}:00.0",
                     pci_type=f"{kind} [0000:0000] 00")
    return element("Bridge", device, *beside, bridge_type="0-1", depth=0,
                   bridge_pci=f"0000:[{bus:02x}-{bus:02x}]")


def node(*sockets, cores=4, infos=(), allowed=None):
    """Each socket is a NUMA node with that many single-threaded cores and a list of devices."""
    cpus, nodes, packages = range(len(sockets) * cores), range(len(sockets)), []
    for number, devices in enumerate(sockets):
        own = cpus[number * cores:][:cores]
        packages.append(holder(
            "Package", own, [number],
            holder("NUMANode", own, [number], os_index=number, local_memory=1 << 30),
            *(holder("PU", [cpu], [number], os_index=cpu) for cpu in own), *devices))
    machine = holder("Machine", cpus, nodes, *infos, *packages, os_index=0,
                     allowed_cpuset=mask(allowed or cpus), allowed_nodeset=mask(nodes))
    return f'<topology version="2.0">\n{machine}</topology>\n'


def saved_node(*sockets, cores=4, more=""):
    """As gpurun --save writes it: each socket is a list of the fields of its AMD GPUs."""
    gpus = [(number, fields) for number, socket in enumerate(sockets) for fields in socket]
    return node(*([] for _ in sockets), cores=cores, infos=[
        info("gpurunFormat", 1),
        info("gpurunNode", f"allowed_cpus=0-{len(sockets) * cores - 1}; {more}"),
        *(info("gpurunGPU", f"vendor=AMD; pci=0000:{bus + 1:02x}:00.0; near_cpus={socket * cores}-"
               f"{socket * cores + cores - 1}; {fields}")
          for bus, (socket, fields) in enumerate(gpus))])


class Files(Case):
    def write(self, content):
        path = f"{self.scratch()}/node.xml"
        with open(path, "wb") as file:
            file.write(content if isinstance(content, bytes) else content.encode())
        return path

    def plan_file(self, path, ranks, *options, **env):
        command = ["gpurun", "--machine", path, "--plan", ranks, "--json", *options]
        done = self.succeed(command, **env)
        self.assertEqual(done.stderr, "")
        return json.loads(done.stdout)

    def refuse_file(self, path, *words):
        self.refuse(["gpurun", "--machine", path, "--plan", 2], path, *words, timeout=20)
