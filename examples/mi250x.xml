<?xml version="1.0" encoding="UTF-8"?>
<!DOCTYPE topology SYSTEM "hwloc2.dtd">
<topology version="2.0">
<object type="Machine" os_index="0" cpuset="0xffffffff,0xffffffff,0xffffffff,0xffffffff" complete_cpuset="0xffffffff,0xffffffff,0xffffffff,0xffffffff" allowed_cpuset="0xffffffff,0xffffffff,0xffffffff,0xffffffff" nodeset="0x0000000f" complete_nodeset="0x0000000f" allowed_nodeset="0x0000000f" gp_index="1">
<info name="gpurunFormat" value="1"/>
<info name="gpurunSimulated" value="frontier of tests/sim"/>
<info name="gpurunNode" value="allowed_cpus=0-127"/>
<info name="gpurunGPU" value="vendor=AMD; pci=0000:c1:00.0; near_cpus=48-55,112-119; device_id=29704; minor=128; hsa_node=4; cus=110; dies=1; grain=1; row=8; max_processes=13; sramecc_on=1; target=gfx90a; uuid=GPU-0c46a9d5f4e7a249"/>
<info name="gpurunGPU" value="vendor=AMD; pci=0000:c6:00.0; near_cpus=56-63,120-127; device_id=29704; minor=129; hsa_node=5; cus=110; dies=1; grain=1; row=8; max_processes=13; sramecc_on=1; target=gfx90a; uuid=GPU-6f96be53973043a0"/>
<info name="gpurunGPU" value="vendor=AMD; pci=0000:c9:00.0; near_cpus=16-23,80-87; device_id=29704; minor=130; hsa_node=6; cus=110; dies=1; grain=1; row=8; max_processes=13; sramecc_on=1; target=gfx90a; uuid=GPU-5c2b5ad942f775a4"/>
<info name="gpurunGPU" value="vendor=AMD; pci=0000:ce:00.0; near_cpus=24-31,88-95; device_id=29704; minor=131; hsa_node=7; cus=110; dies=1; grain=1; row=8; max_processes=13; sramecc_on=1; target=gfx90a; uuid=GPU-ba2ffd5ebe4567f8"/>
<info name="gpurunGPU" value="vendor=AMD; pci=0000:d1:00.0; near_cpus=0-7,64-71; device_id=29704; minor=132; hsa_node=8; cus=110; dies=1; grain=1; row=8; max_processes=13; sramecc_on=1; target=gfx90a; uuid=GPU-cfede48c97f51dbe"/>
<info name="gpurunGPU" value="vendor=AMD; pci=0000:d6:00.0; near_cpus=8-15,72-79; device_id=29704; minor=133; hsa_node=9; cus=110; dies=1; grain=1; row=8; max_processes=13; sramecc_on=1; target=gfx90a; uuid=GPU-6b4f25a221f5a21e"/>
<info name="gpurunGPU" value="vendor=AMD; pci=0000:d9:00.0; near_cpus=32-39,96-103; device_id=29704; minor=134; hsa_node=10; cus=110; dies=1; grain=1; row=8; max_processes=13; sramecc_on=1; target=gfx90a; uuid=GPU-a62301a6ae1b8676"/>
<info name="gpurunGPU" value="vendor=AMD; pci=0000:de:00.0; near_cpus=40-47,104-111; device_id=29704; minor=135; hsa_node=11; cus=110; dies=1; grain=1; row=8; max_processes=13; sramecc_on=1; target=gfx90a; uuid=GPU-a6a79d41cca3f7c4"/>
<info name="gpurunNIC" value="kind=Slingshot; name=cxi0; pci=0000:c5:00.0; near_cpus=56-63,120-127"/>
<info name="gpurunNIC" value="kind=Slingshot; name=cxi1; pci=0000:cd:00.0; near_cpus=24-31,88-95"/>
<info name="gpurunNIC" value="kind=Slingshot; name=cxi2; pci=0000:d5:00.0; near_cpus=8-15,72-79"/>
<info name="gpurunNIC" value="kind=Slingshot; name=cxi3; pci=0000:dd:00.0; near_cpus=40-47,104-111"/>
<object type="Package" os_index="0" cpuset="0xffffffff,0xffffffff,0xffffffff,0xffffffff" complete_cpuset="0xffffffff,0xffffffff,0xffffffff,0xffffffff" nodeset="0x0000000f" complete_nodeset="0x0000000f" gp_index="3">
<object type="Group" cpuset="0x0000ffff,,0x0000ffff" complete_cpuset="0x0000ffff,,0x0000ffff" nodeset="0x00000001" complete_nodeset="0x00000001" gp_index="335" kind="1001" subkind="0">
<object type="NUMANode" os_index="0" cpuset="0x0000ffff,,0x0000ffff" complete_cpuset="0x0000ffff,,0x0000ffff" nodeset="0x00000001" complete_nodeset="0x00000001" gp_index="331" local_memory="137438953472">
</object>
<object type="L3Cache" os_index="0" cpuset="0x000000ff,,0x000000ff" complete_cpuset="0x000000ff,,0x000000ff" nodeset="0x00000001" complete_nodeset="0x00000001" gp_index="7" cache_size="33554432" depth="3" cache_type="0">
<object type="Core" os_index="0" cpuset="0x00000001,,0x00000001" complete_cpuset="0x00000001,,0x00000001" nodeset="0x00000001" complete_nodeset="0x00000001" gp_index="2">
<object type="PU" os_index="0" cpuset="0x00000001" complete_cpuset="0x00000001" nodeset="0x00000001" complete_nodeset="0x00000001" gp_index="4"/>
<object type="PU" os_index="64" cpuset="0x00000001,,0x0" complete_cpuset="0x00000001,,0x0" nodeset="0x00000001" complete_nodeset="0x00000001" gp_index="267"/>
</object>
<object type="Core" os_index="1" cpuset="0x00000002,,0x00000002" complete_cpuset="0x00000002,,0x00000002" nodeset="0x00000001" complete_nodeset="0x00000001" gp_index="8">
<object type="PU" os_index="1" cpuset="0x00000002" complete_cpuset="0x00000002" nodeset="0x00000001" complete_nodeset="0x00000001" gp_index="9"/>
<object type="PU" os_index="65" cpuset="0x00000002,,0x0" complete_cpuset="0x00000002,,0x0" nodeset="0x00000001" complete_nodeset="0x00000001" gp_index="268"/>
</object>
<object type="Core" os_index="2" cpuset="0x00000004,,0x00000004" complete_cpuset="0x00000004,,0x00000004" nodeset="0x00000001" complete_nodeset="0x00000001" gp_index="12">
<object type="PU" os_index="2" cpuset="0x00000004" complete_cpuset="0x00000004" nodeset="0x00000001" complete_nodeset="0x00000001" gp_index="13"/>
<object type="PU" os_index="66" cpuset="0x00000004,,0x0" complete_cpuset="0x00000004,,0x0" nodeset="0x00000001" complete_nodeset="0x00000001" gp_index="269"/>
</object>
<object type="Core" os_index="3" cpuset="0x00000008,,0x00000008" complete_cpuset="0x00000008,,0x00000008" nodeset="0x00000001" complete_nodeset="0x00000001" gp_index="16">
<object type="PU" os_index="3" cpuset="0x00000008" complete_cpuset="0x00000008" nodeset="0x00000001" complete_nodeset="0x00000001" gp_index="17"/>
<object type="PU" os_index="67" cpuset="0x00000008,,0x0" complete_cpuset="0x00000008,,0x0" nodeset="0x00000001" complete_nodeset="0x00000001" gp_index="270"/>
</object>
<object type="Core" os_index="4" cpuset="0x00000010,,0x00000010" complete_cpuset="0x00000010,,0x00000010" nodeset="0x00000001" complete_nodeset="0x00000001" gp_index="20">
<object type="PU" os_index="4" cpuset="0x00000010" complete_cpuset="0x00000010" nodeset="0x00000001" complete_nodeset="0x00000001" gp_index="21"/>
<object type="PU" os_index="68" cpuset="0x00000010,,0x0" complete_cpuset="0x00000010,,0x0" nodeset="0x00000001" complete_nodeset="0x00000001" gp_index="271"/>
</object>
<object type="Core" os_index="5" cpuset="0x00000020,,0x00000020" complete_cpuset="0x00000020,,0x00000020" nodeset="0x00000001" complete_nodeset="0x00000001" gp_index="24">
<object type="PU" os_index="5" cpuset="0x00000020" complete_cpuset="0x00000020" nodeset="0x00000001" complete_nodeset="0x00000001" gp_index="25"/>
<object type="PU" os_index="69" cpuset="0x00000020,,0x0" complete_cpuset="0x00000020,,0x0" nodeset="0x00000001" complete_nodeset="0x00000001" gp_index="272"/>
</object>
<object type="Core" os_index="6" cpuset="0x00000040,,0x00000040" complete_cpuset="0x00000040,,0x00000040" nodeset="0x00000001" complete_nodeset="0x00000001" gp_index="28">
<object type="PU" os_index="6" cpuset="0x00000040" complete_cpuset="0x00000040" nodeset="0x00000001" complete_nodeset="0x00000001" gp_index="29"/>
<object type="PU" os_index="70" cpuset="0x00000040,,0x0" complete_cpuset="0x00000040,,0x0" nodeset="0x00000001" complete_nodeset="0x00000001" gp_index="273"/>
</object>
<object type="Core" os_index="7" cpuset="0x00000080,,0x00000080" complete_cpuset="0x00000080,,0x00000080" nodeset="0x00000001" complete_nodeset="0x00000001" gp_index="32">
<object type="PU" os_index="7" cpuset="0x00000080" complete_cpuset="0x00000080" nodeset="0x00000001" complete_nodeset="0x00000001" gp_index="33"/>
<object type="PU" os_index="71" cpuset="0x00000080,,0x0" complete_cpuset="0x00000080,,0x0" nodeset="0x00000001" complete_nodeset="0x00000001" gp_index="274"/>
</object>
<object type="Bridge" gp_index="367" bridge_type="0-1" depth="0" bridge_pci="0000:[d0-d1]">
<object type="Bridge" gp_index="351" bridge_type="1-1" depth="1" bridge_pci="0000:[d1-d1]" pci_busid="0000:d0:01.1" pci_type="0604 [1022:1483] [1022:0000] 00">
<object type="PCIDev" gp_index="354" pci_busid="0000:d1:00.0" pci_type="0380 [1002:7408] [1002:0000] 00"/>
</object>
</object>
</object>
<object type="L3Cache" os_index="1" cpuset="0x0000ff00,,0x0000ff00" complete_cpuset="0x0000ff00,,0x0000ff00" nodeset="0x00000001" complete_nodeset="0x00000001" gp_index="40" cache_size="33554432" depth="3" cache_type="0">
<object type="Core" os_index="8" cpuset="0x00000100,,0x00000100" complete_cpuset="0x00000100,,0x00000100" nodeset="0x00000001" complete_nodeset="0x00000001" gp_index="36">
<object type="PU" os_index="8" cpuset="0x00000100" complete_cpuset="0x00000100" nodeset="0x00000001" complete_nodeset="0x00000001" gp_index="37"/>
<object type="PU" os_index="72" cpuset="0x00000100,,0x0" complete_cpuset="0x00000100,,0x0" nodeset="0x00000001" complete_nodeset="0x00000001" gp_index="275"/>
</object>
<object type="Core" os_index="9" cpuset="0x00000200,,0x00000200" complete_cpuset="0x00000200,,0x00000200" nodeset="0x00000001" complete_nodeset="0x00000001" gp_index="41">
<object type="PU" os_index="9" cpuset="0x00000200" complete_cpuset="0x00000200" nodeset="0x00000001" complete_nodeset="0x00000001" gp_index="42"/>
<object type="PU" os_index="73" cpuset="0x00000200,,0x0" complete_cpuset="0x00000200,,0x0" nodeset="0x00000001" complete_nodeset="0x00000001" gp_index="276"/>
</object>
<object type="Core" os_index="10" cpuset="0x00000400,,0x00000400" complete_cpuset="0x00000400,,0x00000400" nodeset="0x00000001" complete_nodeset="0x00000001" gp_index="45">
<object type="PU" os_index="10" cpuset="0x00000400" complete_cpuset="0x00000400" nodeset="0x00000001" complete_nodeset="0x00000001" gp_index="46"/>
<object type="PU" os_index="74" cpuset="0x00000400,,0x0" complete_cpuset="0x00000400,,0x0" nodeset="0x00000001" complete_nodeset="0x00000001" gp_index="277"/>
</object>
<object type="Core" os_index="11" cpuset="0x00000800,,0x00000800" complete_cpuset="0x00000800,,0x00000800" nodeset="0x00000001" complete_nodeset="0x00000001" gp_index="49">
<object type="PU" os_index="11" cpuset="0x00000800" complete_cpuset="0x00000800" nodeset="0x00000001" complete_nodeset="0x00000001" gp_index="50"/>
<object type="PU" os_index="75" cpuset="0x00000800,,0x0" complete_cpuset="0x00000800,,0x0" nodeset="0x00000001" complete_nodeset="0x00000001" gp_index="278"/>
</object>
<object type="Core" os_index="12" cpuset="0x00001000,,0x00001000" complete_cpuset="0x00001000,,0x00001000" nodeset="0x00000001" complete_nodeset="0x00000001" gp_index="53">
<object type="PU" os_index="12" cpuset="0x00001000" complete_cpuset="0x00001000" nodeset="0x00000001" complete_nodeset="0x00000001" gp_index="54"/>
<object type="PU" os_index="76" cpuset="0x00001000,,0x0" complete_cpuset="0x00001000,,0x0" nodeset="0x00000001" complete_nodeset="0x00000001" gp_index="279"/>
</object>
<object type="Core" os_index="13" cpuset="0x00002000,,0x00002000" complete_cpuset="0x00002000,,0x00002000" nodeset="0x00000001" complete_nodeset="0x00000001" gp_index="57">
<object type="PU" os_index="13" cpuset="0x00002000" complete_cpuset="0x00002000" nodeset="0x00000001" complete_nodeset="0x00000001" gp_index="58"/>
<object type="PU" os_index="77" cpuset="0x00002000,,0x0" complete_cpuset="0x00002000,,0x0" nodeset="0x00000001" complete_nodeset="0x00000001" gp_index="280"/>
</object>
<object type="Core" os_index="14" cpuset="0x00004000,,0x00004000" complete_cpuset="0x00004000,,0x00004000" nodeset="0x00000001" complete_nodeset="0x00000001" gp_index="61">
<object type="PU" os_index="14" cpuset="0x00004000" complete_cpuset="0x00004000" nodeset="0x00000001" complete_nodeset="0x00000001" gp_index="62"/>
<object type="PU" os_index="78" cpuset="0x00004000,,0x0" complete_cpuset="0x00004000,,0x0" nodeset="0x00000001" complete_nodeset="0x00000001" gp_index="281"/>
</object>
<object type="Core" os_index="15" cpuset="0x00008000,,0x00008000" complete_cpuset="0x00008000,,0x00008000" nodeset="0x00000001" complete_nodeset="0x00000001" gp_index="65">
<object type="PU" os_index="15" cpuset="0x00008000" complete_cpuset="0x00008000" nodeset="0x00000001" complete_nodeset="0x00000001" gp_index="66"/>
<object type="PU" os_index="79" cpuset="0x00008000,,0x0" complete_cpuset="0x00008000,,0x0" nodeset="0x00000001" complete_nodeset="0x00000001" gp_index="282"/>
</object>
<object type="Bridge" gp_index="368" bridge_type="0-1" depth="0" bridge_pci="0000:[d4-d6]">
<object type="Bridge" gp_index="362" bridge_type="1-1" depth="1" bridge_pci="0000:[d5-d5]" pci_busid="0000:d4:01.1" pci_type="0604 [1022:1483] [1022:0000] 00">
<object type="PCIDev" gp_index="347" pci_busid="0000:d5:00.0" pci_type="0200 [17db:0501] [17db:0000] 00"/>
</object>
<object type="Bridge" gp_index="357" bridge_type="1-1" depth="1" bridge_pci="0000:[d6-d6]" pci_busid="0000:d4:02.1" pci_type="0604 [1022:1483] [1022:0000] 00">
<object type="PCIDev" gp_index="359" pci_busid="0000:d6:00.0" pci_type="0380 [1002:7408] [1002:0000] 00"/>
</object>
</object>
</object>
</object>
<object type="Group" cpuset="0xffff0000,,0xffff0000" complete_cpuset="0xffff0000,,0xffff0000" nodeset="0x00000002" complete_nodeset="0x00000002" gp_index="336" kind="1001" subkind="0">
<object type="NUMANode" os_index="1" cpuset="0xffff0000,,0xffff0000" complete_cpuset="0xffff0000,,0xffff0000" nodeset="0x00000002" complete_nodeset="0x00000002" gp_index="332" local_memory="137438953472">
</object>
<object type="L3Cache" os_index="2" cpuset="0x00ff0000,,0x00ff0000" complete_cpuset="0x00ff0000,,0x00ff0000" nodeset="0x00000002" complete_nodeset="0x00000002" gp_index="73" cache_size="33554432" depth="3" cache_type="0">
<object type="Core" os_index="16" cpuset="0x00010000,,0x00010000" complete_cpuset="0x00010000,,0x00010000" nodeset="0x00000002" complete_nodeset="0x00000002" gp_index="69">
<object type="PU" os_index="16" cpuset="0x00010000" complete_cpuset="0x00010000" nodeset="0x00000002" complete_nodeset="0x00000002" gp_index="70"/>
<object type="PU" os_index="80" cpuset="0x00010000,,0x0" complete_cpuset="0x00010000,,0x0" nodeset="0x00000002" complete_nodeset="0x00000002" gp_index="283"/>
</object>
<object type="Core" os_index="17" cpuset="0x00020000,,0x00020000" complete_cpuset="0x00020000,,0x00020000" nodeset="0x00000002" complete_nodeset="0x00000002" gp_index="74">
<object type="PU" os_index="17" cpuset="0x00020000" complete_cpuset="0x00020000" nodeset="0x00000002" complete_nodeset="0x00000002" gp_index="75"/>
<object type="PU" os_index="81" cpuset="0x00020000,,0x0" complete_cpuset="0x00020000,,0x0" nodeset="0x00000002" complete_nodeset="0x00000002" gp_index="284"/>
</object>
<object type="Core" os_index="18" cpuset="0x00040000,,0x00040000" complete_cpuset="0x00040000,,0x00040000" nodeset="0x00000002" complete_nodeset="0x00000002" gp_index="78">
<object type="PU" os_index="18" cpuset="0x00040000" complete_cpuset="0x00040000" nodeset="0x00000002" complete_nodeset="0x00000002" gp_index="79"/>
<object type="PU" os_index="82" cpuset="0x00040000,,0x0" complete_cpuset="0x00040000,,0x0" nodeset="0x00000002" complete_nodeset="0x00000002" gp_index="285"/>
</object>
<object type="Core" os_index="19" cpuset="0x00080000,,0x00080000" complete_cpuset="0x00080000,,0x00080000" nodeset="0x00000002" complete_nodeset="0x00000002" gp_index="82">
<object type="PU" os_index="19" cpuset="0x00080000" complete_cpuset="0x00080000" nodeset="0x00000002" complete_nodeset="0x00000002" gp_index="83"/>
<object type="PU" os_index="83" cpuset="0x00080000,,0x0" complete_cpuset="0x00080000,,0x0" nodeset="0x00000002" complete_nodeset="0x00000002" gp_index="286"/>
</object>
<object type="Core" os_index="20" cpuset="0x00100000,,0x00100000" complete_cpuset="0x00100000,,0x00100000" nodeset="0x00000002" complete_nodeset="0x00000002" gp_index="86">
<object type="PU" os_index="20" cpuset="0x00100000" complete_cpuset="0x00100000" nodeset="0x00000002" complete_nodeset="0x00000002" gp_index="87"/>
<object type="PU" os_index="84" cpuset="0x00100000,,0x0" complete_cpuset="0x00100000,,0x0" nodeset="0x00000002" complete_nodeset="0x00000002" gp_index="287"/>
</object>
<object type="Core" os_index="21" cpuset="0x00200000,,0x00200000" complete_cpuset="0x00200000,,0x00200000" nodeset="0x00000002" complete_nodeset="0x00000002" gp_index="90">
<object type="PU" os_index="21" cpuset="0x00200000" complete_cpuset="0x00200000" nodeset="0x00000002" complete_nodeset="0x00000002" gp_index="91"/>
<object type="PU" os_index="85" cpuset="0x00200000,,0x0" complete_cpuset="0x00200000,,0x0" nodeset="0x00000002" complete_nodeset="0x00000002" gp_index="288"/>
</object>
<object type="Core" os_index="22" cpuset="0x00400000,,0x00400000" complete_cpuset="0x00400000,,0x00400000" nodeset="0x00000002" complete_nodeset="0x00000002" gp_index="94">
<object type="PU" os_index="22" cpuset="0x00400000" complete_cpuset="0x00400000" nodeset="0x00000002" complete_nodeset="0x00000002" gp_index="95"/>
<object type="PU" os_index="86" cpuset="0x00400000,,0x0" complete_cpuset="0x00400000,,0x0" nodeset="0x00000002" complete_nodeset="0x00000002" gp_index="289"/>
</object>
<object type="Core" os_index="23" cpuset="0x00800000,,0x00800000" complete_cpuset="0x00800000,,0x00800000" nodeset="0x00000002" complete_nodeset="0x00000002" gp_index="98">
<object type="PU" os_index="23" cpuset="0x00800000" complete_cpuset="0x00800000" nodeset="0x00000002" complete_nodeset="0x00000002" gp_index="99"/>
<object type="PU" os_index="87" cpuset="0x00800000,,0x0" complete_cpuset="0x00800000,,0x0" nodeset="0x00000002" complete_nodeset="0x00000002" gp_index="290"/>
</object>
<object type="Bridge" gp_index="365" bridge_type="0-1" depth="0" bridge_pci="0000:[c8-c9]">
<object type="Bridge" gp_index="345" bridge_type="1-1" depth="1" bridge_pci="0000:[c9-c9]" pci_busid="0000:c8:01.1" pci_type="0604 [1022:1483] [1022:0000] 00">
<object type="PCIDev" gp_index="339" pci_busid="0000:c9:00.0" pci_type="0380 [1002:7408] [1002:0000] 00"/>
</object>
</object>
</object>
<object type="L3Cache" os_index="3" cpuset="0xff000000,,0xff000000" complete_cpuset="0xff000000,,0xff000000" nodeset="0x00000002" complete_nodeset="0x00000002" gp_index="106" cache_size="33554432" depth="3" cache_type="0">
<object type="Core" os_index="24" cpuset="0x01000000,,0x01000000" complete_cpuset="0x01000000,,0x01000000" nodeset="0x00000002" complete_nodeset="0x00000002" gp_index="102">
<object type="PU" os_index="24" cpuset="0x01000000" complete_cpuset="0x01000000" nodeset="0x00000002" complete_nodeset="0x00000002" gp_index="103"/>
<object type="PU" os_index="88" cpuset="0x01000000,,0x0" complete_cpuset="0x01000000,,0x0" nodeset="0x00000002" complete_nodeset="0x00000002" gp_index="291"/>
</object>
<object type="Core" os_index="25" cpuset="0x02000000,,0x02000000" complete_cpuset="0x02000000,,0x02000000" nodeset="0x00000002" complete_nodeset="0x00000002" gp_index="107">
<object type="PU" os_index="25" cpuset="0x02000000" complete_cpuset="0x02000000" nodeset="0x00000002" complete_nodeset="0x00000002" gp_index="108"/>
<object type="PU" os_index="89" cpuset="0x02000000,,0x0" complete_cpuset="0x02000000,,0x0" nodeset="0x00000002" complete_nodeset="0x00000002" gp_index="292"/>
</object>
<object type="Core" os_index="26" cpuset="0x04000000,,0x04000000" complete_cpuset="0x04000000,,0x04000000" nodeset="0x00000002" complete_nodeset="0x00000002" gp_index="111">
<object type="PU" os_index="26" cpuset="0x04000000" complete_cpuset="0x04000000" nodeset="0x00000002" complete_nodeset="0x00000002" gp_index="112"/>
<object type="PU" os_index="90" cpuset="0x04000000,,0x0" complete_cpuset="0x04000000,,0x0" nodeset="0x00000002" complete_nodeset="0x00000002" gp_index="293"/>
</object>
<object type="Core" os_index="27" cpuset="0x08000000,,0x08000000" complete_cpuset="0x08000000,,0x08000000" nodeset="0x00000002" complete_nodeset="0x00000002" gp_index="115">
<object type="PU" os_index="27" cpuset="0x08000000" complete_cpuset="0x08000000" nodeset="0x00000002" complete_nodeset="0x00000002" gp_index="116"/>
<object type="PU" os_index="91" cpuset="0x08000000,,0x0" complete_cpuset="0x08000000,,0x0" nodeset="0x00000002" complete_nodeset="0x00000002" gp_index="294"/>
</object>
<object type="Core" os_index="28" cpuset="0x10000000,,0x10000000" complete_cpuset="0x10000000,,0x10000000" nodeset="0x00000002" complete_nodeset="0x00000002" gp_index="119">
<object type="PU" os_index="28" cpuset="0x10000000" complete_cpuset="0x10000000" nodeset="0x00000002" complete_nodeset="0x00000002" gp_index="120"/>
<object type="PU" os_index="92" cpuset="0x10000000,,0x0" complete_cpuset="0x10000000,,0x0" nodeset="0x00000002" complete_nodeset="0x00000002" gp_index="295"/>
</object>
<object type="Core" os_index="29" cpuset="0x20000000,,0x20000000" complete_cpuset="0x20000000,,0x20000000" nodeset="0x00000002" complete_nodeset="0x00000002" gp_index="123">
<object type="PU" os_index="29" cpuset="0x20000000" complete_cpuset="0x20000000" nodeset="0x00000002" complete_nodeset="0x00000002" gp_index="124"/>
<object type="PU" os_index="93" cpuset="0x20000000,,0x0" complete_cpuset="0x20000000,,0x0" nodeset="0x00000002" complete_nodeset="0x00000002" gp_index="296"/>
</object>
<object type="Core" os_index="30" cpuset="0x40000000,,0x40000000" complete_cpuset="0x40000000,,0x40000000" nodeset="0x00000002" complete_nodeset="0x00000002" gp_index="127">
<object type="PU" os_index="30" cpuset="0x40000000" complete_cpuset="0x40000000" nodeset="0x00000002" complete_nodeset="0x00000002" gp_index="128"/>
<object type="PU" os_index="94" cpuset="0x40000000,,0x0" complete_cpuset="0x40000000,,0x0" nodeset="0x00000002" complete_nodeset="0x00000002" gp_index="297"/>
</object>
<object type="Core" os_index="31" cpuset="0x80000000,,0x80000000" complete_cpuset="0x80000000,,0x80000000" nodeset="0x00000002" complete_nodeset="0x00000002" gp_index="131">
<object type="PU" os_index="31" cpuset="0x80000000" complete_cpuset="0x80000000" nodeset="0x00000002" complete_nodeset="0x00000002" gp_index="132"/>
<object type="PU" os_index="95" cpuset="0x80000000,,0x0" complete_cpuset="0x80000000,,0x0" nodeset="0x00000002" complete_nodeset="0x00000002" gp_index="298"/>
</object>
<object type="Bridge" gp_index="366" bridge_type="0-1" depth="0" bridge_pci="0000:[cc-ce]">
<object type="Bridge" gp_index="342" bridge_type="1-1" depth="1" bridge_pci="0000:[cd-cd]" pci_busid="0000:cc:01.1" pci_type="0604 [1022:1483] [1022:0000] 00">
<object type="PCIDev" gp_index="341" pci_busid="0000:cd:00.0" pci_type="0200 [17db:0501] [17db:0000] 00"/>
</object>
<object type="Bridge" gp_index="355" bridge_type="1-1" depth="1" bridge_pci="0000:[ce-ce]" pci_busid="0000:cc:02.1" pci_type="0604 [1022:1483] [1022:0000] 00">
<object type="PCIDev" gp_index="350" pci_busid="0000:ce:00.0" pci_type="0380 [1002:7408] [1002:0000] 00"/>
</object>
</object>
</object>
</object>
<object type="Group" cpuset="0x0000ffff,,0x0000ffff,0x0" complete_cpuset="0x0000ffff,,0x0000ffff,0x0" nodeset="0x00000004" complete_nodeset="0x00000004" gp_index="337" kind="1001" subkind="0">
<object type="NUMANode" os_index="2" cpuset="0x0000ffff,,0x0000ffff,0x0" complete_cpuset="0x0000ffff,,0x0000ffff,0x0" nodeset="0x00000004" complete_nodeset="0x00000004" gp_index="333" local_memory="137438953472">
</object>
<object type="L3Cache" os_index="4" cpuset="0x000000ff,,0x000000ff,0x0" complete_cpuset="0x000000ff,,0x000000ff,0x0" nodeset="0x00000004" complete_nodeset="0x00000004" gp_index="139" cache_size="33554432" depth="3" cache_type="0">
<object type="Core" os_index="32" cpuset="0x00000001,,0x00000001,0x0" complete_cpuset="0x00000001,,0x00000001,0x0" nodeset="0x00000004" complete_nodeset="0x00000004" gp_index="135">
<object type="PU" os_index="32" cpuset="0x00000001,0x0" complete_cpuset="0x00000001,0x0" nodeset="0x00000004" complete_nodeset="0x00000004" gp_index="136"/>
<object type="PU" os_index="96" cpuset="0x00000001,,,0x0" complete_cpuset="0x00000001,,,0x0" nodeset="0x00000004" complete_nodeset="0x00000004" gp_index="299"/>
</object>
<object type="Core" os_index="33" cpuset="0x00000002,,0x00000002,0x0" complete_cpuset="0x00000002,,0x00000002,0x0" nodeset="0x00000004" complete_nodeset="0x00000004" gp_index="140">
<object type="PU" os_index="33" cpuset="0x00000002,0x0" complete_cpuset="0x00000002,0x0" nodeset="0x00000004" complete_nodeset="0x00000004" gp_index="141"/>
<object type="PU" os_index="97" cpuset="0x00000002,,,0x0" complete_cpuset="0x00000002,,,0x0" nodeset="0x00000004" complete_nodeset="0x00000004" gp_index="300"/>
</object>
<object type="Core" os_index="34" cpuset="0x00000004,,0x00000004,0x0" complete_cpuset="0x00000004,,0x00000004,0x0" nodeset="0x00000004" complete_nodeset="0x00000004" gp_index="144">
<object type="PU" os_index="34" cpuset="0x00000004,0x0" complete_cpuset="0x00000004,0x0" nodeset="0x00000004" complete_nodeset="0x00000004" gp_index="145"/>
<object type="PU" os_index="98" cpuset="0x00000004,,,0x0" complete_cpuset="0x00000004,,,0x0" nodeset="0x00000004" complete_nodeset="0x00000004" gp_index="301"/>
</object>
<object type="Core" os_index="35" cpuset="0x00000008,,0x00000008,0x0" complete_cpuset="0x00000008,,0x00000008,0x0" nodeset="0x00000004" complete_nodeset="0x00000004" gp_index="148">
<object type="PU" os_index="35" cpuset="0x00000008,0x0" complete_cpuset="0x00000008,0x0" nodeset="0x00000004" complete_nodeset="0x00000004" gp_index="149"/>
<object type="PU" os_index="99" cpuset="0x00000008,,,0x0" complete_cpuset="0x00000008,,,0x0" nodeset="0x00000004" complete_nodeset="0x00000004" gp_index="302"/>
</object>
<object type="Core" os_index="36" cpuset="0x00000010,,0x00000010,0x0" complete_cpuset="0x00000010,,0x00000010,0x0" nodeset="0x00000004" complete_nodeset="0x00000004" gp_index="152">
<object type="PU" os_index="36" cpuset="0x00000010,0x0" complete_cpuset="0x00000010,0x0" nodeset="0x00000004" complete_nodeset="0x00000004" gp_index="153"/>
<object type="PU" os_index="100" cpuset="0x00000010,,,0x0" complete_cpuset="0x00000010,,,0x0" nodeset="0x00000004" complete_nodeset="0x00000004" gp_index="303"/>
</object>
<object type="Core" os_index="37" cpuset="0x00000020,,0x00000020,0x0" complete_cpuset="0x00000020,,0x00000020,0x0" nodeset="0x00000004" complete_nodeset="0x00000004" gp_index="156">
<object type="PU" os_index="37" cpuset="0x00000020,0x0" complete_cpuset="0x00000020,0x0" nodeset="0x00000004" complete_nodeset="0x00000004" gp_index="157"/>
<object type="PU" os_index="101" cpuset="0x00000020,,,0x0" complete_cpuset="0x00000020,,,0x0" nodeset="0x00000004" complete_nodeset="0x00000004" gp_index="304"/>
</object>
<object type="Core" os_index="38" cpuset="0x00000040,,0x00000040,0x0" complete_cpuset="0x00000040,,0x00000040,0x0" nodeset="0x00000004" complete_nodeset="0x00000004" gp_index="160">
<object type="PU" os_index="38" cpuset="0x00000040,0x0" complete_cpuset="0x00000040,0x0" nodeset="0x00000004" complete_nodeset="0x00000004" gp_index="161"/>
<object type="PU" os_index="102" cpuset="0x00000040,,,0x0" complete_cpuset="0x00000040,,,0x0" nodeset="0x00000004" complete_nodeset="0x00000004" gp_index="305"/>
</object>
<object type="Core" os_index="39" cpuset="0x00000080,,0x00000080,0x0" complete_cpuset="0x00000080,,0x00000080,0x0" nodeset="0x00000004" complete_nodeset="0x00000004" gp_index="164">
<object type="PU" os_index="39" cpuset="0x00000080,0x0" complete_cpuset="0x00000080,0x0" nodeset="0x00000004" complete_nodeset="0x00000004" gp_index="165"/>
<object type="PU" os_index="103" cpuset="0x00000080,,,0x0" complete_cpuset="0x00000080,,,0x0" nodeset="0x00000004" complete_nodeset="0x00000004" gp_index="306"/>
</object>
<object type="Bridge" gp_index="369" bridge_type="0-1" depth="0" bridge_pci="0000:[d8-d9]">
<object type="Bridge" gp_index="348" bridge_type="1-1" depth="1" bridge_pci="0000:[d9-d9]" pci_busid="0000:d8:01.1" pci_type="0604 [1022:1483] [1022:0000] 00">
<object type="PCIDev" gp_index="356" pci_busid="0000:d9:00.0" pci_type="0380 [1002:7408] [1002:0000] 00"/>
</object>
</object>
</object>
<object type="L3Cache" os_index="5" cpuset="0x0000ff00,,0x0000ff00,0x0" complete_cpuset="0x0000ff00,,0x0000ff00,0x0" nodeset="0x00000004" complete_nodeset="0x00000004" gp_index="172" cache_size="33554432" depth="3" cache_type="0">
<object type="Core" os_index="40" cpuset="0x00000100,,0x00000100,0x0" complete_cpuset="0x00000100,,0x00000100,0x0" nodeset="0x00000004" complete_nodeset="0x00000004" gp_index="168">
<object type="PU" os_index="40" cpuset="0x00000100,0x0" complete_cpuset="0x00000100,0x0" nodeset="0x00000004" complete_nodeset="0x00000004" gp_index="169"/>
<object type="PU" os_index="104" cpuset="0x00000100,,,0x0" complete_cpuset="0x00000100,,,0x0" nodeset="0x00000004" complete_nodeset="0x00000004" gp_index="307"/>
</object>
<object type="Core" os_index="41" cpuset="0x00000200,,0x00000200,0x0" complete_cpuset="0x00000200,,0x00000200,0x0" nodeset="0x00000004" complete_nodeset="0x00000004" gp_index="173">
<object type="PU" os_index="41" cpuset="0x00000200,0x0" complete_cpuset="0x00000200,0x0" nodeset="0x00000004" complete_nodeset="0x00000004" gp_index="174"/>
<object type="PU" os_index="105" cpuset="0x00000200,,,0x0" complete_cpuset="0x00000200,,,0x0" nodeset="0x00000004" complete_nodeset="0x00000004" gp_index="308"/>
</object>
<object type="Core" os_index="42" cpuset="0x00000400,,0x00000400,0x0" complete_cpuset="0x00000400,,0x00000400,0x0" nodeset="0x00000004" complete_nodeset="0x00000004" gp_index="177">
<object type="PU" os_index="42" cpuset="0x00000400,0x0" complete_cpuset="0x00000400,0x0" nodeset="0x00000004" complete_nodeset="0x00000004" gp_index="178"/>
<object type="PU" os_index="106" cpuset="0x00000400,,,0x0" complete_cpuset="0x00000400,,,0x0" nodeset="0x00000004" complete_nodeset="0x00000004" gp_index="309"/>
</object>
<object type="Core" os_index="43" cpuset="0x00000800,,0x00000800,0x0" complete_cpuset="0x00000800,,0x00000800,0x0" nodeset="0x00000004" complete_nodeset="0x00000004" gp_index="181">
<object type="PU" os_index="43" cpuset="0x00000800,0x0" complete_cpuset="0x00000800,0x0" nodeset="0x00000004" complete_nodeset="0x00000004" gp_index="182"/>
<object type="PU" os_index="107" cpuset="0x00000800,,,0x0" complete_cpuset="0x00000800,,,0x0" nodeset="0x00000004" complete_nodeset="0x00000004" gp_index="310"/>
</object>
<object type="Core" os_index="44" cpuset="0x00001000,,0x00001000,0x0" complete_cpuset="0x00001000,,0x00001000,0x0" nodeset="0x00000004" complete_nodeset="0x00000004" gp_index="185">
<object type="PU" os_index="44" cpuset="0x00001000,0x0" complete_cpuset="0x00001000,0x0" nodeset="0x00000004" complete_nodeset="0x00000004" gp_index="186"/>
<object type="PU" os_index="108" cpuset="0x00001000,,,0x0" complete_cpuset="0x00001000,,,0x0" nodeset="0x00000004" complete_nodeset="0x00000004" gp_index="311"/>
</object>
<object type="Core" os_index="45" cpuset="0x00002000,,0x00002000,0x0" complete_cpuset="0x00002000,,0x00002000,0x0" nodeset="0x00000004" complete_nodeset="0x00000004" gp_index="189">
<object type="PU" os_index="45" cpuset="0x00002000,0x0" complete_cpuset="0x00002000,0x0" nodeset="0x00000004" complete_nodeset="0x00000004" gp_index="190"/>
<object type="PU" os_index="109" cpuset="0x00002000,,,0x0" complete_cpuset="0x00002000,,,0x0" nodeset="0x00000004" complete_nodeset="0x00000004" gp_index="312"/>
</object>
<object type="Core" os_index="46" cpuset="0x00004000,,0x00004000,0x0" complete_cpuset="0x00004000,,0x00004000,0x0" nodeset="0x00000004" complete_nodeset="0x00000004" gp_index="193">
<object type="PU" os_index="46" cpuset="0x00004000,0x0" complete_cpuset="0x00004000,0x0" nodeset="0x00000004" complete_nodeset="0x00000004" gp_index="194"/>
<object type="PU" os_index="110" cpuset="0x00004000,,,0x0" complete_cpuset="0x00004000,,,0x0" nodeset="0x00000004" complete_nodeset="0x00000004" gp_index="313"/>
</object>
<object type="Core" os_index="47" cpuset="0x00008000,,0x00008000,0x0" complete_cpuset="0x00008000,,0x00008000,0x0" nodeset="0x00000004" complete_nodeset="0x00000004" gp_index="197">
<object type="PU" os_index="47" cpuset="0x00008000,0x0" complete_cpuset="0x00008000,0x0" nodeset="0x00000004" complete_nodeset="0x00000004" gp_index="198"/>
<object type="PU" os_index="111" cpuset="0x00008000,,,0x0" complete_cpuset="0x00008000,,,0x0" nodeset="0x00000004" complete_nodeset="0x00000004" gp_index="314"/>
</object>
<object type="Bridge" gp_index="370" bridge_type="0-1" depth="0" bridge_pci="0000:[dc-de]">
<object type="Bridge" gp_index="360" bridge_type="1-1" depth="1" bridge_pci="0000:[dd-dd]" pci_busid="0000:dc:01.1" pci_type="0604 [1022:1483] [1022:0000] 00">
<object type="PCIDev" gp_index="353" pci_busid="0000:dd:00.0" pci_type="0200 [17db:0501] [17db:0000] 00"/>
</object>
<object type="Bridge" gp_index="340" bridge_type="1-1" depth="1" bridge_pci="0000:[de-de]" pci_busid="0000:dc:02.1" pci_type="0604 [1022:1483] [1022:0000] 00">
<object type="PCIDev" gp_index="349" pci_busid="0000:de:00.0" pci_type="0380 [1002:7408] [1002:0000] 00"/>
</object>
</object>
</object>
</object>
<object type="Group" cpuset="0xffff0000,,0xffff0000,0x0" complete_cpuset="0xffff0000,,0xffff0000,0x0" nodeset="0x00000008" complete_nodeset="0x00000008" gp_index="338" kind="1001" subkind="0">
<object type="NUMANode" os_index="3" cpuset="0xffff0000,,0xffff0000,0x0" complete_cpuset="0xffff0000,,0xffff0000,0x0" nodeset="0x00000008" complete_nodeset="0x00000008" gp_index="334" local_memory="137438953472">
</object>
<object type="L3Cache" os_index="6" cpuset="0x00ff0000,,0x00ff0000,0x0" complete_cpuset="0x00ff0000,,0x00ff0000,0x0" nodeset="0x00000008" complete_nodeset="0x00000008" gp_index="205" cache_size="33554432" depth="3" cache_type="0">
<object type="Core" os_index="48" cpuset="0x00010000,,0x00010000,0x0" complete_cpuset="0x00010000,,0x00010000,0x0" nodeset="0x00000008" complete_nodeset="0x00000008" gp_index="201">
<object type="PU" os_index="48" cpuset="0x00010000,0x0" complete_cpuset="0x00010000,0x0" nodeset="0x00000008" complete_nodeset="0x00000008" gp_index="202"/>
<object type="PU" os_index="112" cpuset="0x00010000,,,0x0" complete_cpuset="0x00010000,,,0x0" nodeset="0x00000008" complete_nodeset="0x00000008" gp_index="315"/>
</object>
<object type="Core" os_index="49" cpuset="0x00020000,,0x00020000,0x0" complete_cpuset="0x00020000,,0x00020000,0x0" nodeset="0x00000008" complete_nodeset="0x00000008" gp_index="206">
<object type="PU" os_index="49" cpuset="0x00020000,0x0" complete_cpuset="0x00020000,0x0" nodeset="0x00000008" complete_nodeset="0x00000008" gp_index="207"/>
<object type="PU" os_index="113" cpuset="0x00020000,,,0x0" complete_cpuset="0x00020000,,,0x0" nodeset="0x00000008" complete_nodeset="0x00000008" gp_index="316"/>
</object>
<object type="Core" os_index="50" cpuset="0x00040000,,0x00040000,0x0" complete_cpuset="0x00040000,,0x00040000,0x0" nodeset="0x00000008" complete_nodeset="0x00000008" gp_index="210">
<object type="PU" os_index="50" cpuset="0x00040000,0x0" complete_cpuset="0x00040000,0x0" nodeset="0x00000008" complete_nodeset="0x00000008" gp_index="211"/>
<object type="PU" os_index="114" cpuset="0x00040000,,,0x0" complete_cpuset="0x00040000,,,0x0" nodeset="0x00000008" complete_nodeset="0x00000008" gp_index="317"/>
</object>
<object type="Core" os_index="51" cpuset="0x00080000,,0x00080000,0x0" complete_cpuset="0x00080000,,0x00080000,0x0" nodeset="0x00000008" complete_nodeset="0x00000008" gp_index="214">
<object type="PU" os_index="51" cpuset="0x00080000,0x0" complete_cpuset="0x00080000,0x0" nodeset="0x00000008" complete_nodeset="0x00000008" gp_index="215"/>
<object type="PU" os_index="115" cpuset="0x00080000,,,0x0" complete_cpuset="0x00080000,,,0x0" nodeset="0x00000008" complete_nodeset="0x00000008" gp_index="318"/>
</object>
<object type="Core" os_index="52" cpuset="0x00100000,,0x00100000,0x0" complete_cpuset="0x00100000,,0x00100000,0x0" nodeset="0x00000008" complete_nodeset="0x00000008" gp_index="218">
<object type="PU" os_index="52" cpuset="0x00100000,0x0" complete_cpuset="0x00100000,0x0" nodeset="0x00000008" complete_nodeset="0x00000008" gp_index="219"/>
<object type="PU" os_index="116" cpuset="0x00100000,,,0x0" complete_cpuset="0x00100000,,,0x0" nodeset="0x00000008" complete_nodeset="0x00000008" gp_index="319"/>
</object>
<object type="Core" os_index="53" cpuset="0x00200000,,0x00200000,0x0" complete_cpuset="0x00200000,,0x00200000,0x0" nodeset="0x00000008" complete_nodeset="0x00000008" gp_index="222">
<object type="PU" os_index="53" cpuset="0x00200000,0x0" complete_cpuset="0x00200000,0x0" nodeset="0x00000008" complete_nodeset="0x00000008" gp_index="223"/>
<object type="PU" os_index="117" cpuset="0x00200000,,,0x0" complete_cpuset="0x00200000,,,0x0" nodeset="0x00000008" complete_nodeset="0x00000008" gp_index="320"/>
</object>
<object type="Core" os_index="54" cpuset="0x00400000,,0x00400000,0x0" complete_cpuset="0x00400000,,0x00400000,0x0" nodeset="0x00000008" complete_nodeset="0x00000008" gp_index="226">
<object type="PU" os_index="54" cpuset="0x00400000,0x0" complete_cpuset="0x00400000,0x0" nodeset="0x00000008" complete_nodeset="0x00000008" gp_index="227"/>
<object type="PU" os_index="118" cpuset="0x00400000,,,0x0" complete_cpuset="0x00400000,,,0x0" nodeset="0x00000008" complete_nodeset="0x00000008" gp_index="321"/>
</object>
<object type="Core" os_index="55" cpuset="0x00800000,,0x00800000,0x0" complete_cpuset="0x00800000,,0x00800000,0x0" nodeset="0x00000008" complete_nodeset="0x00000008" gp_index="230">
<object type="PU" os_index="55" cpuset="0x00800000,0x0" complete_cpuset="0x00800000,0x0" nodeset="0x00000008" complete_nodeset="0x00000008" gp_index="231"/>
<object type="PU" os_index="119" cpuset="0x00800000,,,0x0" complete_cpuset="0x00800000,,,0x0" nodeset="0x00000008" complete_nodeset="0x00000008" gp_index="322"/>
</object>
<object type="Bridge" gp_index="363" bridge_type="0-1" depth="0" bridge_pci="0000:[c0-c1]">
<object type="Bridge" gp_index="352" bridge_type="1-1" depth="1" bridge_pci="0000:[c1-c1]" pci_busid="0000:c0:01.1" pci_type="0604 [1022:1483] [1022:0000] 00">
<object type="PCIDev" gp_index="346" pci_busid="0000:c1:00.0" pci_type="0380 [1002:7408] [1002:0000] 00"/>
</object>
</object>
</object>
<object type="L3Cache" os_index="7" cpuset="0xff000000,,0xff000000,0x0" complete_cpuset="0xff000000,,0xff000000,0x0" nodeset="0x00000008" complete_nodeset="0x00000008" gp_index="238" cache_size="33554432" depth="3" cache_type="0">
<object type="Core" os_index="56" cpuset="0x01000000,,0x01000000,0x0" complete_cpuset="0x01000000,,0x01000000,0x0" nodeset="0x00000008" complete_nodeset="0x00000008" gp_index="234">
<object type="PU" os_index="56" cpuset="0x01000000,0x0" complete_cpuset="0x01000000,0x0" nodeset="0x00000008" complete_nodeset="0x00000008" gp_index="235"/>
<object type="PU" os_index="120" cpuset="0x01000000,,,0x0" complete_cpuset="0x01000000,,,0x0" nodeset="0x00000008" complete_nodeset="0x00000008" gp_index="323"/>
</object>
<object type="Core" os_index="57" cpuset="0x02000000,,0x02000000,0x0" complete_cpuset="0x02000000,,0x02000000,0x0" nodeset="0x00000008" complete_nodeset="0x00000008" gp_index="239">
<object type="PU" os_index="57" cpuset="0x02000000,0x0" complete_cpuset="0x02000000,0x0" nodeset="0x00000008" complete_nodeset="0x00000008" gp_index="240"/>
<object type="PU" os_index="121" cpuset="0x02000000,,,0x0" complete_cpuset="0x02000000,,,0x0" nodeset="0x00000008" complete_nodeset="0x00000008" gp_index="324"/>
</object>
<object type="Core" os_index="58" cpuset="0x04000000,,0x04000000,0x0" complete_cpuset="0x04000000,,0x04000000,0x0" nodeset="0x00000008" complete_nodeset="0x00000008" gp_index="243">
<object type="PU" os_index="58" cpuset="0x04000000,0x0" complete_cpuset="0x04000000,0x0" nodeset="0x00000008" complete_nodeset="0x00000008" gp_index="244"/>
<object type="PU" os_index="122" cpuset="0x04000000,,,0x0" complete_cpuset="0x04000000,,,0x0" nodeset="0x00000008" complete_nodeset="0x00000008" gp_index="325"/>
</object>
<object type="Core" os_index="59" cpuset="0x08000000,,0x08000000,0x0" complete_cpuset="0x08000000,,0x08000000,0x0" nodeset="0x00000008" complete_nodeset="0x00000008" gp_index="247">
<object type="PU" os_index="59" cpuset="0x08000000,0x0" complete_cpuset="0x08000000,0x0" nodeset="0x00000008" complete_nodeset="0x00000008" gp_index="248"/>
<object type="PU" os_index="123" cpuset="0x08000000,,,0x0" complete_cpuset="0x08000000,,,0x0" nodeset="0x00000008" complete_nodeset="0x00000008" gp_index="326"/>
</object>
<object type="Core" os_index="60" cpuset="0x10000000,,0x10000000,0x0" complete_cpuset="0x10000000,,0x10000000,0x0" nodeset="0x00000008" complete_nodeset="0x00000008" gp_index="251">
<object type="PU" os_index="60" cpuset="0x10000000,0x0" complete_cpuset="0x10000000,0x0" nodeset="0x00000008" complete_nodeset="0x00000008" gp_index="252"/>
<object type="PU" os_index="124" cpuset="0x10000000,,,0x0" complete_cpuset="0x10000000,,,0x0" nodeset="0x00000008" complete_nodeset="0x00000008" gp_index="327"/>
</object>
<object type="Core" os_index="61" cpuset="0x20000000,,0x20000000,0x0" complete_cpuset="0x20000000,,0x20000000,0x0" nodeset="0x00000008" complete_nodeset="0x00000008" gp_index="255">
<object type="PU" os_index="61" cpuset="0x20000000,0x0" complete_cpuset="0x20000000,0x0" nodeset="0x00000008" complete_nodeset="0x00000008" gp_index="256"/>
<object type="PU" os_index="125" cpuset="0x20000000,,,0x0" complete_cpuset="0x20000000,,,0x0" nodeset="0x00000008" complete_nodeset="0x00000008" gp_index="328"/>
</object>
<object type="Core" os_index="62" cpuset="0x40000000,,0x40000000,0x0" complete_cpuset="0x40000000,,0x40000000,0x0" nodeset="0x00000008" complete_nodeset="0x00000008" gp_index="259">
<object type="PU" os_index="62" cpuset="0x40000000,0x0" complete_cpuset="0x40000000,0x0" nodeset="0x00000008" complete_nodeset="0x00000008" gp_index="260"/>
<object type="PU" os_index="126" cpuset="0x40000000,,,0x0" complete_cpuset="0x40000000,,,0x0" nodeset="0x00000008" complete_nodeset="0x00000008" gp_index="329"/>
</object>
<object type="Core" os_index="63" cpuset="0x80000000,,0x80000000,0x0" complete_cpuset="0x80000000,,0x80000000,0x0" nodeset="0x00000008" complete_nodeset="0x00000008" gp_index="263">
<object type="PU" os_index="63" cpuset="0x80000000,0x0" complete_cpuset="0x80000000,0x0" nodeset="0x00000008" complete_nodeset="0x00000008" gp_index="264"/>
<object type="PU" os_index="127" cpuset="0x80000000,,,0x0" complete_cpuset="0x80000000,,,0x0" nodeset="0x00000008" complete_nodeset="0x00000008" gp_index="330"/>
</object>
<object type="Bridge" gp_index="364" bridge_type="0-1" depth="0" bridge_pci="0000:[c4-c6]">
<object type="Bridge" gp_index="344" bridge_type="1-1" depth="1" bridge_pci="0000:[c5-c5]" pci_busid="0000:c4:01.1" pci_type="0604 [1022:1483] [1022:0000] 00">
<object type="PCIDev" gp_index="358" pci_busid="0000:c5:00.0" pci_type="0200 [17db:0501] [17db:0000] 00"/>
</object>
<object type="Bridge" gp_index="361" bridge_type="1-1" depth="1" bridge_pci="0000:[c6-c6]" pci_busid="0000:c4:02.1" pci_type="0604 [1022:1483] [1022:0000] 00">
<object type="PCIDev" gp_index="343" pci_busid="0000:c6:00.0" pci_type="0380 [1002:7408] [1002:0000] 00"/>
</object>
</object>
</object>
</object>
</object>
</object>
<distances2 type="NUMANode" nbobjs="4" kind="5" name="NUMALatency" indexing="os">
<indexes length="8">0 1 2 3 </indexes>
<u64values length="30">10 12 12 12 12 10 12 12 12 12 </u64values>
<u64values length="18">10 12 12 12 12 10 </u64values>
</distances2>
</topology>
