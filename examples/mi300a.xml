<?xml version="1.0" encoding="UTF-8"?>
<!DOCTYPE topology SYSTEM "hwloc2.dtd">
<topology version="2.0">
<object type="Machine" os_index="0" cpuset="0xffffffff,0xffffffff,0xffffffff,0xffffffff,0xffffffff,0xffffffff" complete_cpuset="0xffffffff,0xffffffff,0xffffffff,0xffffffff,0xffffffff,0xffffffff" allowed_cpuset="0xffffffff,0xffffffff,0xffffffff,0xffffffff,0xffffffff,0xffffffff" nodeset="0x0000000f" complete_nodeset="0x0000000f" allowed_nodeset="0x0000000f" gp_index="1">
<info name="gpurunFormat" value="1"/>
<info name="gpurunSimulated" value="mi300a of tests/sim"/>
<info name="gpurunNode" value="allowed_cpus=0-191"/>
<info name="gpurunGPU" value="vendor=AMD; pci=0000:02:00.0; near_cpus=0-23,96-119; device_id=29856; minor=128; hsa_node=4; cus=228; dies=6; grain=6; row=24; max_processes=13; sramecc_on=1; apu=1; target=gfx942; uuid=GPU-49b7d472199e793f"/>
<info name="gpurunGPU" value="vendor=AMD; pci=0001:02:00.0; near_cpus=24-47,120-143; device_id=29856; minor=136; hsa_node=5; cus=228; dies=6; grain=6; row=24; max_processes=13; sramecc_on=1; apu=1; target=gfx942; uuid=GPU-94da4cbce8430369"/>
<info name="gpurunGPU" value="vendor=AMD; pci=0002:02:00.0; near_cpus=48-71,144-167; device_id=29856; minor=144; hsa_node=6; cus=228; dies=6; grain=6; row=24; max_processes=13; sramecc_on=1; apu=1; target=gfx942; uuid=GPU-6acec810d1009cd6"/>
<info name="gpurunGPU" value="vendor=AMD; pci=0003:02:00.0; near_cpus=72-95,168-191; device_id=29856; minor=152; hsa_node=7; cus=228; dies=6; grain=6; row=24; max_processes=13; sramecc_on=1; apu=1; target=gfx942; uuid=GPU-d8ae89de7ebc249b"/>
<info name="gpurunNIC" value="kind=Slingshot; name=cxi0; pci=0000:01:00.0; near_cpus=0-23,96-119"/>
<info name="gpurunNIC" value="kind=Slingshot; name=cxi1; pci=0001:01:00.0; near_cpus=24-47,120-143"/>
<info name="gpurunNIC" value="kind=Slingshot; name=cxi2; pci=0002:01:00.0; near_cpus=48-71,144-167"/>
<info name="gpurunNIC" value="kind=Slingshot; name=cxi3; pci=0003:01:00.0; near_cpus=72-95,168-191"/>
<object type="Package" os_index="0" cpuset="0x00ffffff,,,0x00ffffff" complete_cpuset="0x00ffffff,,,0x00ffffff" nodeset="0x00000001" complete_nodeset="0x00000001" gp_index="3">
<object type="NUMANode" os_index="0" cpuset="0x00ffffff,,,0x00ffffff" complete_cpuset="0x00ffffff,,,0x00ffffff" nodeset="0x00000001" complete_nodeset="0x00000001" gp_index="498" local_memory="137438953472">
</object>
<object type="L3Cache" os_index="0" cpuset="0x000000ff,,,0x000000ff" complete_cpuset="0x000000ff,,,0x000000ff" nodeset="0x00000001" complete_nodeset="0x00000001" gp_index="7" cache_size="33554432" depth="3" cache_type="0">
<object type="Core" os_index="0" cpuset="0x00000001,,,0x00000001" complete_cpuset="0x00000001,,,0x00000001" nodeset="0x00000001" complete_nodeset="0x00000001" gp_index="2">
<object type="PU" os_index="0" cpuset="0x00000001" complete_cpuset="0x00000001" nodeset="0x00000001" complete_nodeset="0x00000001" gp_index="4"/>
<object type="PU" os_index="96" cpuset="0x00000001,,,0x0" complete_cpuset="0x00000001,,,0x0" nodeset="0x00000001" complete_nodeset="0x00000001" gp_index="402"/>
</object>
<object type="Core" os_index="1" cpuset="0x00000002,,,0x00000002" complete_cpuset="0x00000002,,,0x00000002" nodeset="0x00000001" complete_nodeset="0x00000001" gp_index="8">
<object type="PU" os_index="1" cpuset="0x00000002" complete_cpuset="0x00000002" nodeset="0x00000001" complete_nodeset="0x00000001" gp_index="9"/>
<object type="PU" os_index="97" cpuset="0x00000002,,,0x0" complete_cpuset="0x00000002,,,0x0" nodeset="0x00000001" complete_nodeset="0x00000001" gp_index="403"/>
</object>
<object type="Core" os_index="2" cpuset="0x00000004,,,0x00000004" complete_cpuset="0x00000004,,,0x00000004" nodeset="0x00000001" complete_nodeset="0x00000001" gp_index="12">
<object type="PU" os_index="2" cpuset="0x00000004" complete_cpuset="0x00000004" nodeset="0x00000001" complete_nodeset="0x00000001" gp_index="13"/>
<object type="PU" os_index="98" cpuset="0x00000004,,,0x0" complete_cpuset="0x00000004,,,0x0" nodeset="0x00000001" complete_nodeset="0x00000001" gp_index="404"/>
</object>
<object type="Core" os_index="3" cpuset="0x00000008,,,0x00000008" complete_cpuset="0x00000008,,,0x00000008" nodeset="0x00000001" complete_nodeset="0x00000001" gp_index="16">
<object type="PU" os_index="3" cpuset="0x00000008" complete_cpuset="0x00000008" nodeset="0x00000001" complete_nodeset="0x00000001" gp_index="17"/>
<object type="PU" os_index="99" cpuset="0x00000008,,,0x0" complete_cpuset="0x00000008,,,0x0" nodeset="0x00000001" complete_nodeset="0x00000001" gp_index="405"/>
</object>
<object type="Core" os_index="4" cpuset="0x00000010,,,0x00000010" complete_cpuset="0x00000010,,,0x00000010" nodeset="0x00000001" complete_nodeset="0x00000001" gp_index="20">
<object type="PU" os_index="4" cpuset="0x00000010" complete_cpuset="0x00000010" nodeset="0x00000001" complete_nodeset="0x00000001" gp_index="21"/>
<object type="PU" os_index="100" cpuset="0x00000010,,,0x0" complete_cpuset="0x00000010,,,0x0" nodeset="0x00000001" complete_nodeset="0x00000001" gp_index="406"/>
</object>
<object type="Core" os_index="5" cpuset="0x00000020,,,0x00000020" complete_cpuset="0x00000020,,,0x00000020" nodeset="0x00000001" complete_nodeset="0x00000001" gp_index="24">
<object type="PU" os_index="5" cpuset="0x00000020" complete_cpuset="0x00000020" nodeset="0x00000001" complete_nodeset="0x00000001" gp_index="25"/>
<object type="PU" os_index="101" cpuset="0x00000020,,,0x0" complete_cpuset="0x00000020,,,0x0" nodeset="0x00000001" complete_nodeset="0x00000001" gp_index="407"/>
</object>
<object type="Core" os_index="6" cpuset="0x00000040,,,0x00000040" complete_cpuset="0x00000040,,,0x00000040" nodeset="0x00000001" complete_nodeset="0x00000001" gp_index="28">
<object type="PU" os_index="6" cpuset="0x00000040" complete_cpuset="0x00000040" nodeset="0x00000001" complete_nodeset="0x00000001" gp_index="29"/>
<object type="PU" os_index="102" cpuset="0x00000040,,,0x0" complete_cpuset="0x00000040,,,0x0" nodeset="0x00000001" complete_nodeset="0x00000001" gp_index="408"/>
</object>
<object type="Core" os_index="7" cpuset="0x00000080,,,0x00000080" complete_cpuset="0x00000080,,,0x00000080" nodeset="0x00000001" complete_nodeset="0x00000001" gp_index="32">
<object type="PU" os_index="7" cpuset="0x00000080" complete_cpuset="0x00000080" nodeset="0x00000001" complete_nodeset="0x00000001" gp_index="33"/>
<object type="PU" os_index="103" cpuset="0x00000080,,,0x0" complete_cpuset="0x00000080,,,0x0" nodeset="0x00000001" complete_nodeset="0x00000001" gp_index="409"/>
</object>
</object>
<object type="L3Cache" os_index="1" cpuset="0x0000ff00,,,0x0000ff00" complete_cpuset="0x0000ff00,,,0x0000ff00" nodeset="0x00000001" complete_nodeset="0x00000001" gp_index="40" cache_size="33554432" depth="3" cache_type="0">
<object type="Core" os_index="8" cpuset="0x00000100,,,0x00000100" complete_cpuset="0x00000100,,,0x00000100" nodeset="0x00000001" complete_nodeset="0x00000001" gp_index="36">
<object type="PU" os_index="8" cpuset="0x00000100" complete_cpuset="0x00000100" nodeset="0x00000001" complete_nodeset="0x00000001" gp_index="37"/>
<object type="PU" os_index="104" cpuset="0x00000100,,,0x0" complete_cpuset="0x00000100,,,0x0" nodeset="0x00000001" complete_nodeset="0x00000001" gp_index="410"/>
</object>
<object type="Core" os_index="9" cpuset="0x00000200,,,0x00000200" complete_cpuset="0x00000200,,,0x00000200" nodeset="0x00000001" complete_nodeset="0x00000001" gp_index="41">
<object type="PU" os_index="9" cpuset="0x00000200" complete_cpuset="0x00000200" nodeset="0x00000001" complete_nodeset="0x00000001" gp_index="42"/>
<object type="PU" os_index="105" cpuset="0x00000200,,,0x0" complete_cpuset="0x00000200,,,0x0" nodeset="0x00000001" complete_nodeset="0x00000001" gp_index="411"/>
</object>
<object type="Core" os_index="10" cpuset="0x00000400,,,0x00000400" complete_cpuset="0x00000400,,,0x00000400" nodeset="0x00000001" complete_nodeset="0x00000001" gp_index="45">
<object type="PU" os_index="10" cpuset="0x00000400" complete_cpuset="0x00000400" nodeset="0x00000001" complete_nodeset="0x00000001" gp_index="46"/>
<object type="PU" os_index="106" cpuset="0x00000400,,,0x0" complete_cpuset="0x00000400,,,0x0" nodeset="0x00000001" complete_nodeset="0x00000001" gp_index="412"/>
</object>
<object type="Core" os_index="11" cpuset="0x00000800,,,0x00000800" complete_cpuset="0x00000800,,,0x00000800" nodeset="0x00000001" complete_nodeset="0x00000001" gp_index="49">
<object type="PU" os_index="11" cpuset="0x00000800" complete_cpuset="0x00000800" nodeset="0x00000001" complete_nodeset="0x00000001" gp_index="50"/>
<object type="PU" os_index="107" cpuset="0x00000800,,,0x0" complete_cpuset="0x00000800,,,0x0" nodeset="0x00000001" complete_nodeset="0x00000001" gp_index="413"/>
</object>
<object type="Core" os_index="12" cpuset="0x00001000,,,0x00001000" complete_cpuset="0x00001000,,,0x00001000" nodeset="0x00000001" complete_nodeset="0x00000001" gp_index="53">
<object type="PU" os_index="12" cpuset="0x00001000" complete_cpuset="0x00001000" nodeset="0x00000001" complete_nodeset="0x00000001" gp_index="54"/>
<object type="PU" os_index="108" cpuset="0x00001000,,,0x0" complete_cpuset="0x00001000,,,0x0" nodeset="0x00000001" complete_nodeset="0x00000001" gp_index="414"/>
</object>
<object type="Core" os_index="13" cpuset="0x00002000,,,0x00002000" complete_cpuset="0x00002000,,,0x00002000" nodeset="0x00000001" complete_nodeset="0x00000001" gp_index="57">
<object type="PU" os_index="13" cpuset="0x00002000" complete_cpuset="0x00002000" nodeset="0x00000001" complete_nodeset="0x00000001" gp_index="58"/>
<object type="PU" os_index="109" cpuset="0x00002000,,,0x0" complete_cpuset="0x00002000,,,0x0" nodeset="0x00000001" complete_nodeset="0x00000001" gp_index="415"/>
</object>
<object type="Core" os_index="14" cpuset="0x00004000,,,0x00004000" complete_cpuset="0x00004000,,,0x00004000" nodeset="0x00000001" complete_nodeset="0x00000001" gp_index="61">
<object type="PU" os_index="14" cpuset="0x00004000" complete_cpuset="0x00004000" nodeset="0x00000001" complete_nodeset="0x00000001" gp_index="62"/>
<object type="PU" os_index="110" cpuset="0x00004000,,,0x0" complete_cpuset="0x00004000,,,0x0" nodeset="0x00000001" complete_nodeset="0x00000001" gp_index="416"/>
</object>
<object type="Core" os_index="15" cpuset="0x00008000,,,0x00008000" complete_cpuset="0x00008000,,,0x00008000" nodeset="0x00000001" complete_nodeset="0x00000001" gp_index="65">
<object type="PU" os_index="15" cpuset="0x00008000" complete_cpuset="0x00008000" nodeset="0x00000001" complete_nodeset="0x00000001" gp_index="66"/>
<object type="PU" os_index="111" cpuset="0x00008000,,,0x0" complete_cpuset="0x00008000,,,0x0" nodeset="0x00000001" complete_nodeset="0x00000001" gp_index="417"/>
</object>
</object>
<object type="L3Cache" os_index="2" cpuset="0x00ff0000,,,0x00ff0000" complete_cpuset="0x00ff0000,,,0x00ff0000" nodeset="0x00000001" complete_nodeset="0x00000001" gp_index="73" cache_size="33554432" depth="3" cache_type="0">
<object type="Core" os_index="16" cpuset="0x00010000,,,0x00010000" complete_cpuset="0x00010000,,,0x00010000" nodeset="0x00000001" complete_nodeset="0x00000001" gp_index="69">
<object type="PU" os_index="16" cpuset="0x00010000" complete_cpuset="0x00010000" nodeset="0x00000001" complete_nodeset="0x00000001" gp_index="70"/>
<object type="PU" os_index="112" cpuset="0x00010000,,,0x0" complete_cpuset="0x00010000,,,0x0" nodeset="0x00000001" complete_nodeset="0x00000001" gp_index="418"/>
</object>
<object type="Core" os_index="17" cpuset="0x00020000,,,0x00020000" complete_cpuset="0x00020000,,,0x00020000" nodeset="0x00000001" complete_nodeset="0x00000001" gp_index="74">
<object type="PU" os_index="17" cpuset="0x00020000" complete_cpuset="0x00020000" nodeset="0x00000001" complete_nodeset="0x00000001" gp_index="75"/>
<object type="PU" os_index="113" cpuset="0x00020000,,,0x0" complete_cpuset="0x00020000,,,0x0" nodeset="0x00000001" complete_nodeset="0x00000001" gp_index="419"/>
</object>
<object type="Core" os_index="18" cpuset="0x00040000,,,0x00040000" complete_cpuset="0x00040000,,,0x00040000" nodeset="0x00000001" complete_nodeset="0x00000001" gp_index="78">
<object type="PU" os_index="18" cpuset="0x00040000" complete_cpuset="0x00040000" nodeset="0x00000001" complete_nodeset="0x00000001" gp_index="79"/>
<object type="PU" os_index="114" cpuset="0x00040000,,,0x0" complete_cpuset="0x00040000,,,0x0" nodeset="0x00000001" complete_nodeset="0x00000001" gp_index="420"/>
</object>
<object type="Core" os_index="19" cpuset="0x00080000,,,0x00080000" complete_cpuset="0x00080000,,,0x00080000" nodeset="0x00000001" complete_nodeset="0x00000001" gp_index="82">
<object type="PU" os_index="19" cpuset="0x00080000" complete_cpuset="0x00080000" nodeset="0x00000001" complete_nodeset="0x00000001" gp_index="83"/>
<object type="PU" os_index="115" cpuset="0x00080000,,,0x0" complete_cpuset="0x00080000,,,0x0" nodeset="0x00000001" complete_nodeset="0x00000001" gp_index="421"/>
</object>
<object type="Core" os_index="20" cpuset="0x00100000,,,0x00100000" complete_cpuset="0x00100000,,,0x00100000" nodeset="0x00000001" complete_nodeset="0x00000001" gp_index="86">
<object type="PU" os_index="20" cpuset="0x00100000" complete_cpuset="0x00100000" nodeset="0x00000001" complete_nodeset="0x00000001" gp_index="87"/>
<object type="PU" os_index="116" cpuset="0x00100000,,,0x0" complete_cpuset="0x00100000,,,0x0" nodeset="0x00000001" complete_nodeset="0x00000001" gp_index="422"/>
</object>
<object type="Core" os_index="21" cpuset="0x00200000,,,0x00200000" complete_cpuset="0x00200000,,,0x00200000" nodeset="0x00000001" complete_nodeset="0x00000001" gp_index="90">
<object type="PU" os_index="21" cpuset="0x00200000" complete_cpuset="0x00200000" nodeset="0x00000001" complete_nodeset="0x00000001" gp_index="91"/>
<object type="PU" os_index="117" cpuset="0x00200000,,,0x0" complete_cpuset="0x00200000,,,0x0" nodeset="0x00000001" complete_nodeset="0x00000001" gp_index="423"/>
</object>
<object type="Core" os_index="22" cpuset="0x00400000,,,0x00400000" complete_cpuset="0x00400000,,,0x00400000" nodeset="0x00000001" complete_nodeset="0x00000001" gp_index="94">
<object type="PU" os_index="22" cpuset="0x00400000" complete_cpuset="0x00400000" nodeset="0x00000001" complete_nodeset="0x00000001" gp_index="95"/>
<object type="PU" os_index="118" cpuset="0x00400000,,,0x0" complete_cpuset="0x00400000,,,0x0" nodeset="0x00000001" complete_nodeset="0x00000001" gp_index="424"/>
</object>
<object type="Core" os_index="23" cpuset="0x00800000,,,0x00800000" complete_cpuset="0x00800000,,,0x00800000" nodeset="0x00000001" complete_nodeset="0x00000001" gp_index="98">
<object type="PU" os_index="23" cpuset="0x00800000" complete_cpuset="0x00800000" nodeset="0x00000001" complete_nodeset="0x00000001" gp_index="99"/>
<object type="PU" os_index="119" cpuset="0x00800000,,,0x0" complete_cpuset="0x00800000,,,0x0" nodeset="0x00000001" complete_nodeset="0x00000001" gp_index="425"/>
</object>
</object>
<object type="Bridge" gp_index="518" bridge_type="0-1" depth="0" bridge_pci="0000:[00-02]">
<object type="Bridge" gp_index="514" bridge_type="1-1" depth="1" bridge_pci="0000:[01-01]" pci_busid="0000:00:01.1" pci_type="0604 [1022:1483] [1022:0000] 00">
<object type="PCIDev" gp_index="515" pci_busid="0000:01:00.0" pci_type="0200 [17db:0501] [17db:0000] 00"/>
</object>
<object type="Bridge" gp_index="505" bridge_type="1-1" depth="1" bridge_pci="0000:[02-02]" pci_busid="0000:00:02.1" pci_type="0604 [1022:1483] [1022:0000] 00">
<object type="PCIDev" gp_index="502" pci_busid="0000:02:00.0" pci_type="1200 [1002:74a0] [1002:0000] 00"/>
</object>
</object>
</object>
<object type="Package" os_index="1" cpuset="0x0000ffff,0xff000000,,0x0000ffff,0xff000000" complete_cpuset="0x0000ffff,0xff000000,,0x0000ffff,0xff000000" nodeset="0x00000002" complete_nodeset="0x00000002" gp_index="103">
<object type="NUMANode" os_index="1" cpuset="0x0000ffff,0xff000000,,0x0000ffff,0xff000000" complete_cpuset="0x0000ffff,0xff000000,,0x0000ffff,0xff000000" nodeset="0x00000002" complete_nodeset="0x00000002" gp_index="499" local_memory="137438953472">
</object>
<object type="L3Cache" os_index="3" cpuset="0xff000000,,,0xff000000" complete_cpuset="0xff000000,,,0xff000000" nodeset="0x00000002" complete_nodeset="0x00000002" gp_index="107" cache_size="33554432" depth="3" cache_type="0">
<object type="Core" os_index="0" cpuset="0x01000000,,,0x01000000" complete_cpuset="0x01000000,,,0x01000000" nodeset="0x00000002" complete_nodeset="0x00000002" gp_index="102">
<object type="PU" os_index="24" cpuset="0x01000000" complete_cpuset="0x01000000" nodeset="0x00000002" complete_nodeset="0x00000002" gp_index="104"/>
<object type="PU" os_index="120" cpuset="0x01000000,,,0x0" complete_cpuset="0x01000000,,,0x0" nodeset="0x00000002" complete_nodeset="0x00000002" gp_index="426"/>
</object>
<object type="Core" os_index="1" cpuset="0x02000000,,,0x02000000" complete_cpuset="0x02000000,,,0x02000000" nodeset="0x00000002" complete_nodeset="0x00000002" gp_index="108">
<object type="PU" os_index="25" cpuset="0x02000000" complete_cpuset="0x02000000" nodeset="0x00000002" complete_nodeset="0x00000002" gp_index="109"/>
<object type="PU" os_index="121" cpuset="0x02000000,,,0x0" complete_cpuset="0x02000000,,,0x0" nodeset="0x00000002" complete_nodeset="0x00000002" gp_index="427"/>
</object>
<object type="Core" os_index="2" cpuset="0x04000000,,,0x04000000" complete_cpuset="0x04000000,,,0x04000000" nodeset="0x00000002" complete_nodeset="0x00000002" gp_index="112">
<object type="PU" os_index="26" cpuset="0x04000000" complete_cpuset="0x04000000" nodeset="0x00000002" complete_nodeset="0x00000002" gp_index="113"/>
<object type="PU" os_index="122" cpuset="0x04000000,,,0x0" complete_cpuset="0x04000000,,,0x0" nodeset="0x00000002" complete_nodeset="0x00000002" gp_index="428"/>
</object>
<object type="Core" os_index="3" cpuset="0x08000000,,,0x08000000" complete_cpuset="0x08000000,,,0x08000000" nodeset="0x00000002" complete_nodeset="0x00000002" gp_index="116">
<object type="PU" os_index="27" cpuset="0x08000000" complete_cpuset="0x08000000" nodeset="0x00000002" complete_nodeset="0x00000002" gp_index="117"/>
<object type="PU" os_index="123" cpuset="0x08000000,,,0x0" complete_cpuset="0x08000000,,,0x0" nodeset="0x00000002" complete_nodeset="0x00000002" gp_index="429"/>
</object>
<object type="Core" os_index="4" cpuset="0x10000000,,,0x10000000" complete_cpuset="0x10000000,,,0x10000000" nodeset="0x00000002" complete_nodeset="0x00000002" gp_index="120">
<object type="PU" os_index="28" cpuset="0x10000000" complete_cpuset="0x10000000" nodeset="0x00000002" complete_nodeset="0x00000002" gp_index="121"/>
<object type="PU" os_index="124" cpuset="0x10000000,,,0x0" complete_cpuset="0x10000000,,,0x0" nodeset="0x00000002" complete_nodeset="0x00000002" gp_index="430"/>
</object>
<object type="Core" os_index="5" cpuset="0x20000000,,,0x20000000" complete_cpuset="0x20000000,,,0x20000000" nodeset="0x00000002" complete_nodeset="0x00000002" gp_index="124">
<object type="PU" os_index="29" cpuset="0x20000000" complete_cpuset="0x20000000" nodeset="0x00000002" complete_nodeset="0x00000002" gp_index="125"/>
<object type="PU" os_index="125" cpuset="0x20000000,,,0x0" complete_cpuset="0x20000000,,,0x0" nodeset="0x00000002" complete_nodeset="0x00000002" gp_index="431"/>
</object>
<object type="Core" os_index="6" cpuset="0x40000000,,,0x40000000" complete_cpuset="0x40000000,,,0x40000000" nodeset="0x00000002" complete_nodeset="0x00000002" gp_index="128">
<object type="PU" os_index="30" cpuset="0x40000000" complete_cpuset="0x40000000" nodeset="0x00000002" complete_nodeset="0x00000002" gp_index="129"/>
<object type="PU" os_index="126" cpuset="0x40000000,,,0x0" complete_cpuset="0x40000000,,,0x0" nodeset="0x00000002" complete_nodeset="0x00000002" gp_index="432"/>
</object>
<object type="Core" os_index="7" cpuset="0x80000000,,,0x80000000" complete_cpuset="0x80000000,,,0x80000000" nodeset="0x00000002" complete_nodeset="0x00000002" gp_index="132">
<object type="PU" os_index="31" cpuset="0x80000000" complete_cpuset="0x80000000" nodeset="0x00000002" complete_nodeset="0x00000002" gp_index="133"/>
<object type="PU" os_index="127" cpuset="0x80000000,,,0x0" complete_cpuset="0x80000000,,,0x0" nodeset="0x00000002" complete_nodeset="0x00000002" gp_index="433"/>
</object>
</object>
<object type="L3Cache" os_index="4" cpuset="0x000000ff,,,0x000000ff,0x0" complete_cpuset="0x000000ff,,,0x000000ff,0x0" nodeset="0x00000002" complete_nodeset="0x00000002" gp_index="140" cache_size="33554432" depth="3" cache_type="0">
<object type="Core" os_index="8" cpuset="0x00000001,,,0x00000001,0x0" complete_cpuset="0x00000001,,,0x00000001,0x0" nodeset="0x00000002" complete_nodeset="0x00000002" gp_index="136">
<object type="PU" os_index="32" cpuset="0x00000001,0x0" complete_cpuset="0x00000001,0x0" nodeset="0x00000002" complete_nodeset="0x00000002" gp_index="137"/>
<object type="PU" os_index="128" cpuset="0x00000001,,,,0x0" complete_cpuset="0x00000001,,,,0x0" nodeset="0x00000002" complete_nodeset="0x00000002" gp_index="434"/>
</object>
<object type="Core" os_index="9" cpuset="0x00000002,,,0x00000002,0x0" complete_cpuset="0x00000002,,,0x00000002,0x0" nodeset="0x00000002" complete_nodeset="0x00000002" gp_index="141">
<object type="PU" os_index="33" cpuset="0x00000002,0x0" complete_cpuset="0x00000002,0x0" nodeset="0x00000002" complete_nodeset="0x00000002" gp_index="142"/>
<object type="PU" os_index="129" cpuset="0x00000002,,,,0x0" complete_cpuset="0x00000002,,,,0x0" nodeset="0x00000002" complete_nodeset="0x00000002" gp_index="435"/>
</object>
<object type="Core" os_index="10" cpuset="0x00000004,,,0x00000004,0x0" complete_cpuset="0x00000004,,,0x00000004,0x0" nodeset="0x00000002" complete_nodeset="0x00000002" gp_index="145">
<object type="PU" os_index="34" cpuset="0x00000004,0x0" complete_cpuset="0x00000004,0x0" nodeset="0x00000002" complete_nodeset="0x00000002" gp_index="146"/>
<object type="PU" os_index="130" cpuset="0x00000004,,,,0x0" complete_cpuset="0x00000004,,,,0x0" nodeset="0x00000002" complete_nodeset="0x00000002" gp_index="436"/>
</object>
<object type="Core" os_index="11" cpuset="0x00000008,,,0x00000008,0x0" complete_cpuset="0x00000008,,,0x00000008,0x0" nodeset="0x00000002" complete_nodeset="0x00000002" gp_index="149">
<object type="PU" os_index="35" cpuset="0x00000008,0x0" complete_cpuset="0x00000008,0x0" nodeset="0x00000002" complete_nodeset="0x00000002" gp_index="150"/>
<object type="PU" os_index="131" cpuset="0x00000008,,,,0x0" complete_cpuset="0x00000008,,,,0x0" nodeset="0x00000002" complete_nodeset="0x00000002" gp_index="437"/>
</object>
<object type="Core" os_index="12" cpuset="0x00000010,,,0x00000010,0x0" complete_cpuset="0x00000010,,,0x00000010,0x0" nodeset="0x00000002" complete_nodeset="0x00000002" gp_index="153">
<object type="PU" os_index="36" cpuset="0x00000010,0x0" complete_cpuset="0x00000010,0x0" nodeset="0x00000002" complete_nodeset="0x00000002" gp_index="154"/>
<object type="PU" os_index="132" cpuset="0x00000010,,,,0x0" complete_cpuset="0x00000010,,,,0x0" nodeset="0x00000002" complete_nodeset="0x00000002" gp_index="438"/>
</object>
<object type="Core" os_index="13" cpuset="0x00000020,,,0x00000020,0x0" complete_cpuset="0x00000020,,,0x00000020,0x0" nodeset="0x00000002" complete_nodeset="0x00000002" gp_index="157">
<object type="PU" os_index="37" cpuset="0x00000020,0x0" complete_cpuset="0x00000020,0x0" nodeset="0x00000002" complete_nodeset="0x00000002" gp_index="158"/>
<object type="PU" os_index="133" cpuset="0x00000020,,,,0x0" complete_cpuset="0x00000020,,,,0x0" nodeset="0x00000002" complete_nodeset="0x00000002" gp_index="439"/>
</object>
<object type="Core" os_index="14" cpuset="0x00000040,,,0x00000040,0x0" complete_cpuset="0x00000040,,,0x00000040,0x0" nodeset="0x00000002" complete_nodeset="0x00000002" gp_index="161">
<object type="PU" os_index="38" cpuset="0x00000040,0x0" complete_cpuset="0x00000040,0x0" nodeset="0x00000002" complete_nodeset="0x00000002" gp_index="162"/>
<object type="PU" os_index="134" cpuset="0x00000040,,,,0x0" complete_cpuset="0x00000040,,,,0x0" nodeset="0x00000002" complete_nodeset="0x00000002" gp_index="440"/>
</object>
<object type="Core" os_index="15" cpuset="0x00000080,,,0x00000080,0x0" complete_cpuset="0x00000080,,,0x00000080,0x0" nodeset="0x00000002" complete_nodeset="0x00000002" gp_index="165">
<object type="PU" os_index="39" cpuset="0x00000080,0x0" complete_cpuset="0x00000080,0x0" nodeset="0x00000002" complete_nodeset="0x00000002" gp_index="166"/>
<object type="PU" os_index="135" cpuset="0x00000080,,,,0x0" complete_cpuset="0x00000080,,,,0x0" nodeset="0x00000002" complete_nodeset="0x00000002" gp_index="441"/>
</object>
</object>
<object type="L3Cache" os_index="5" cpuset="0x0000ff00,,,0x0000ff00,0x0" complete_cpuset="0x0000ff00,,,0x0000ff00,0x0" nodeset="0x00000002" complete_nodeset="0x00000002" gp_index="173" cache_size="33554432" depth="3" cache_type="0">
<object type="Core" os_index="16" cpuset="0x00000100,,,0x00000100,0x0" complete_cpuset="0x00000100,,,0x00000100,0x0" nodeset="0x00000002" complete_nodeset="0x00000002" gp_index="169">
<object type="PU" os_index="40" cpuset="0x00000100,0x0" complete_cpuset="0x00000100,0x0" nodeset="0x00000002" complete_nodeset="0x00000002" gp_index="170"/>
<object type="PU" os_index="136" cpuset="0x00000100,,,,0x0" complete_cpuset="0x00000100,,,,0x0" nodeset="0x00000002" complete_nodeset="0x00000002" gp_index="442"/>
</object>
<object type="Core" os_index="17" cpuset="0x00000200,,,0x00000200,0x0" complete_cpuset="0x00000200,,,0x00000200,0x0" nodeset="0x00000002" complete_nodeset="0x00000002" gp_index="174">
<object type="PU" os_index="41" cpuset="0x00000200,0x0" complete_cpuset="0x00000200,0x0" nodeset="0x00000002" complete_nodeset="0x00000002" gp_index="175"/>
<object type="PU" os_index="137" cpuset="0x00000200,,,,0x0" complete_cpuset="0x00000200,,,,0x0" nodeset="0x00000002" complete_nodeset="0x00000002" gp_index="443"/>
</object>
<object type="Core" os_index="18" cpuset="0x00000400,,,0x00000400,0x0" complete_cpuset="0x00000400,,,0x00000400,0x0" nodeset="0x00000002" complete_nodeset="0x00000002" gp_index="178">
<object type="PU" os_index="42" cpuset="0x00000400,0x0" complete_cpuset="0x00000400,0x0" nodeset="0x00000002" complete_nodeset="0x00000002" gp_index="179"/>
<object type="PU" os_index="138" cpuset="0x00000400,,,,0x0" complete_cpuset="0x00000400,,,,0x0" nodeset="0x00000002" complete_nodeset="0x00000002" gp_index="444"/>
</object>
<object type="Core" os_index="19" cpuset="0x00000800,,,0x00000800,0x0" complete_cpuset="0x00000800,,,0x00000800,0x0" nodeset="0x00000002" complete_nodeset="0x00000002" gp_index="182">
<object type="PU" os_index="43" cpuset="0x00000800,0x0" complete_cpuset="0x00000800,0x0" nodeset="0x00000002" complete_nodeset="0x00000002" gp_index="183"/>
<object type="PU" os_index="139" cpuset="0x00000800,,,,0x0" complete_cpuset="0x00000800,,,,0x0" nodeset="0x00000002" complete_nodeset="0x00000002" gp_index="445"/>
</object>
<object type="Core" os_index="20" cpuset="0x00001000,,,0x00001000,0x0" complete_cpuset="0x00001000,,,0x00001000,0x0" nodeset="0x00000002" complete_nodeset="0x00000002" gp_index="186">
<object type="PU" os_index="44" cpuset="0x00001000,0x0" complete_cpuset="0x00001000,0x0" nodeset="0x00000002" complete_nodeset="0x00000002" gp_index="187"/>
<object type="PU" os_index="140" cpuset="0x00001000,,,,0x0" complete_cpuset="0x00001000,,,,0x0" nodeset="0x00000002" complete_nodeset="0x00000002" gp_index="446"/>
</object>
<object type="Core" os_index="21" cpuset="0x00002000,,,0x00002000,0x0" complete_cpuset="0x00002000,,,0x00002000,0x0" nodeset="0x00000002" complete_nodeset="0x00000002" gp_index="190">
<object type="PU" os_index="45" cpuset="0x00002000,0x0" complete_cpuset="0x00002000,0x0" nodeset="0x00000002" complete_nodeset="0x00000002" gp_index="191"/>
<object type="PU" os_index="141" cpuset="0x00002000,,,,0x0" complete_cpuset="0x00002000,,,,0x0" nodeset="0x00000002" complete_nodeset="0x00000002" gp_index="447"/>
</object>
<object type="Core" os_index="22" cpuset="0x00004000,,,0x00004000,0x0" complete_cpuset="0x00004000,,,0x00004000,0x0" nodeset="0x00000002" complete_nodeset="0x00000002" gp_index="194">
<object type="PU" os_index="46" cpuset="0x00004000,0x0" complete_cpuset="0x00004000,0x0" nodeset="0x00000002" complete_nodeset="0x00000002" gp_index="195"/>
<object type="PU" os_index="142" cpuset="0x00004000,,,,0x0" complete_cpuset="0x00004000,,,,0x0" nodeset="0x00000002" complete_nodeset="0x00000002" gp_index="448"/>
</object>
<object type="Core" os_index="23" cpuset="0x00008000,,,0x00008000,0x0" complete_cpuset="0x00008000,,,0x00008000,0x0" nodeset="0x00000002" complete_nodeset="0x00000002" gp_index="198">
<object type="PU" os_index="47" cpuset="0x00008000,0x0" complete_cpuset="0x00008000,0x0" nodeset="0x00000002" complete_nodeset="0x00000002" gp_index="199"/>
<object type="PU" os_index="143" cpuset="0x00008000,,,,0x0" complete_cpuset="0x00008000,,,,0x0" nodeset="0x00000002" complete_nodeset="0x00000002" gp_index="449"/>
</object>
</object>
<object type="Bridge" gp_index="519" bridge_type="0-1" depth="0" bridge_pci="0001:[00-02]">
<object type="Bridge" gp_index="511" bridge_type="1-1" depth="1" bridge_pci="0001:[01-01]" pci_busid="0001:00:01.1" pci_type="0604 [1022:1483] [1022:0000] 00">
<object type="PCIDev" gp_index="504" pci_busid="0001:01:00.0" pci_type="0200 [17db:0501] [17db:0000] 00"/>
</object>
<object type="Bridge" gp_index="503" bridge_type="1-1" depth="1" bridge_pci="0001:[02-02]" pci_busid="0001:00:02.1" pci_type="0604 [1022:1483] [1022:0000] 00">
<object type="PCIDev" gp_index="512" pci_busid="0001:02:00.0" pci_type="1200 [1002:74a0] [1002:0000] 00"/>
</object>
</object>
</object>
<object type="Package" os_index="2" cpuset="0x000000ff,0xffff0000,,0x000000ff,0xffff0000,0x0" complete_cpuset="0x000000ff,0xffff0000,,0x000000ff,0xffff0000,0x0" nodeset="0x00000004" complete_nodeset="0x00000004" gp_index="203">
<object type="NUMANode" os_index="2" cpuset="0x000000ff,0xffff0000,,0x000000ff,0xffff0000,0x0" complete_cpuset="0x000000ff,0xffff0000,,0x000000ff,0xffff0000,0x0" nodeset="0x00000004" complete_nodeset="0x00000004" gp_index="500" local_memory="137438953472">
</object>
<object type="L3Cache" os_index="6" cpuset="0x00ff0000,,,0x00ff0000,0x0" complete_cpuset="0x00ff0000,,,0x00ff0000,0x0" nodeset="0x00000004" complete_nodeset="0x00000004" gp_index="207" cache_size="33554432" depth="3" cache_type="0">
<object type="Core" os_index="0" cpuset="0x00010000,,,0x00010000,0x0" complete_cpuset="0x00010000,,,0x00010000,0x0" nodeset="0x00000004" complete_nodeset="0x00000004" gp_index="202">
<object type="PU" os_index="48" cpuset="0x00010000,0x0" complete_cpuset="0x00010000,0x0" nodeset="0x00000004" complete_nodeset="0x00000004" gp_index="204"/>
<object type="PU" os_index="144" cpuset="0x00010000,,,,0x0" complete_cpuset="0x00010000,,,,0x0" nodeset="0x00000004" complete_nodeset="0x00000004" gp_index="450"/>
</object>
<object type="Core" os_index="1" cpuset="0x00020000,,,0x00020000,0x0" complete_cpuset="0x00020000,,,0x00020000,0x0" nodeset="0x00000004" complete_nodeset="0x00000004" gp_index="208">
<object type="PU" os_index="49" cpuset="0x00020000,0x0" complete_cpuset="0x00020000,0x0" nodeset="0x00000004" complete_nodeset="0x00000004" gp_index="209"/>
<object type="PU" os_index="145" cpuset="0x00020000,,,,0x0" complete_cpuset="0x00020000,,,,0x0" nodeset="0x00000004" complete_nodeset="0x00000004" gp_index="451"/>
</object>
<object type="Core" os_index="2" cpuset="0x00040000,,,0x00040000,0x0" complete_cpuset="0x00040000,,,0x00040000,0x0" nodeset="0x00000004" complete_nodeset="0x00000004" gp_index="212">
<object type="PU" os_index="50" cpuset="0x00040000,0x0" complete_cpuset="0x00040000,0x0" nodeset="0x00000004" complete_nodeset="0x00000004" gp_index="213"/>
<object type="PU" os_index="146" cpuset="0x00040000,,,,0x0" complete_cpuset="0x00040000,,,,0x0" nodeset="0x00000004" complete_nodeset="0x00000004" gp_index="452"/>
</object>
<object type="Core" os_index="3" cpuset="0x00080000,,,0x00080000,0x0" complete_cpuset="0x00080000,,,0x00080000,0x0" nodeset="0x00000004" complete_nodeset="0x00000004" gp_index="216">
<object type="PU" os_index="51" cpuset="0x00080000,0x0" complete_cpuset="0x00080000,0x0" nodeset="0x00000004" complete_nodeset="0x00000004" gp_index="217"/>
<object type="PU" os_index="147" cpuset="0x00080000,,,,0x0" complete_cpuset="0x00080000,,,,0x0" nodeset="0x00000004" complete_nodeset="0x00000004" gp_index="453"/>
</object>
<object type="Core" os_index="4" cpuset="0x00100000,,,0x00100000,0x0" complete_cpuset="0x00100000,,,0x00100000,0x0" nodeset="0x00000004" complete_nodeset="0x00000004" gp_index="220">
<object type="PU" os_index="52" cpuset="0x00100000,0x0" complete_cpuset="0x00100000,0x0" nodeset="0x00000004" complete_nodeset="0x00000004" gp_index="221"/>
<object type="PU" os_index="148" cpuset="0x00100000,,,,0x0" complete_cpuset="0x00100000,,,,0x0" nodeset="0x00000004" complete_nodeset="0x00000004" gp_index="454"/>
</object>
<object type="Core" os_index="5" cpuset="0x00200000,,,0x00200000,0x0" complete_cpuset="0x00200000,,,0x00200000,0x0" nodeset="0x00000004" complete_nodeset="0x00000004" gp_index="224">
<object type="PU" os_index="53" cpuset="0x00200000,0x0" complete_cpuset="0x00200000,0x0" nodeset="0x00000004" complete_nodeset="0x00000004" gp_index="225"/>
<object type="PU" os_index="149" cpuset="0x00200000,,,,0x0" complete_cpuset="0x00200000,,,,0x0" nodeset="0x00000004" complete_nodeset="0x00000004" gp_index="455"/>
</object>
<object type="Core" os_index="6" cpuset="0x00400000,,,0x00400000,0x0" complete_cpuset="0x00400000,,,0x00400000,0x0" nodeset="0x00000004" complete_nodeset="0x00000004" gp_index="228">
<object type="PU" os_index="54" cpuset="0x00400000,0x0" complete_cpuset="0x00400000,0x0" nodeset="0x00000004" complete_nodeset="0x00000004" gp_index="229"/>
<object type="PU" os_index="150" cpuset="0x00400000,,,,0x0" complete_cpuset="0x00400000,,,,0x0" nodeset="0x00000004" complete_nodeset="0x00000004" gp_index="456"/>
</object>
<object type="Core" os_index="7" cpuset="0x00800000,,,0x00800000,0x0" complete_cpuset="0x00800000,,,0x00800000,0x0" nodeset="0x00000004" complete_nodeset="0x00000004" gp_index="232">
<object type="PU" os_index="55" cpuset="0x00800000,0x0" complete_cpuset="0x00800000,0x0" nodeset="0x00000004" complete_nodeset="0x00000004" gp_index="233"/>
<object type="PU" os_index="151" cpuset="0x00800000,,,,0x0" complete_cpuset="0x00800000,,,,0x0" nodeset="0x00000004" complete_nodeset="0x00000004" gp_index="457"/>
</object>
</object>
<object type="L3Cache" os_index="7" cpuset="0xff000000,,,0xff000000,0x0" complete_cpuset="0xff000000,,,0xff000000,0x0" nodeset="0x00000004" complete_nodeset="0x00000004" gp_index="240" cache_size="33554432" depth="3" cache_type="0">
<object type="Core" os_index="8" cpuset="0x01000000,,,0x01000000,0x0" complete_cpuset="0x01000000,,,0x01000000,0x0" nodeset="0x00000004" complete_nodeset="0x00000004" gp_index="236">
<object type="PU" os_index="56" cpuset="0x01000000,0x0" complete_cpuset="0x01000000,0x0" nodeset="0x00000004" complete_nodeset="0x00000004" gp_index="237"/>
<object type="PU" os_index="152" cpuset="0x01000000,,,,0x0" complete_cpuset="0x01000000,,,,0x0" nodeset="0x00000004" complete_nodeset="0x00000004" gp_index="458"/>
</object>
<object type="Core" os_index="9" cpuset="0x02000000,,,0x02000000,0x0" complete_cpuset="0x02000000,,,0x02000000,0x0" nodeset="0x00000004" complete_nodeset="0x00000004" gp_index="241">
<object type="PU" os_index="57" cpuset="0x02000000,0x0" complete_cpuset="0x02000000,0x0" nodeset="0x00000004" complete_nodeset="0x00000004" gp_index="242"/>
<object type="PU" os_index="153" cpuset="0x02000000,,,,0x0" complete_cpuset="0x02000000,,,,0x0" nodeset="0x00000004" complete_nodeset="0x00000004" gp_index="459"/>
</object>
<object type="Core" os_index="10" cpuset="0x04000000,,,0x04000000,0x0" complete_cpuset="0x04000000,,,0x04000000,0x0" nodeset="0x00000004" complete_nodeset="0x00000004" gp_index="245">
<object type="PU" os_index="58" cpuset="0x04000000,0x0" complete_cpuset="0x04000000,0x0" nodeset="0x00000004" complete_nodeset="0x00000004" gp_index="246"/>
<object type="PU" os_index="154" cpuset="0x04000000,,,,0x0" complete_cpuset="0x04000000,,,,0x0" nodeset="0x00000004" complete_nodeset="0x00000004" gp_index="460"/>
</object>
<object type="Core" os_index="11" cpuset="0x08000000,,,0x08000000,0x0" complete_cpuset="0x08000000,,,0x08000000,0x0" nodeset="0x00000004" complete_nodeset="0x00000004" gp_index="249">
<object type="PU" os_index="59" cpuset="0x08000000,0x0" complete_cpuset="0x08000000,0x0" nodeset="0x00000004" complete_nodeset="0x00000004" gp_index="250"/>
<object type="PU" os_index="155" cpuset="0x08000000,,,,0x0" complete_cpuset="0x08000000,,,,0x0" nodeset="0x00000004" complete_nodeset="0x00000004" gp_index="461"/>
</object>
<object type="Core" os_index="12" cpuset="0x10000000,,,0x10000000,0x0" complete_cpuset="0x10000000,,,0x10000000,0x0" nodeset="0x00000004" complete_nodeset="0x00000004" gp_index="253">
<object type="PU" os_index="60" cpuset="0x10000000,0x0" complete_cpuset="0x10000000,0x0" nodeset="0x00000004" complete_nodeset="0x00000004" gp_index="254"/>
<object type="PU" os_index="156" cpuset="0x10000000,,,,0x0" complete_cpuset="0x10000000,,,,0x0" nodeset="0x00000004" complete_nodeset="0x00000004" gp_index="462"/>
</object>
<object type="Core" os_index="13" cpuset="0x20000000,,,0x20000000,0x0" complete_cpuset="0x20000000,,,0x20000000,0x0" nodeset="0x00000004" complete_nodeset="0x00000004" gp_index="257">
<object type="PU" os_index="61" cpuset="0x20000000,0x0" complete_cpuset="0x20000000,0x0" nodeset="0x00000004" complete_nodeset="0x00000004" gp_index="258"/>
<object type="PU" os_index="157" cpuset="0x20000000,,,,0x0" complete_cpuset="0x20000000,,,,0x0" nodeset="0x00000004" complete_nodeset="0x00000004" gp_index="463"/>
</object>
<object type="Core" os_index="14" cpuset="0x40000000,,,0x40000000,0x0" complete_cpuset="0x40000000,,,0x40000000,0x0" nodeset="0x00000004" complete_nodeset="0x00000004" gp_index="261">
<object type="PU" os_index="62" cpuset="0x40000000,0x0" complete_cpuset="0x40000000,0x0" nodeset="0x00000004" complete_nodeset="0x00000004" gp_index="262"/>
<object type="PU" os_index="158" cpuset="0x40000000,,,,0x0" complete_cpuset="0x40000000,,,,0x0" nodeset="0x00000004" complete_nodeset="0x00000004" gp_index="464"/>
</object>
<object type="Core" os_index="15" cpuset="0x80000000,,,0x80000000,0x0" complete_cpuset="0x80000000,,,0x80000000,0x0" nodeset="0x00000004" complete_nodeset="0x00000004" gp_index="265">
<object type="PU" os_index="63" cpuset="0x80000000,0x0" complete_cpuset="0x80000000,0x0" nodeset="0x00000004" complete_nodeset="0x00000004" gp_index="266"/>
<object type="PU" os_index="159" cpuset="0x80000000,,,,0x0" complete_cpuset="0x80000000,,,,0x0" nodeset="0x00000004" complete_nodeset="0x00000004" gp_index="465"/>
</object>
</object>
<object type="L3Cache" os_index="8" cpuset="0x000000ff,,,0x000000ff,,0x0" complete_cpuset="0x000000ff,,,0x000000ff,,0x0" nodeset="0x00000004" complete_nodeset="0x00000004" gp_index="273" cache_size="33554432" depth="3" cache_type="0">
<object type="Core" os_index="16" cpuset="0x00000001,,,0x00000001,,0x0" complete_cpuset="0x00000001,,,0x00000001,,0x0" nodeset="0x00000004" complete_nodeset="0x00000004" gp_index="269">
<object type="PU" os_index="64" cpuset="0x00000001,,0x0" complete_cpuset="0x00000001,,0x0" nodeset="0x00000004" complete_nodeset="0x00000004" gp_index="270"/>
<object type="PU" os_index="160" cpuset="0x00000001,,,,,0x0" complete_cpuset="0x00000001,,,,,0x0" nodeset="0x00000004" complete_nodeset="0x00000004" gp_index="466"/>
</object>
<object type="Core" os_index="17" cpuset="0x00000002,,,0x00000002,,0x0" complete_cpuset="0x00000002,,,0x00000002,,0x0" nodeset="0x00000004" complete_nodeset="0x00000004" gp_index="274">
<object type="PU" os_index="65" cpuset="0x00000002,,0x0" complete_cpuset="0x00000002,,0x0" nodeset="0x00000004" complete_nodeset="0x00000004" gp_index="275"/>
<object type="PU" os_index="161" cpuset="0x00000002,,,,,0x0" complete_cpuset="0x00000002,,,,,0x0" nodeset="0x00000004" complete_nodeset="0x00000004" gp_index="467"/>
</object>
<object type="Core" os_index="18" cpuset="0x00000004,,,0x00000004,,0x0" complete_cpuset="0x00000004,,,0x00000004,,0x0" nodeset="0x00000004" complete_nodeset="0x00000004" gp_index="278">
<object type="PU" os_index="66" cpuset="0x00000004,,0x0" complete_cpuset="0x00000004,,0x0" nodeset="0x00000004" complete_nodeset="0x00000004" gp_index="279"/>
<object type="PU" os_index="162" cpuset="0x00000004,,,,,0x0" complete_cpuset="0x00000004,,,,,0x0" nodeset="0x00000004" complete_nodeset="0x00000004" gp_index="468"/>
</object>
<object type="Core" os_index="19" cpuset="0x00000008,,,0x00000008,,0x0" complete_cpuset="0x00000008,,,0x00000008,,0x0" nodeset="0x00000004" complete_nodeset="0x00000004" gp_index="282">
<object type="PU" os_index="67" cpuset="0x00000008,,0x0" complete_cpuset="0x00000008,,0x0" nodeset="0x00000004" complete_nodeset="0x00000004" gp_index="283"/>
<object type="PU" os_index="163" cpuset="0x00000008,,,,,0x0" complete_cpuset="0x00000008,,,,,0x0" nodeset="0x00000004" complete_nodeset="0x00000004" gp_index="469"/>
</object>
<object type="Core" os_index="20" cpuset="0x00000010,,,0x00000010,,0x0" complete_cpuset="0x00000010,,,0x00000010,,0x0" nodeset="0x00000004" complete_nodeset="0x00000004" gp_index="286">
<object type="PU" os_index="68" cpuset="0x00000010,,0x0" complete_cpuset="0x00000010,,0x0" nodeset="0x00000004" complete_nodeset="0x00000004" gp_index="287"/>
<object type="PU" os_index="164" cpuset="0x00000010,,,,,0x0" complete_cpuset="0x00000010,,,,,0x0" nodeset="0x00000004" complete_nodeset="0x00000004" gp_index="470"/>
</object>
<object type="Core" os_index="21" cpuset="0x00000020,,,0x00000020,,0x0" complete_cpuset="0x00000020,,,0x00000020,,0x0" nodeset="0x00000004" complete_nodeset="0x00000004" gp_index="290">
<object type="PU" os_index="69" cpuset="0x00000020,,0x0" complete_cpuset="0x00000020,,0x0" nodeset="0x00000004" complete_nodeset="0x00000004" gp_index="291"/>
<object type="PU" os_index="165" cpuset="0x00000020,,,,,0x0" complete_cpuset="0x00000020,,,,,0x0" nodeset="0x00000004" complete_nodeset="0x00000004" gp_index="471"/>
</object>
<object type="Core" os_index="22" cpuset="0x00000040,,,0x00000040,,0x0" complete_cpuset="0x00000040,,,0x00000040,,0x0" nodeset="0x00000004" complete_nodeset="0x00000004" gp_index="294">
<object type="PU" os_index="70" cpuset="0x00000040,,0x0" complete_cpuset="0x00000040,,0x0" nodeset="0x00000004" complete_nodeset="0x00000004" gp_index="295"/>
<object type="PU" os_index="166" cpuset="0x00000040,,,,,0x0" complete_cpuset="0x00000040,,,,,0x0" nodeset="0x00000004" complete_nodeset="0x00000004" gp_index="472"/>
</object>
<object type="Core" os_index="23" cpuset="0x00000080,,,0x00000080,,0x0" complete_cpuset="0x00000080,,,0x00000080,,0x0" nodeset="0x00000004" complete_nodeset="0x00000004" gp_index="298">
<object type="PU" os_index="71" cpuset="0x00000080,,0x0" complete_cpuset="0x00000080,,0x0" nodeset="0x00000004" complete_nodeset="0x00000004" gp_index="299"/>
<object type="PU" os_index="167" cpuset="0x00000080,,,,,0x0" complete_cpuset="0x00000080,,,,,0x0" nodeset="0x00000004" complete_nodeset="0x00000004" gp_index="473"/>
</object>
</object>
<object type="Bridge" gp_index="520" bridge_type="0-1" depth="0" bridge_pci="0002:[00-02]">
<object type="Bridge" gp_index="506" bridge_type="1-1" depth="1" bridge_pci="0002:[01-01]" pci_busid="0002:00:01.1" pci_type="0604 [1022:1483] [1022:0000] 00">
<object type="PCIDev" gp_index="508" pci_busid="0002:01:00.0" pci_type="0200 [17db:0501] [17db:0000] 00"/>
</object>
<object type="Bridge" gp_index="513" bridge_type="1-1" depth="1" bridge_pci="0002:[02-02]" pci_busid="0002:00:02.1" pci_type="0604 [1022:1483] [1022:0000] 00">
<object type="PCIDev" gp_index="507" pci_busid="0002:02:00.0" pci_type="1200 [1002:74a0] [1002:0000] 00"/>
</object>
</object>
</object>
<object type="Package" os_index="3" cpuset="0xffffff00,,,0xffffff00,,0x0" complete_cpuset="0xffffff00,,,0xffffff00,,0x0" nodeset="0x00000008" complete_nodeset="0x00000008" gp_index="303">
<object type="NUMANode" os_index="3" cpuset="0xffffff00,,,0xffffff00,,0x0" complete_cpuset="0xffffff00,,,0xffffff00,,0x0" nodeset="0x00000008" complete_nodeset="0x00000008" gp_index="501" local_memory="137438953472">
</object>
<object type="L3Cache" os_index="9" cpuset="0x0000ff00,,,0x0000ff00,,0x0" complete_cpuset="0x0000ff00,,,0x0000ff00,,0x0" nodeset="0x00000008" complete_nodeset="0x00000008" gp_index="307" cache_size="33554432" depth="3" cache_type="0">
<object type="Core" os_index="0" cpuset="0x00000100,,,0x00000100,,0x0" complete_cpuset="0x00000100,,,0x00000100,,0x0" nodeset="0x00000008" complete_nodeset="0x00000008" gp_index="302">
<object type="PU" os_index="72" cpuset="0x00000100,,0x0" complete_cpuset="0x00000100,,0x0" nodeset="0x00000008" complete_nodeset="0x00000008" gp_index="304"/>
<object type="PU" os_index="168" cpuset="0x00000100,,,,,0x0" complete_cpuset="0x00000100,,,,,0x0" nodeset="0x00000008" complete_nodeset="0x00000008" gp_index="474"/>
</object>
<object type="Core" os_index="1" cpuset="0x00000200,,,0x00000200,,0x0" complete_cpuset="0x00000200,,,0x00000200,,0x0" nodeset="0x00000008" complete_nodeset="0x00000008" gp_index="308">
<object type="PU" os_index="73" cpuset="0x00000200,,0x0" complete_cpuset="0x00000200,,0x0" nodeset="0x00000008" complete_nodeset="0x00000008" gp_index="309"/>
<object type="PU" os_index="169" cpuset="0x00000200,,,,,0x0" complete_cpuset="0x00000200,,,,,0x0" nodeset="0x00000008" complete_nodeset="0x00000008" gp_index="475"/>
</object>
<object type="Core" os_index="2" cpuset="0x00000400,,,0x00000400,,0x0" complete_cpuset="0x00000400,,,0x00000400,,0x0" nodeset="0x00000008" complete_nodeset="0x00000008" gp_index="312">
<object type="PU" os_index="74" cpuset="0x00000400,,0x0" complete_cpuset="0x00000400,,0x0" nodeset="0x00000008" complete_nodeset="0x00000008" gp_index="313"/>
<object type="PU" os_index="170" cpuset="0x00000400,,,,,0x0" complete_cpuset="0x00000400,,,,,0x0" nodeset="0x00000008" complete_nodeset="0x00000008" gp_index="476"/>
</object>
<object type="Core" os_index="3" cpuset="0x00000800,,,0x00000800,,0x0" complete_cpuset="0x00000800,,,0x00000800,,0x0" nodeset="0x00000008" complete_nodeset="0x00000008" gp_index="316">
<object type="PU" os_index="75" cpuset="0x00000800,,0x0" complete_cpuset="0x00000800,,0x0" nodeset="0x00000008" complete_nodeset="0x00000008" gp_index="317"/>
<object type="PU" os_index="171" cpuset="0x00000800,,,,,0x0" complete_cpuset="0x00000800,,,,,0x0" nodeset="0x00000008" complete_nodeset="0x00000008" gp_index="477"/>
</object>
<object type="Core" os_index="4" cpuset="0x00001000,,,0x00001000,,0x0" complete_cpuset="0x00001000,,,0x00001000,,0x0" nodeset="0x00000008" complete_nodeset="0x00000008" gp_index="320">
<object type="PU" os_index="76" cpuset="0x00001000,,0x0" complete_cpuset="0x00001000,,0x0" nodeset="0x00000008" complete_nodeset="0x00000008" gp_index="321"/>
<object type="PU" os_index="172" cpuset="0x00001000,,,,,0x0" complete_cpuset="0x00001000,,,,,0x0" nodeset="0x00000008" complete_nodeset="0x00000008" gp_index="478"/>
</object>
<object type="Core" os_index="5" cpuset="0x00002000,,,0x00002000,,0x0" complete_cpuset="0x00002000,,,0x00002000,,0x0" nodeset="0x00000008" complete_nodeset="0x00000008" gp_index="324">
<object type="PU" os_index="77" cpuset="0x00002000,,0x0" complete_cpuset="0x00002000,,0x0" nodeset="0x00000008" complete_nodeset="0x00000008" gp_index="325"/>
<object type="PU" os_index="173" cpuset="0x00002000,,,,,0x0" complete_cpuset="0x00002000,,,,,0x0" nodeset="0x00000008" complete_nodeset="0x00000008" gp_index="479"/>
</object>
<object type="Core" os_index="6" cpuset="0x00004000,,,0x00004000,,0x0" complete_cpuset="0x00004000,,,0x00004000,,0x0" nodeset="0x00000008" complete_nodeset="0x00000008" gp_index="328">
<object type="PU" os_index="78" cpuset="0x00004000,,0x0" complete_cpuset="0x00004000,,0x0" nodeset="0x00000008" complete_nodeset="0x00000008" gp_index="329"/>
<object type="PU" os_index="174" cpuset="0x00004000,,,,,0x0" complete_cpuset="0x00004000,,,,,0x0" nodeset="0x00000008" complete_nodeset="0x00000008" gp_index="480"/>
</object>
<object type="Core" os_index="7" cpuset="0x00008000,,,0x00008000,,0x0" complete_cpuset="0x00008000,,,0x00008000,,0x0" nodeset="0x00000008" complete_nodeset="0x00000008" gp_index="332">
<object type="PU" os_index="79" cpuset="0x00008000,,0x0" complete_cpuset="0x00008000,,0x0" nodeset="0x00000008" complete_nodeset="0x00000008" gp_index="333"/>
<object type="PU" os_index="175" cpuset="0x00008000,,,,,0x0" complete_cpuset="0x00008000,,,,,0x0" nodeset="0x00000008" complete_nodeset="0x00000008" gp_index="481"/>
</object>
</object>
<object type="L3Cache" os_index="10" cpuset="0x00ff0000,,,0x00ff0000,,0x0" complete_cpuset="0x00ff0000,,,0x00ff0000,,0x0" nodeset="0x00000008" complete_nodeset="0x00000008" gp_index="340" cache_size="33554432" depth="3" cache_type="0">
<object type="Core" os_index="8" cpuset="0x00010000,,,0x00010000,,0x0" complete_cpuset="0x00010000,,,0x00010000,,0x0" nodeset="0x00000008" complete_nodeset="0x00000008" gp_index="336">
<object type="PU" os_index="80" cpuset="0x00010000,,0x0" complete_cpuset="0x00010000,,0x0" nodeset="0x00000008" complete_nodeset="0x00000008" gp_index="337"/>
<object type="PU" os_index="176" cpuset="0x00010000,,,,,0x0" complete_cpuset="0x00010000,,,,,0x0" nodeset="0x00000008" complete_nodeset="0x00000008" gp_index="482"/>
</object>
<object type="Core" os_index="9" cpuset="0x00020000,,,0x00020000,,0x0" complete_cpuset="0x00020000,,,0x00020000,,0x0" nodeset="0x00000008" complete_nodeset="0x00000008" gp_index="341">
<object type="PU" os_index="81" cpuset="0x00020000,,0x0" complete_cpuset="0x00020000,,0x0" nodeset="0x00000008" complete_nodeset="0x00000008" gp_index="342"/>
<object type="PU" os_index="177" cpuset="0x00020000,,,,,0x0" complete_cpuset="0x00020000,,,,,0x0" nodeset="0x00000008" complete_nodeset="0x00000008" gp_index="483"/>
</object>
<object type="Core" os_index="10" cpuset="0x00040000,,,0x00040000,,0x0" complete_cpuset="0x00040000,,,0x00040000,,0x0" nodeset="0x00000008" complete_nodeset="0x00000008" gp_index="345">
<object type="PU" os_index="82" cpuset="0x00040000,,0x0" complete_cpuset="0x00040000,,0x0" nodeset="0x00000008" complete_nodeset="0x00000008" gp_index="346"/>
<object type="PU" os_index="178" cpuset="0x00040000,,,,,0x0" complete_cpuset="0x00040000,,,,,0x0" nodeset="0x00000008" complete_nodeset="0x00000008" gp_index="484"/>
</object>
<object type="Core" os_index="11" cpuset="0x00080000,,,0x00080000,,0x0" complete_cpuset="0x00080000,,,0x00080000,,0x0" nodeset="0x00000008" complete_nodeset="0x00000008" gp_index="349">
<object type="PU" os_index="83" cpuset="0x00080000,,0x0" complete_cpuset="0x00080000,,0x0" nodeset="0x00000008" complete_nodeset="0x00000008" gp_index="350"/>
<object type="PU" os_index="179" cpuset="0x00080000,,,,,0x0" complete_cpuset="0x00080000,,,,,0x0" nodeset="0x00000008" complete_nodeset="0x00000008" gp_index="485"/>
</object>
<object type="Core" os_index="12" cpuset="0x00100000,,,0x00100000,,0x0" complete_cpuset="0x00100000,,,0x00100000,,0x0" nodeset="0x00000008" complete_nodeset="0x00000008" gp_index="353">
<object type="PU" os_index="84" cpuset="0x00100000,,0x0" complete_cpuset="0x00100000,,0x0" nodeset="0x00000008" complete_nodeset="0x00000008" gp_index="354"/>
<object type="PU" os_index="180" cpuset="0x00100000,,,,,0x0" complete_cpuset="0x00100000,,,,,0x0" nodeset="0x00000008" complete_nodeset="0x00000008" gp_index="486"/>
</object>
<object type="Core" os_index="13" cpuset="0x00200000,,,0x00200000,,0x0" complete_cpuset="0x00200000,,,0x00200000,,0x0" nodeset="0x00000008" complete_nodeset="0x00000008" gp_index="357">
<object type="PU" os_index="85" cpuset="0x00200000,,0x0" complete_cpuset="0x00200000,,0x0" nodeset="0x00000008" complete_nodeset="0x00000008" gp_index="358"/>
<object type="PU" os_index="181" cpuset="0x00200000,,,,,0x0" complete_cpuset="0x00200000,,,,,0x0" nodeset="0x00000008" complete_nodeset="0x00000008" gp_index="487"/>
</object>
<object type="Core" os_index="14" cpuset="0x00400000,,,0x00400000,,0x0" complete_cpuset="0x00400000,,,0x00400000,,0x0" nodeset="0x00000008" complete_nodeset="0x00000008" gp_index="361">
<object type="PU" os_index="86" cpuset="0x00400000,,0x0" complete_cpuset="0x00400000,,0x0" nodeset="0x00000008" complete_nodeset="0x00000008" gp_index="362"/>
<object type="PU" os_index="182" cpuset="0x00400000,,,,,0x0" complete_cpuset="0x00400000,,,,,0x0" nodeset="0x00000008" complete_nodeset="0x00000008" gp_index="488"/>
</object>
<object type="Core" os_index="15" cpuset="0x00800000,,,0x00800000,,0x0" complete_cpuset="0x00800000,,,0x00800000,,0x0" nodeset="0x00000008" complete_nodeset="0x00000008" gp_index="365">
<object type="PU" os_index="87" cpuset="0x00800000,,0x0" complete_cpuset="0x00800000,,0x0" nodeset="0x00000008" complete_nodeset="0x00000008" gp_index="366"/>
<object type="PU" os_index="183" cpuset="0x00800000,,,,,0x0" complete_cpuset="0x00800000,,,,,0x0" nodeset="0x00000008" complete_nodeset="0x00000008" gp_index="489"/>
</object>
</object>
<object type="L3Cache" os_index="11" cpuset="0xff000000,,,0xff000000,,0x0" complete_cpuset="0xff000000,,,0xff000000,,0x0" nodeset="0x00000008" complete_nodeset="0x00000008" gp_index="373" cache_size="33554432" depth="3" cache_type="0">
<object type="Core" os_index="16" cpuset="0x01000000,,,0x01000000,,0x0" complete_cpuset="0x01000000,,,0x01000000,,0x0" nodeset="0x00000008" complete_nodeset="0x00000008" gp_index="369">
<object type="PU" os_index="88" cpuset="0x01000000,,0x0" complete_cpuset="0x01000000,,0x0" nodeset="0x00000008" complete_nodeset="0x00000008" gp_index="370"/>
<object type="PU" os_index="184" cpuset="0x01000000,,,,,0x0" complete_cpuset="0x01000000,,,,,0x0" nodeset="0x00000008" complete_nodeset="0x00000008" gp_index="490"/>
</object>
<object type="Core" os_index="17" cpuset="0x02000000,,,0x02000000,,0x0" complete_cpuset="0x02000000,,,0x02000000,,0x0" nodeset="0x00000008" complete_nodeset="0x00000008" gp_index="374">
<object type="PU" os_index="89" cpuset="0x02000000,,0x0" complete_cpuset="0x02000000,,0x0" nodeset="0x00000008" complete_nodeset="0x00000008" gp_index="375"/>
<object type="PU" os_index="185" cpuset="0x02000000,,,,,0x0" complete_cpuset="0x02000000,,,,,0x0" nodeset="0x00000008" complete_nodeset="0x00000008" gp_index="491"/>
</object>
<object type="Core" os_index="18" cpuset="0x04000000,,,0x04000000,,0x0" complete_cpuset="0x04000000,,,0x04000000,,0x0" nodeset="0x00000008" complete_nodeset="0x00000008" gp_index="378">
<object type="PU" os_index="90" cpuset="0x04000000,,0x0" complete_cpuset="0x04000000,,0x0" nodeset="0x00000008" complete_nodeset="0x00000008" gp_index="379"/>
<object type="PU" os_index="186" cpuset="0x04000000,,,,,0x0" complete_cpuset="0x04000000,,,,,0x0" nodeset="0x00000008" complete_nodeset="0x00000008" gp_index="492"/>
</object>
<object type="Core" os_index="19" cpuset="0x08000000,,,0x08000000,,0x0" complete_cpuset="0x08000000,,,0x08000000,,0x0" nodeset="0x00000008" complete_nodeset="0x00000008" gp_index="382">
<object type="PU" os_index="91" cpuset="0x08000000,,0x0" complete_cpuset="0x08000000,,0x0" nodeset="0x00000008" complete_nodeset="0x00000008" gp_index="383"/>
<object type="PU" os_index="187" cpuset="0x08000000,,,,,0x0" complete_cpuset="0x08000000,,,,,0x0" nodeset="0x00000008" complete_nodeset="0x00000008" gp_index="493"/>
</object>
<object type="Core" os_index="20" cpuset="0x10000000,,,0x10000000,,0x0" complete_cpuset="0x10000000,,,0x10000000,,0x0" nodeset="0x00000008" complete_nodeset="0x00000008" gp_index="386">
<object type="PU" os_index="92" cpuset="0x10000000,,0x0" complete_cpuset="0x10000000,,0x0" nodeset="0x00000008" complete_nodeset="0x00000008" gp_index="387"/>
<object type="PU" os_index="188" cpuset="0x10000000,,,,,0x0" complete_cpuset="0x10000000,,,,,0x0" nodeset="0x00000008" complete_nodeset="0x00000008" gp_index="494"/>
</object>
<object type="Core" os_index="21" cpuset="0x20000000,,,0x20000000,,0x0" complete_cpuset="0x20000000,,,0x20000000,,0x0" nodeset="0x00000008" complete_nodeset="0x00000008" gp_index="390">
<object type="PU" os_index="93" cpuset="0x20000000,,0x0" complete_cpuset="0x20000000,,0x0" nodeset="0x00000008" complete_nodeset="0x00000008" gp_index="391"/>
<object type="PU" os_index="189" cpuset="0x20000000,,,,,0x0" complete_cpuset="0x20000000,,,,,0x0" nodeset="0x00000008" complete_nodeset="0x00000008" gp_index="495"/>
</object>
<object type="Core" os_index="22" cpuset="0x40000000,,,0x40000000,,0x0" complete_cpuset="0x40000000,,,0x40000000,,0x0" nodeset="0x00000008" complete_nodeset="0x00000008" gp_index="394">
<object type="PU" os_index="94" cpuset="0x40000000,,0x0" complete_cpuset="0x40000000,,0x0" nodeset="0x00000008" complete_nodeset="0x00000008" gp_index="395"/>
<object type="PU" os_index="190" cpuset="0x40000000,,,,,0x0" complete_cpuset="0x40000000,,,,,0x0" nodeset="0x00000008" complete_nodeset="0x00000008" gp_index="496"/>
</object>
<object type="Core" os_index="23" cpuset="0x80000000,,,0x80000000,,0x0" complete_cpuset="0x80000000,,,0x80000000,,0x0" nodeset="0x00000008" complete_nodeset="0x00000008" gp_index="398">
<object type="PU" os_index="95" cpuset="0x80000000,,0x0" complete_cpuset="0x80000000,,0x0" nodeset="0x00000008" complete_nodeset="0x00000008" gp_index="399"/>
<object type="PU" os_index="191" cpuset="0x80000000,,,,,0x0" complete_cpuset="0x80000000,,,,,0x0" nodeset="0x00000008" complete_nodeset="0x00000008" gp_index="497"/>
</object>
</object>
<object type="Bridge" gp_index="521" bridge_type="0-1" depth="0" bridge_pci="0003:[00-02]">
<object type="Bridge" gp_index="517" bridge_type="1-1" depth="1" bridge_pci="0003:[01-01]" pci_busid="0003:00:01.1" pci_type="0604 [1022:1483] [1022:0000] 00">
<object type="PCIDev" gp_index="516" pci_busid="0003:01:00.0" pci_type="0200 [17db:0501] [17db:0000] 00"/>
</object>
<object type="Bridge" gp_index="510" bridge_type="1-1" depth="1" bridge_pci="0003:[02-02]" pci_busid="0003:00:02.1" pci_type="0604 [1022:1483] [1022:0000] 00">
<object type="PCIDev" gp_index="509" pci_busid="0003:02:00.0" pci_type="1200 [1002:74a0] [1002:0000] 00"/>
</object>
</object>
</object>
</object>
<distances2 type="NUMANode" nbobjs="4" kind="5" name="NUMALatency" indexing="os">
<indexes length="8">0 1 2 3 </indexes>
<u64values length="30">10 32 32 32 32 10 32 32 32 32 </u64values>
<u64values length="18">10 32 32 32 32 10 </u64values>
</distances2>
</topology>
