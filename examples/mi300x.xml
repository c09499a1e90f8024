<?xml version="1.0" encoding="UTF-8"?>
<!DOCTYPE topology SYSTEM "hwloc2.dtd">
<topology version="2.0">
<object type="Machine" os_index="0" cpuset="0xffffffff,0xffffffff,0xffffffff,0xffffffff,0xffffffff,0xffffffff" complete_cpuset="0xffffffff,0xffffffff,0xffffffff,0xffffffff,0xffffffff,0xffffffff" allowed_cpuset="0xffffffff,0xffffffff,0xffffffff,0xffffffff,0xffffffff,0xffffffff" nodeset="0x00000003" complete_nodeset="0x00000003" allowed_nodeset="0x00000003" gp_index="1">
<info name="gpurunFormat" value="1"/>
<info name="gpurunSimulated" value="mi300x of tests/sim"/>
<info name="gpurunNode" value="allowed_cpus=0-191"/>
<info name="gpurunGPU" value="vendor=AMD; pci=0000:3d:00.0; near_cpus=0-47,96-143; device_id=29857; minor=128; hsa_node=2; cus=304; dies=8; grain=8; row=32; max_processes=13; sramecc_on=1; target=gfx942; uuid=GPU-114c297a5d5db6ba"/>
<info name="gpurunGPU" value="vendor=AMD; pci=0000:4e:00.0; near_cpus=0-47,96-143; device_id=29857; minor=136; hsa_node=3; cus=304; dies=8; grain=8; row=32; max_processes=13; sramecc_on=1; target=gfx942; uuid=GPU-22b9e60d3d644c81"/>
<info name="gpurunGPU" value="vendor=AMD; pci=0000:5f:00.0; near_cpus=0-47,96-143; device_id=29857; minor=144; hsa_node=4; cus=304; dies=8; grain=8; row=32; max_processes=13; sramecc_on=1; target=gfx942; uuid=GPU-70bbe22aa64ac740"/>
<info name="gpurunGPU" value="vendor=AMD; pci=0000:1b:00.0; near_cpus=0-47,96-143; device_id=29857; minor=152; hsa_node=5; cus=304; dies=8; grain=8; row=32; max_processes=13; sramecc_on=1; target=gfx942; uuid=GPU-7ee321eb4ec68aa5"/>
<info name="gpurunGPU" value="vendor=AMD; pci=0000:bd:00.0; near_cpus=48-95,144-191; device_id=29857; minor=160; hsa_node=6; cus=304; dies=8; grain=8; row=32; max_processes=13; sramecc_on=1; target=gfx942; uuid=GPU-f6b512af7bdd114e"/>
<info name="gpurunGPU" value="vendor=AMD; pci=0000:cd:00.0; near_cpus=48-95,144-191; device_id=29857; minor=168; hsa_node=7; cus=304; dies=8; grain=8; row=32; max_processes=13; sramecc_on=1; target=gfx942; uuid=GPU-38556cc5bc52a433"/>
<info name="gpurunGPU" value="vendor=AMD; pci=0000:dd:00.0; near_cpus=48-95,144-191; device_id=29857; minor=176; hsa_node=8; cus=304; dies=8; grain=8; row=32; max_processes=13; sramecc_on=1; target=gfx942; uuid=GPU-9c538348c4392925"/>
<info name="gpurunGPU" value="vendor=AMD; pci=0000:9d:00.0; near_cpus=48-95,144-191; device_id=29857; minor=184; hsa_node=9; cus=304; dies=8; grain=8; row=32; max_processes=13; sramecc_on=1; target=gfx942; uuid=GPU-36a2aadef3a304f2"/>
<info name="gpurunNIC" value="kind=InfiniBand; name=mlx5_0; port=1; pci=0000:1c:00.0; near_cpus=0-47,96-143"/>
<info name="gpurunNIC" value="kind=InfiniBand; name=mlx5_1; port=1; pci=0000:3e:00.0; near_cpus=0-47,96-143"/>
<info name="gpurunNIC" value="kind=InfiniBand; name=mlx5_2; port=1; pci=0000:4f:00.0; near_cpus=0-47,96-143"/>
<info name="gpurunNIC" value="kind=InfiniBand; name=mlx5_3; port=1; pci=0000:60:00.0; near_cpus=0-47,96-143"/>
<info name="gpurunNIC" value="kind=InfiniBand; name=mlx5_4; port=1; pci=0000:9e:00.0; near_cpus=48-95,144-191"/>
<info name="gpurunNIC" value="kind=InfiniBand; name=mlx5_5; port=1; pci=0000:be:00.0; near_cpus=48-95,144-191"/>
<info name="gpurunNIC" value="kind=InfiniBand; name=mlx5_6; port=1; pci=0000:ce:00.0; near_cpus=48-95,144-191"/>
<info name="gpurunNIC" value="kind=InfiniBand; name=mlx5_7; port=1; pci=0000:de:00.0; near_cpus=48-95,144-191"/>
<object type="Package" os_index="0" cpuset="0x0000ffff,0xffffffff,,0x0000ffff,0xffffffff" complete_cpuset="0x0000ffff,0xffffffff,,0x0000ffff,0xffffffff" nodeset="0x00000001" complete_nodeset="0x00000001" gp_index="3">
<object type="NUMANode" os_index="0" cpuset="0x0000ffff,0xffffffff,,0x0000ffff,0xffffffff" complete_cpuset="0x0000ffff,0xffffffff,,0x0000ffff,0xffffffff" nodeset="0x00000001" complete_nodeset="0x00000001" gp_index="500" local_memory="137438953472">
</object>
<object type="L3Cache" os_index="0" cpuset="0x0000003f,,,0x0000003f" complete_cpuset="0x0000003f,,,0x0000003f" nodeset="0x00000001" complete_nodeset="0x00000001" gp_index="7" cache_size="33554432" depth="3" cache_type="0">
<object type="Core" os_index="0" cpuset="0x00000001,,,0x00000001" complete_cpuset="0x00000001,,,0x00000001" nodeset="0x00000001" complete_nodeset="0x00000001" gp_index="2">
<object type="PU" os_index="0" cpuset="0x00000001" complete_cpuset="0x00000001" nodeset="0x00000001" complete_nodeset="0x00000001" gp_index="4"/>
<object type="PU" os_index="96" cpuset="0x00000001,,,0x0" complete_cpuset="0x00000001,,,0x0" nodeset="0x00000001" complete_nodeset="0x00000001" gp_index="404"/>
</object>
<object type="Core" os_index="1" cpuset="0x00000002,,,0x00000002" complete_cpuset="0x00000002,,,0x00000002" nodeset="0x00000001" complete_nodeset="0x00000001" gp_index="8">
<object type="PU" os_index="1" cpuset="0x00000002" complete_cpuset="0x00000002" nodeset="0x00000001" complete_nodeset="0x00000001" gp_index="9"/>
<object type="PU" os_index="97" cpuset="0x00000002,,,0x0" complete_cpuset="0x00000002,,,0x0" nodeset="0x00000001" complete_nodeset="0x00000001" gp_index="405"/>
</object>
<object type="Core" os_index="2" cpuset="0x00000004,,,0x00000004" complete_cpuset="0x00000004,,,0x00000004" nodeset="0x00000001" complete_nodeset="0x00000001" gp_index="12">
<object type="PU" os_index="2" cpuset="0x00000004" complete_cpuset="0x00000004" nodeset="0x00000001" complete_nodeset="0x00000001" gp_index="13"/>
<object type="PU" os_index="98" cpuset="0x00000004,,,0x0" complete_cpuset="0x00000004,,,0x0" nodeset="0x00000001" complete_nodeset="0x00000001" gp_index="406"/>
</object>
<object type="Core" os_index="3" cpuset="0x00000008,,,0x00000008" complete_cpuset="0x00000008,,,0x00000008" nodeset="0x00000001" complete_nodeset="0x00000001" gp_index="16">
<object type="PU" os_index="3" cpuset="0x00000008" complete_cpuset="0x00000008" nodeset="0x00000001" complete_nodeset="0x00000001" gp_index="17"/>
<object type="PU" os_index="99" cpuset="0x00000008,,,0x0" complete_cpuset="0x00000008,,,0x0" nodeset="0x00000001" complete_nodeset="0x00000001" gp_index="407"/>
</object>
<object type="Core" os_index="4" cpuset="0x00000010,,,0x00000010" complete_cpuset="0x00000010,,,0x00000010" nodeset="0x00000001" complete_nodeset="0x00000001" gp_index="20">
<object type="PU" os_index="4" cpuset="0x00000010" complete_cpuset="0x00000010" nodeset="0x00000001" complete_nodeset="0x00000001" gp_index="21"/>
<object type="PU" os_index="100" cpuset="0x00000010,,,0x0" complete_cpuset="0x00000010,,,0x0" nodeset="0x00000001" complete_nodeset="0x00000001" gp_index="408"/>
</object>
<object type="Core" os_index="5" cpuset="0x00000020,,,0x00000020" complete_cpuset="0x00000020,,,0x00000020" nodeset="0x00000001" complete_nodeset="0x00000001" gp_index="24">
<object type="PU" os_index="5" cpuset="0x00000020" complete_cpuset="0x00000020" nodeset="0x00000001" complete_nodeset="0x00000001" gp_index="25"/>
<object type="PU" os_index="101" cpuset="0x00000020,,,0x0" complete_cpuset="0x00000020,,,0x0" nodeset="0x00000001" complete_nodeset="0x00000001" gp_index="409"/>
</object>
</object>
<object type="L3Cache" os_index="1" cpuset="0x00000fc0,,,0x00000fc0" complete_cpuset="0x00000fc0,,,0x00000fc0" nodeset="0x00000001" complete_nodeset="0x00000001" gp_index="32" cache_size="33554432" depth="3" cache_type="0">
<object type="Core" os_index="6" cpuset="0x00000040,,,0x00000040" complete_cpuset="0x00000040,,,0x00000040" nodeset="0x00000001" complete_nodeset="0x00000001" gp_index="28">
<object type="PU" os_index="6" cpuset="0x00000040" complete_cpuset="0x00000040" nodeset="0x00000001" complete_nodeset="0x00000001" gp_index="29"/>
<object type="PU" os_index="102" cpuset="0x00000040,,,0x0" complete_cpuset="0x00000040,,,0x0" nodeset="0x00000001" complete_nodeset="0x00000001" gp_index="410"/>
</object>
<object type="Core" os_index="7" cpuset="0x00000080,,,0x00000080" complete_cpuset="0x00000080,,,0x00000080" nodeset="0x00000001" complete_nodeset="0x00000001" gp_index="33">
<object type="PU" os_index="7" cpuset="0x00000080" complete_cpuset="0x00000080" nodeset="0x00000001" complete_nodeset="0x00000001" gp_index="34"/>
<object type="PU" os_index="103" cpuset="0x00000080,,,0x0" complete_cpuset="0x00000080,,,0x0" nodeset="0x00000001" complete_nodeset="0x00000001" gp_index="411"/>
</object>
<object type="Core" os_index="8" cpuset="0x00000100,,,0x00000100" complete_cpuset="0x00000100,,,0x00000100" nodeset="0x00000001" complete_nodeset="0x00000001" gp_index="37">
<object type="PU" os_index="8" cpuset="0x00000100" complete_cpuset="0x00000100" nodeset="0x00000001" complete_nodeset="0x00000001" gp_index="38"/>
<object type="PU" os_index="104" cpuset="0x00000100,,,0x0" complete_cpuset="0x00000100,,,0x0" nodeset="0x00000001" complete_nodeset="0x00000001" gp_index="412"/>
</object>
<object type="Core" os_index="9" cpuset="0x00000200,,,0x00000200" complete_cpuset="0x00000200,,,0x00000200" nodeset="0x00000001" complete_nodeset="0x00000001" gp_index="41">
<object type="PU" os_index="9" cpuset="0x00000200" complete_cpuset="0x00000200" nodeset="0x00000001" complete_nodeset="0x00000001" gp_index="42"/>
<object type="PU" os_index="105" cpuset="0x00000200,,,0x0" complete_cpuset="0x00000200,,,0x0" nodeset="0x00000001" complete_nodeset="0x00000001" gp_index="413"/>
</object>
<object type="Core" os_index="10" cpuset="0x00000400,,,0x00000400" complete_cpuset="0x00000400,,,0x00000400" nodeset="0x00000001" complete_nodeset="0x00000001" gp_index="45">
<object type="PU" os_index="10" cpuset="0x00000400" complete_cpuset="0x00000400" nodeset="0x00000001" complete_nodeset="0x00000001" gp_index="46"/>
<object type="PU" os_index="106" cpuset="0x00000400,,,0x0" complete_cpuset="0x00000400,,,0x0" nodeset="0x00000001" complete_nodeset="0x00000001" gp_index="414"/>
</object>
<object type="Core" os_index="11" cpuset="0x00000800,,,0x00000800" complete_cpuset="0x00000800,,,0x00000800" nodeset="0x00000001" complete_nodeset="0x00000001" gp_index="49">
<object type="PU" os_index="11" cpuset="0x00000800" complete_cpuset="0x00000800" nodeset="0x00000001" complete_nodeset="0x00000001" gp_index="50"/>
<object type="PU" os_index="107" cpuset="0x00000800,,,0x0" complete_cpuset="0x00000800,,,0x0" nodeset="0x00000001" complete_nodeset="0x00000001" gp_index="415"/>
</object>
</object>
<object type="L3Cache" os_index="2" cpuset="0x0003f000,,,0x0003f000" complete_cpuset="0x0003f000,,,0x0003f000" nodeset="0x00000001" complete_nodeset="0x00000001" gp_index="57" cache_size="33554432" depth="3" cache_type="0">
<object type="Core" os_index="12" cpuset="0x00001000,,,0x00001000" complete_cpuset="0x00001000,,,0x00001000" nodeset="0x00000001" complete_nodeset="0x00000001" gp_index="53">
<object type="PU" os_index="12" cpuset="0x00001000" complete_cpuset="0x00001000" nodeset="0x00000001" complete_nodeset="0x00000001" gp_index="54"/>
<object type="PU" os_index="108" cpuset="0x00001000,,,0x0" complete_cpuset="0x00001000,,,0x0" nodeset="0x00000001" complete_nodeset="0x00000001" gp_index="416"/>
</object>
<object type="Core" os_index="13" cpuset="0x00002000,,,0x00002000" complete_cpuset="0x00002000,,,0x00002000" nodeset="0x00000001" complete_nodeset="0x00000001" gp_index="58">
<object type="PU" os_index="13" cpuset="0x00002000" complete_cpuset="0x00002000" nodeset="0x00000001" complete_nodeset="0x00000001" gp_index="59"/>
<object type="PU" os_index="109" cpuset="0x00002000,,,0x0" complete_cpuset="0x00002000,,,0x0" nodeset="0x00000001" complete_nodeset="0x00000001" gp_index="417"/>
</object>
<object type="Core" os_index="14" cpuset="0x00004000,,,0x00004000" complete_cpuset="0x00004000,,,0x00004000" nodeset="0x00000001" complete_nodeset="0x00000001" gp_index="62">
<object type="PU" os_index="14" cpuset="0x00004000" complete_cpuset="0x00004000" nodeset="0x00000001" complete_nodeset="0x00000001" gp_index="63"/>
<object type="PU" os_index="110" cpuset="0x00004000,,,0x0" complete_cpuset="0x00004000,,,0x0" nodeset="0x00000001" complete_nodeset="0x00000001" gp_index="418"/>
</object>
<object type="Core" os_index="15" cpuset="0x00008000,,,0x00008000" complete_cpuset="0x00008000,,,0x00008000" nodeset="0x00000001" complete_nodeset="0x00000001" gp_index="66">
<object type="PU" os_index="15" cpuset="0x00008000" complete_cpuset="0x00008000" nodeset="0x00000001" complete_nodeset="0x00000001" gp_index="67"/>
<object type="PU" os_index="111" cpuset="0x00008000,,,0x0" complete_cpuset="0x00008000,,,0x0" nodeset="0x00000001" complete_nodeset="0x00000001" gp_index="419"/>
</object>
<object type="Core" os_index="16" cpuset="0x00010000,,,0x00010000" complete_cpuset="0x00010000,,,0x00010000" nodeset="0x00000001" complete_nodeset="0x00000001" gp_index="70">
<object type="PU" os_index="16" cpuset="0x00010000" complete_cpuset="0x00010000" nodeset="0x00000001" complete_nodeset="0x00000001" gp_index="71"/>
<object type="PU" os_index="112" cpuset="0x00010000,,,0x0" complete_cpuset="0x00010000,,,0x0" nodeset="0x00000001" complete_nodeset="0x00000001" gp_index="420"/>
</object>
<object type="Core" os_index="17" cpuset="0x00020000,,,0x00020000" complete_cpuset="0x00020000,,,0x00020000" nodeset="0x00000001" complete_nodeset="0x00000001" gp_index="74">
<object type="PU" os_index="17" cpuset="0x00020000" complete_cpuset="0x00020000" nodeset="0x00000001" complete_nodeset="0x00000001" gp_index="75"/>
<object type="PU" os_index="113" cpuset="0x00020000,,,0x0" complete_cpuset="0x00020000,,,0x0" nodeset="0x00000001" complete_nodeset="0x00000001" gp_index="421"/>
</object>
</object>
<object type="L3Cache" os_index="3" cpuset="0x00fc0000,,,0x00fc0000" complete_cpuset="0x00fc0000,,,0x00fc0000" nodeset="0x00000001" complete_nodeset="0x00000001" gp_index="82" cache_size="33554432" depth="3" cache_type="0">
<object type="Core" os_index="18" cpuset="0x00040000,,,0x00040000" complete_cpuset="0x00040000,,,0x00040000" nodeset="0x00000001" complete_nodeset="0x00000001" gp_index="78">
<object type="PU" os_index="18" cpuset="0x00040000" complete_cpuset="0x00040000" nodeset="0x00000001" complete_nodeset="0x00000001" gp_index="79"/>
<object type="PU" os_index="114" cpuset="0x00040000,,,0x0" complete_cpuset="0x00040000,,,0x0" nodeset="0x00000001" complete_nodeset="0x00000001" gp_index="422"/>
</object>
<object type="Core" os_index="19" cpuset="0x00080000,,,0x00080000" complete_cpuset="0x00080000,,,0x00080000" nodeset="0x00000001" complete_nodeset="0x00000001" gp_index="83">
<object type="PU" os_index="19" cpuset="0x00080000" complete_cpuset="0x00080000" nodeset="0x00000001" complete_nodeset="0x00000001" gp_index="84"/>
<object type="PU" os_index="115" cpuset="0x00080000,,,0x0" complete_cpuset="0x00080000,,,0x0" nodeset="0x00000001" complete_nodeset="0x00000001" gp_index="423"/>
</object>
<object type="Core" os_index="20" cpuset="0x00100000,,,0x00100000" complete_cpuset="0x00100000,,,0x00100000" nodeset="0x00000001" complete_nodeset="0x00000001" gp_index="87">
<object type="PU" os_index="20" cpuset="0x00100000" complete_cpuset="0x00100000" nodeset="0x00000001" complete_nodeset="0x00000001" gp_index="88"/>
<object type="PU" os_index="116" cpuset="0x00100000,,,0x0" complete_cpuset="0x00100000,,,0x0" nodeset="0x00000001" complete_nodeset="0x00000001" gp_index="424"/>
</object>
<object type="Core" os_index="21" cpuset="0x00200000,,,0x00200000" complete_cpuset="0x00200000,,,0x00200000" nodeset="0x00000001" complete_nodeset="0x00000001" gp_index="91">
<object type="PU" os_index="21" cpuset="0x00200000" complete_cpuset="0x00200000" nodeset="0x00000001" complete_nodeset="0x00000001" gp_index="92"/>
<object type="PU" os_index="117" cpuset="0x00200000,,,0x0" complete_cpuset="0x00200000,,,0x0" nodeset="0x00000001" complete_nodeset="0x00000001" gp_index="425"/>
</object>
<object type="Core" os_index="22" cpuset="0x00400000,,,0x00400000" complete_cpuset="0x00400000,,,0x00400000" nodeset="0x00000001" complete_nodeset="0x00000001" gp_index="95">
<object type="PU" os_index="22" cpuset="0x00400000" complete_cpuset="0x00400000" nodeset="0x00000001" complete_nodeset="0x00000001" gp_index="96"/>
<object type="PU" os_index="118" cpuset="0x00400000,,,0x0" complete_cpuset="0x00400000,,,0x0" nodeset="0x00000001" complete_nodeset="0x00000001" gp_index="426"/>
</object>
<object type="Core" os_index="23" cpuset="0x00800000,,,0x00800000" complete_cpuset="0x00800000,,,0x00800000" nodeset="0x00000001" complete_nodeset="0x00000001" gp_index="99">
<object type="PU" os_index="23" cpuset="0x00800000" complete_cpuset="0x00800000" nodeset="0x00000001" complete_nodeset="0x00000001" gp_index="100"/>
<object type="PU" os_index="119" cpuset="0x00800000,,,0x0" complete_cpuset="0x00800000,,,0x0" nodeset="0x00000001" complete_nodeset="0x00000001" gp_index="427"/>
</object>
</object>
<object type="L3Cache" os_index="4" cpuset="0x3f000000,,,0x3f000000" complete_cpuset="0x3f000000,,,0x3f000000" nodeset="0x00000001" complete_nodeset="0x00000001" gp_index="107" cache_size="33554432" depth="3" cache_type="0">
<object type="Core" os_index="24" cpuset="0x01000000,,,0x01000000" complete_cpuset="0x01000000,,,0x01000000" nodeset="0x00000001" complete_nodeset="0x00000001" gp_index="103">
<object type="PU" os_index="24" cpuset="0x01000000" complete_cpuset="0x01000000" nodeset="0x00000001" complete_nodeset="0x00000001" gp_index="104"/>
<object type="PU" os_index="120" cpuset="0x01000000,,,0x0" complete_cpuset="0x01000000,,,0x0" nodeset="0x00000001" complete_nodeset="0x00000001" gp_index="428"/>
</object>
<object type="Core" os_index="25" cpuset="0x02000000,,,0x02000000" complete_cpuset="0x02000000,,,0x02000000" nodeset="0x00000001" complete_nodeset="0x00000001" gp_index="108">
<object type="PU" os_index="25" cpuset="0x02000000" complete_cpuset="0x02000000" nodeset="0x00000001" complete_nodeset="0x00000001" gp_index="109"/>
<object type="PU" os_index="121" cpuset="0x02000000,,,0x0" complete_cpuset="0x02000000,,,0x0" nodeset="0x00000001" complete_nodeset="0x00000001" gp_index="429"/>
</object>
<object type="Core" os_index="26" cpuset="0x04000000,,,0x04000000" complete_cpuset="0x04000000,,,0x04000000" nodeset="0x00000001" complete_nodeset="0x00000001" gp_index="112">
<object type="PU" os_index="26" cpuset="0x04000000" complete_cpuset="0x04000000" nodeset="0x00000001" complete_nodeset="0x00000001" gp_index="113"/>
<object type="PU" os_index="122" cpuset="0x04000000,,,0x0" complete_cpuset="0x04000000,,,0x0" nodeset="0x00000001" complete_nodeset="0x00000001" gp_index="430"/>
</object>
<object type="Core" os_index="27" cpuset="0x08000000,,,0x08000000" complete_cpuset="0x08000000,,,0x08000000" nodeset="0x00000001" complete_nodeset="0x00000001" gp_index="116">
<object type="PU" os_index="27" cpuset="0x08000000" complete_cpuset="0x08000000" nodeset="0x00000001" complete_nodeset="0x00000001" gp_index="117"/>
<object type="PU" os_index="123" cpuset="0x08000000,,,0x0" complete_cpuset="0x08000000,,,0x0" nodeset="0x00000001" complete_nodeset="0x00000001" gp_index="431"/>
</object>
<object type="Core" os_index="28" cpuset="0x10000000,,,0x10000000" complete_cpuset="0x10000000,,,0x10000000" nodeset="0x00000001" complete_nodeset="0x00000001" gp_index="120">
<object type="PU" os_index="28" cpuset="0x10000000" complete_cpuset="0x10000000" nodeset="0x00000001" complete_nodeset="0x00000001" gp_index="121"/>
<object type="PU" os_index="124" cpuset="0x10000000,,,0x0" complete_cpuset="0x10000000,,,0x0" nodeset="0x00000001" complete_nodeset="0x00000001" gp_index="432"/>
</object>
<object type="Core" os_index="29" cpuset="0x20000000,,,0x20000000" complete_cpuset="0x20000000,,,0x20000000" nodeset="0x00000001" complete_nodeset="0x00000001" gp_index="124">
<object type="PU" os_index="29" cpuset="0x20000000" complete_cpuset="0x20000000" nodeset="0x00000001" complete_nodeset="0x00000001" gp_index="125"/>
<object type="PU" os_index="125" cpuset="0x20000000,,,0x0" complete_cpuset="0x20000000,,,0x0" nodeset="0x00000001" complete_nodeset="0x00000001" gp_index="433"/>
</object>
</object>
<object type="L3Cache" os_index="5" cpuset="0x0000000f,0xc0000000,,0x0000000f,0xc0000000" complete_cpuset="0x0000000f,0xc0000000,,0x0000000f,0xc0000000" nodeset="0x00000001" complete_nodeset="0x00000001" gp_index="132" cache_size="33554432" depth="3" cache_type="0">
<object type="Core" os_index="30" cpuset="0x40000000,,,0x40000000" complete_cpuset="0x40000000,,,0x40000000" nodeset="0x00000001" complete_nodeset="0x00000001" gp_index="128">
<object type="PU" os_index="30" cpuset="0x40000000" complete_cpuset="0x40000000" nodeset="0x00000001" complete_nodeset="0x00000001" gp_index="129"/>
<object type="PU" os_index="126" cpuset="0x40000000,,,0x0" complete_cpuset="0x40000000,,,0x0" nodeset="0x00000001" complete_nodeset="0x00000001" gp_index="434"/>
</object>
<object type="Core" os_index="31" cpuset="0x80000000,,,0x80000000" complete_cpuset="0x80000000,,,0x80000000" nodeset="0x00000001" complete_nodeset="0x00000001" gp_index="133">
<object type="PU" os_index="31" cpuset="0x80000000" complete_cpuset="0x80000000" nodeset="0x00000001" complete_nodeset="0x00000001" gp_index="134"/>
<object type="PU" os_index="127" cpuset="0x80000000,,,0x0" complete_cpuset="0x80000000,,,0x0" nodeset="0x00000001" complete_nodeset="0x00000001" gp_index="435"/>
</object>
<object type="Core" os_index="32" cpuset="0x00000001,,,0x00000001,0x0" complete_cpuset="0x00000001,,,0x00000001,0x0" nodeset="0x00000001" complete_nodeset="0x00000001" gp_index="137">
<object type="PU" os_index="32" cpuset="0x00000001,0x0" complete_cpuset="0x00000001,0x0" nodeset="0x00000001" complete_nodeset="0x00000001" gp_index="138"/>
<object type="PU" os_index="128" cpuset="0x00000001,,,,0x0" complete_cpuset="0x00000001,,,,0x0" nodeset="0x00000001" complete_nodeset="0x00000001" gp_index="436"/>
</object>
<object type="Core" os_index="33" cpuset="0x00000002,,,0x00000002,0x0" complete_cpuset="0x00000002,,,0x00000002,0x0" nodeset="0x00000001" complete_nodeset="0x00000001" gp_index="141">
<object type="PU" os_index="33" cpuset="0x00000002,0x0" complete_cpuset="0x00000002,0x0" nodeset="0x00000001" complete_nodeset="0x00000001" gp_index="142"/>
<object type="PU" os_index="129" cpuset="0x00000002,,,,0x0" complete_cpuset="0x00000002,,,,0x0" nodeset="0x00000001" complete_nodeset="0x00000001" gp_index="437"/>
</object>
<object type="Core" os_index="34" cpuset="0x00000004,,,0x00000004,0x0" complete_cpuset="0x00000004,,,0x00000004,0x0" nodeset="0x00000001" complete_nodeset="0x00000001" gp_index="145">
<object type="PU" os_index="34" cpuset="0x00000004,0x0" complete_cpuset="0x00000004,0x0" nodeset="0x00000001" complete_nodeset="0x00000001" gp_index="146"/>
<object type="PU" os_index="130" cpuset="0x00000004,,,,0x0" complete_cpuset="0x00000004,,,,0x0" nodeset="0x00000001" complete_nodeset="0x00000001" gp_index="438"/>
</object>
<object type="Core" os_index="35" cpuset="0x00000008,,,0x00000008,0x0" complete_cpuset="0x00000008,,,0x00000008,0x0" nodeset="0x00000001" complete_nodeset="0x00000001" gp_index="149">
<object type="PU" os_index="35" cpuset="0x00000008,0x0" complete_cpuset="0x00000008,0x0" nodeset="0x00000001" complete_nodeset="0x00000001" gp_index="150"/>
<object type="PU" os_index="131" cpuset="0x00000008,,,,0x0" complete_cpuset="0x00000008,,,,0x0" nodeset="0x00000001" complete_nodeset="0x00000001" gp_index="439"/>
</object>
</object>
<object type="L3Cache" os_index="6" cpuset="0x000003f0,,,0x000003f0,0x0" complete_cpuset="0x000003f0,,,0x000003f0,0x0" nodeset="0x00000001" complete_nodeset="0x00000001" gp_index="157" cache_size="33554432" depth="3" cache_type="0">
<object type="Core" os_index="36" cpuset="0x00000010,,,0x00000010,0x0" complete_cpuset="0x00000010,,,0x00000010,0x0" nodeset="0x00000001" complete_nodeset="0x00000001" gp_index="153">
<object type="PU" os_index="36" cpuset="0x00000010,0x0" complete_cpuset="0x00000010,0x0" nodeset="0x00000001" complete_nodeset="0x00000001" gp_index="154"/>
<object type="PU" os_index="132" cpuset="0x00000010,,,,0x0" complete_cpuset="0x00000010,,,,0x0" nodeset="0x00000001" complete_nodeset="0x00000001" gp_index="440"/>
</object>
<object type="Core" os_index="37" cpuset="0x00000020,,,0x00000020,0x0" complete_cpuset="0x00000020,,,0x00000020,0x0" nodeset="0x00000001" complete_nodeset="0x00000001" gp_index="158">
<object type="PU" os_index="37" cpuset="0x00000020,0x0" complete_cpuset="0x00000020,0x0" nodeset="0x00000001" complete_nodeset="0x00000001" gp_index="159"/>
<object type="PU" os_index="133" cpuset="0x00000020,,,,0x0" complete_cpuset="0x00000020,,,,0x0" nodeset="0x00000001" complete_nodeset="0x00000001" gp_index="441"/>
</object>
<object type="Core" os_index="38" cpuset="0x00000040,,,0x00000040,0x0" complete_cpuset="0x00000040,,,0x00000040,0x0" nodeset="0x00000001" complete_nodeset="0x00000001" gp_index="162">
<object type="PU" os_index="38" cpuset="0x00000040,0x0" complete_cpuset="0x00000040,0x0" nodeset="0x00000001" complete_nodeset="0x00000001" gp_index="163"/>
<object type="PU" os_index="134" cpuset="0x00000040,,,,0x0" complete_cpuset="0x00000040,,,,0x0" nodeset="0x00000001" complete_nodeset="0x00000001" gp_index="442"/>
</object>
<object type="Core" os_index="39" cpuset="0x00000080,,,0x00000080,0x0" complete_cpuset="0x00000080,,,0x00000080,0x0" nodeset="0x00000001" complete_nodeset="0x00000001" gp_index="166">
<object type="PU" os_index="39" cpuset="0x00000080,0x0" complete_cpuset="0x00000080,0x0" nodeset="0x00000001" complete_nodeset="0x00000001" gp_index="167"/>
<object type="PU" os_index="135" cpuset="0x00000080,,,,0x0" complete_cpuset="0x00000080,,,,0x0" nodeset="0x00000001" complete_nodeset="0x00000001" gp_index="443"/>
</object>
<object type="Core" os_index="40" cpuset="0x00000100,,,0x00000100,0x0" complete_cpuset="0x00000100,,,0x00000100,0x0" nodeset="0x00000001" complete_nodeset="0x00000001" gp_index="170">
<object type="PU" os_index="40" cpuset="0x00000100,0x0" complete_cpuset="0x00000100,0x0" nodeset="0x00000001" complete_nodeset="0x00000001" gp_index="171"/>
<object type="PU" os_index="136" cpuset="0x00000100,,,,0x0" complete_cpuset="0x00000100,,,,0x0" nodeset="0x00000001" complete_nodeset="0x00000001" gp_index="444"/>
</object>
<object type="Core" os_index="41" cpuset="0x00000200,,,0x00000200,0x0" complete_cpuset="0x00000200,,,0x00000200,0x0" nodeset="0x00000001" complete_nodeset="0x00000001" gp_index="174">
<object type="PU" os_index="41" cpuset="0x00000200,0x0" complete_cpuset="0x00000200,0x0" nodeset="0x00000001" complete_nodeset="0x00000001" gp_index="175"/>
<object type="PU" os_index="137" cpuset="0x00000200,,,,0x0" complete_cpuset="0x00000200,,,,0x0" nodeset="0x00000001" complete_nodeset="0x00000001" gp_index="445"/>
</object>
</object>
<object type="L3Cache" os_index="7" cpuset="0x0000fc00,,,0x0000fc00,0x0" complete_cpuset="0x0000fc00,,,0x0000fc00,0x0" nodeset="0x00000001" complete_nodeset="0x00000001" gp_index="182" cache_size="33554432" depth="3" cache_type="0">
<object type="Core" os_index="42" cpuset="0x00000400,,,0x00000400,0x0" complete_cpuset="0x00000400,,,0x00000400,0x0" nodeset="0x00000001" complete_nodeset="0x00000001" gp_index="178">
<object type="PU" os_index="42" cpuset="0x00000400,0x0" complete_cpuset="0x00000400,0x0" nodeset="0x00000001" complete_nodeset="0x00000001" gp_index="179"/>
<object type="PU" os_index="138" cpuset="0x00000400,,,,0x0" complete_cpuset="0x00000400,,,,0x0" nodeset="0x00000001" complete_nodeset="0x00000001" gp_index="446"/>
</object>
<object type="Core" os_index="43" cpuset="0x00000800,,,0x00000800,0x0" complete_cpuset="0x00000800,,,0x00000800,0x0" nodeset="0x00000001" complete_nodeset="0x00000001" gp_index="183">
<object type="PU" os_index="43" cpuset="0x00000800,0x0" complete_cpuset="0x00000800,0x0" nodeset="0x00000001" complete_nodeset="0x00000001" gp_index="184"/>
<object type="PU" os_index="139" cpuset="0x00000800,,,,0x0" complete_cpuset="0x00000800,,,,0x0" nodeset="0x00000001" complete_nodeset="0x00000001" gp_index="447"/>
</object>
<object type="Core" os_index="44" cpuset="0x00001000,,,0x00001000,0x0" complete_cpuset="0x00001000,,,0x00001000,0x0" nodeset="0x00000001" complete_nodeset="0x00000001" gp_index="187">
<object type="PU" os_index="44" cpuset="0x00001000,0x0" complete_cpuset="0x00001000,0x0" nodeset="0x00000001" complete_nodeset="0x00000001" gp_index="188"/>
<object type="PU" os_index="140" cpuset="0x00001000,,,,0x0" complete_cpuset="0x00001000,,,,0x0" nodeset="0x00000001" complete_nodeset="0x00000001" gp_index="448"/>
</object>
<object type="Core" os_index="45" cpuset="0x00002000,,,0x00002000,0x0" complete_cpuset="0x00002000,,,0x00002000,0x0" nodeset="0x00000001" complete_nodeset="0x00000001" gp_index="191">
<object type="PU" os_index="45" cpuset="0x00002000,0x0" complete_cpuset="0x00002000,0x0" nodeset="0x00000001" complete_nodeset="0x00000001" gp_index="192"/>
<object type="PU" os_index="141" cpuset="0x00002000,,,,0x0" complete_cpuset="0x00002000,,,,0x0" nodeset="0x00000001" complete_nodeset="0x00000001" gp_index="449"/>
</object>
<object type="Core" os_index="46" cpuset="0x00004000,,,0x00004000,0x0" complete_cpuset="0x00004000,,,0x00004000,0x0" nodeset="0x00000001" complete_nodeset="0x00000001" gp_index="195">
<object type="PU" os_index="46" cpuset="0x00004000,0x0" complete_cpuset="0x00004000,0x0" nodeset="0x00000001" complete_nodeset="0x00000001" gp_index="196"/>
<object type="PU" os_index="142" cpuset="0x00004000,,,,0x0" complete_cpuset="0x00004000,,,,0x0" nodeset="0x00000001" complete_nodeset="0x00000001" gp_index="450"/>
</object>
<object type="Core" os_index="47" cpuset="0x00008000,,,0x00008000,0x0" complete_cpuset="0x00008000,,,0x00008000,0x0" nodeset="0x00000001" complete_nodeset="0x00000001" gp_index="199">
<object type="PU" os_index="47" cpuset="0x00008000,0x0" complete_cpuset="0x00008000,0x0" nodeset="0x00000001" complete_nodeset="0x00000001" gp_index="200"/>
<object type="PU" os_index="143" cpuset="0x00008000,,,,0x0" complete_cpuset="0x00008000,,,,0x0" nodeset="0x00000001" complete_nodeset="0x00000001" gp_index="451"/>
</object>
</object>
<object type="Bridge" gp_index="536" bridge_type="0-1" depth="0" bridge_pci="0000:[10-12]">
<object type="Bridge" gp_index="526" bridge_type="1-1" depth="1" bridge_pci="0000:[12-12]" pci_busid="0000:10:02.1" pci_type="0604 [1022:1483] [1022:0000] 00">
<object type="PCIDev" gp_index="517" pci_busid="0000:12:00.0" pci_type="0300 [1a03:2000] [1a03:0000] 00"/>
</object>
</object>
<object type="Bridge" gp_index="537" bridge_type="0-1" depth="0" bridge_pci="0000:[18-1c]">
<object type="Bridge" gp_index="511" bridge_type="1-1" depth="1" bridge_pci="0000:[1b-1b]" pci_busid="0000:18:03.1" pci_type="0604 [1022:1483] [1022:0000] 00">
<object type="PCIDev" gp_index="524" pci_busid="0000:1b:00.0" pci_type="1200 [1002:74a1] [1002:0000] 00"/>
</object>
<object type="Bridge" gp_index="522" bridge_type="1-1" depth="1" bridge_pci="0000:[1c-1c]" pci_busid="0000:18:04.1" pci_type="0604 [1022:1483] [1022:0000] 00">
<object type="PCIDev" gp_index="505" pci_busid="0000:1c:00.0" pci_type="0207 [15b3:1021] [15b3:0000] 00"/>
</object>
</object>
<object type="Bridge" gp_index="538" bridge_type="0-1" depth="0" bridge_pci="0000:[3c-3e]">
<object type="Bridge" gp_index="502" bridge_type="1-1" depth="1" bridge_pci="0000:[3d-3d]" pci_busid="0000:3c:01.1" pci_type="0604 [1022:1483] [1022:0000] 00">
<object type="PCIDev" gp_index="529" pci_busid="0000:3d:00.0" pci_type="1200 [1002:74a1] [1002:0000] 00"/>
</object>
<object type="Bridge" gp_index="508" bridge_type="1-1" depth="1" bridge_pci="0000:[3e-3e]" pci_busid="0000:3c:02.1" pci_type="0604 [1022:1483] [1022:0000] 00">
<object type="PCIDev" gp_index="527" pci_busid="0000:3e:00.0" pci_type="0207 [15b3:1021] [15b3:0000] 00"/>
</object>
</object>
<object type="Bridge" gp_index="539" bridge_type="0-1" depth="0" bridge_pci="0000:[4c-4f]">
<object type="Bridge" gp_index="532" bridge_type="1-1" depth="1" bridge_pci="0000:[4e-4e]" pci_busid="0000:4c:02.1" pci_type="0604 [1022:1483] [1022:0000] 00">
<object type="PCIDev" gp_index="514" pci_busid="0000:4e:00.0" pci_type="1200 [1002:74a1] [1002:0000] 00"/>
</object>
<object type="Bridge" gp_index="528" bridge_type="1-1" depth="1" bridge_pci="0000:[4f-4f]" pci_busid="0000:4c:03.1" pci_type="0604 [1022:1483] [1022:0000] 00">
<object type="PCIDev" gp_index="531" pci_busid="0000:4f:00.0" pci_type="0207 [15b3:1021] [15b3:0000] 00"/>
</object>
</object>
<object type="Bridge" gp_index="540" bridge_type="0-1" depth="0" bridge_pci="0000:[5c-60]">
<object type="Bridge" gp_index="515" bridge_type="1-1" depth="1" bridge_pci="0000:[5f-5f]" pci_busid="0000:5c:03.1" pci_type="0604 [1022:1483] [1022:0000] 00">
<object type="PCIDev" gp_index="516" pci_busid="0000:5f:00.0" pci_type="1200 [1002:74a1] [1002:0000] 00"/>
</object>
<object type="Bridge" gp_index="530" bridge_type="1-1" depth="1" bridge_pci="0000:[60-60]" pci_busid="0000:5c:04.1" pci_type="0604 [1022:1483] [1022:0000] 00">
<object type="PCIDev" gp_index="504" pci_busid="0000:60:00.0" pci_type="0207 [15b3:1021] [15b3:0000] 00"/>
</object>
</object>
</object>
<object type="Package" os_index="1" cpuset="0xffffffff,0xffff0000,,0xffffffff,0xffff0000,0x0" complete_cpuset="0xffffffff,0xffff0000,,0xffffffff,0xffff0000,0x0" nodeset="0x00000002" complete_nodeset="0x00000002" gp_index="204">
<object type="NUMANode" os_index="1" cpuset="0xffffffff,0xffff0000,,0xffffffff,0xffff0000,0x0" complete_cpuset="0xffffffff,0xffff0000,,0xffffffff,0xffff0000,0x0" nodeset="0x00000002" complete_nodeset="0x00000002" gp_index="501" local_memory="137438953472">
</object>
<object type="L3Cache" os_index="8" cpuset="0x003f0000,,,0x003f0000,0x0" complete_cpuset="0x003f0000,,,0x003f0000,0x0" nodeset="0x00000002" complete_nodeset="0x00000002" gp_index="208" cache_size="33554432" depth="3" cache_type="0">
<object type="Core" os_index="0" cpuset="0x00010000,,,0x00010000,0x0" complete_cpuset="0x00010000,,,0x00010000,0x0" nodeset="0x00000002" complete_nodeset="0x00000002" gp_index="203">
<object type="PU" os_index="48" cpuset="0x00010000,0x0" complete_cpuset="0x00010000,0x0" nodeset="0x00000002" complete_nodeset="0x00000002" gp_index="205"/>
<object type="PU" os_index="144" cpuset="0x00010000,,,,0x0" complete_cpuset="0x00010000,,,,0x0" nodeset="0x00000002" complete_nodeset="0x00000002" gp_index="452"/>
</object>
<object type="Core" os_index="1" cpuset="0x00020000,,,0x00020000,0x0" complete_cpuset="0x00020000,,,0x00020000,0x0" nodeset="0x00000002" complete_nodeset="0x00000002" gp_index="209">
<object type="PU" os_index="49" cpuset="0x00020000,0x0" complete_cpuset="0x00020000,0x0" nodeset="0x00000002" complete_nodeset="0x00000002" gp_index="210"/>
<object type="PU" os_index="145" cpuset="0x00020000,,,,0x0" complete_cpuset="0x00020000,,,,0x0" nodeset="0x00000002" complete_nodeset="0x00000002" gp_index="453"/>
</object>
<object type="Core" os_index="2" cpuset="0x00040000,,,0x00040000,0x0" complete_cpuset="0x00040000,,,0x00040000,0x0" nodeset="0x00000002" complete_nodeset="0x00000002" gp_index="213">
<object type="PU" os_index="50" cpuset="0x00040000,0x0" complete_cpuset="0x00040000,0x0" nodeset="0x00000002" complete_nodeset="0x00000002" gp_index="214"/>
<object type="PU" os_index="146" cpuset="0x00040000,,,,0x0" complete_cpuset="0x00040000,,,,0x0" nodeset="0x00000002" complete_nodeset="0x00000002" gp_index="454"/>
</object>
<object type="Core" os_index="3" cpuset="0x00080000,,,0x00080000,0x0" complete_cpuset="0x00080000,,,0x00080000,0x0" nodeset="0x00000002" complete_nodeset="0x00000002" gp_index="217">
<object type="PU" os_index="51" cpuset="0x00080000,0x0" complete_cpuset="0x00080000,0x0" nodeset="0x00000002" complete_nodeset="0x00000002" gp_index="218"/>
<object type="PU" os_index="147" cpuset="0x00080000,,,,0x0" complete_cpuset="0x00080000,,,,0x0" nodeset="0x00000002" complete_nodeset="0x00000002" gp_index="455"/>
</object>
<object type="Core" os_index="4" cpuset="0x00100000,,,0x00100000,0x0" complete_cpuset="0x00100000,,,0x00100000,0x0" nodeset="0x00000002" complete_nodeset="0x00000002" gp_index="221">
<object type="PU" os_index="52" cpuset="0x00100000,0x0" complete_cpuset="0x00100000,0x0" nodeset="0x00000002" complete_nodeset="0x00000002" gp_index="222"/>
<object type="PU" os_index="148" cpuset="0x00100000,,,,0x0" complete_cpuset="0x00100000,,,,0x0" nodeset="0x00000002" complete_nodeset="0x00000002" gp_index="456"/>
</object>
<object type="Core" os_index="5" cpuset="0x00200000,,,0x00200000,0x0" complete_cpuset="0x00200000,,,0x00200000,0x0" nodeset="0x00000002" complete_nodeset="0x00000002" gp_index="225">
<object type="PU" os_index="53" cpuset="0x00200000,0x0" complete_cpuset="0x00200000,0x0" nodeset="0x00000002" complete_nodeset="0x00000002" gp_index="226"/>
<object type="PU" os_index="149" cpuset="0x00200000,,,,0x0" complete_cpuset="0x00200000,,,,0x0" nodeset="0x00000002" complete_nodeset="0x00000002" gp_index="457"/>
</object>
</object>
<object type="L3Cache" os_index="9" cpuset="0x0fc00000,,,0x0fc00000,0x0" complete_cpuset="0x0fc00000,,,0x0fc00000,0x0" nodeset="0x00000002" complete_nodeset="0x00000002" gp_index="233" cache_size="33554432" depth="3" cache_type="0">
<object type="Core" os_index="6" cpuset="0x00400000,,,0x00400000,0x0" complete_cpuset="0x00400000,,,0x00400000,0x0" nodeset="0x00000002" complete_nodeset="0x00000002" gp_index="229">
<object type="PU" os_index="54" cpuset="0x00400000,0x0" complete_cpuset="0x00400000,0x0" nodeset="0x00000002" complete_nodeset="0x00000002" gp_index="230"/>
<object type="PU" os_index="150" cpuset="0x00400000,,,,0x0" complete_cpuset="0x00400000,,,,0x0" nodeset="0x00000002" complete_nodeset="0x00000002" gp_index="458"/>
</object>
<object type="Core" os_index="7" cpuset="0x00800000,,,0x00800000,0x0" complete_cpuset="0x00800000,,,0x00800000,0x0" nodeset="0x00000002" complete_nodeset="0x00000002" gp_index="234">
<object type="PU" os_index="55" cpuset="0x00800000,0x0" complete_cpuset="0x00800000,0x0" nodeset="0x00000002" complete_nodeset="0x00000002" gp_index="235"/>
<object type="PU" os_index="151" cpuset="0x00800000,,,,0x0" complete_cpuset="0x00800000,,,,0x0" nodeset="0x00000002" complete_nodeset="0x00000002" gp_index="459"/>
</object>
<object type="Core" os_index="8" cpuset="0x01000000,,,0x01000000,0x0" complete_cpuset="0x01000000,,,0x01000000,0x0" nodeset="0x00000002" complete_nodeset="0x00000002" gp_index="238">
<object type="PU" os_index="56" cpuset="0x01000000,0x0" complete_cpuset="0x01000000,0x0" nodeset="0x00000002" complete_nodeset="0x00000002" gp_index="239"/>
<object type="PU" os_index="152" cpuset="0x01000000,,,,0x0" complete_cpuset="0x01000000,,,,0x0" nodeset="0x00000002" complete_nodeset="0x00000002" gp_index="460"/>
</object>
<object type="Core" os_index="9" cpuset="0x02000000,,,0x02000000,0x0" complete_cpuset="0x02000000,,,0x02000000,0x0" nodeset="0x00000002" complete_nodeset="0x00000002" gp_index="242">
<object type="PU" os_index="57" cpuset="0x02000000,0x0" complete_cpuset="0x02000000,0x0" nodeset="0x00000002" complete_nodeset="0x00000002" gp_index="243"/>
<object type="PU" os_index="153" cpuset="0x02000000,,,,0x0" complete_cpuset="0x02000000,,,,0x0" nodeset="0x00000002" complete_nodeset="0x00000002" gp_index="461"/>
</object>
<object type="Core" os_index="10" cpuset="0x04000000,,,0x04000000,0x0" complete_cpuset="0x04000000,,,0x04000000,0x0" nodeset="0x00000002" complete_nodeset="0x00000002" gp_index="246">
<object type="PU" os_index="58" cpuset="0x04000000,0x0" complete_cpuset="0x04000000,0x0" nodeset="0x00000002" complete_nodeset="0x00000002" gp_index="247"/>
<object type="PU" os_index="154" cpuset="0x04000000,,,,0x0" complete_cpuset="0x04000000,,,,0x0" nodeset="0x00000002" complete_nodeset="0x00000002" gp_index="462"/>
</object>
<object type="Core" os_index="11" cpuset="0x08000000,,,0x08000000,0x0" complete_cpuset="0x08000000,,,0x08000000,0x0" nodeset="0x00000002" complete_nodeset="0x00000002" gp_index="250">
<object type="PU" os_index="59" cpuset="0x08000000,0x0" complete_cpuset="0x08000000,0x0" nodeset="0x00000002" complete_nodeset="0x00000002" gp_index="251"/>
<object type="PU" os_index="155" cpuset="0x08000000,,,,0x0" complete_cpuset="0x08000000,,,,0x0" nodeset="0x00000002" complete_nodeset="0x00000002" gp_index="463"/>
</object>
</object>
<object type="L3Cache" os_index="10" cpuset="0x00000003,0xf0000000,,0x00000003,0xf0000000,0x0" complete_cpuset="0x00000003,0xf0000000,,0x00000003,0xf0000000,0x0" nodeset="0x00000002" complete_nodeset="0x00000002" gp_index="258" cache_size="33554432" depth="3" cache_type="0">
<object type="Core" os_index="12" cpuset="0x10000000,,,0x10000000,0x0" complete_cpuset="0x10000000,,,0x10000000,0x0" nodeset="0x00000002" complete_nodeset="0x00000002" gp_index="254">
<object type="PU" os_index="60" cpuset="0x10000000,0x0" complete_cpuset="0x10000000,0x0" nodeset="0x00000002" complete_nodeset="0x00000002" gp_index="255"/>
<object type="PU" os_index="156" cpuset="0x10000000,,,,0x0" complete_cpuset="0x10000000,,,,0x0" nodeset="0x00000002" complete_nodeset="0x00000002" gp_index="464"/>
</object>
<object type="Core" os_index="13" cpuset="0x20000000,,,0x20000000,0x0" complete_cpuset="0x20000000,,,0x20000000,0x0" nodeset="0x00000002" complete_nodeset="0x00000002" gp_index="259">
<object type="PU" os_index="61" cpuset="0x20000000,0x0" complete_cpuset="0x20000000,0x0" nodeset="0x00000002" complete_nodeset="0x00000002" gp_index="260"/>
<object type="PU" os_index="157" cpuset="0x20000000,,,,0x0" complete_cpuset="0x20000000,,,,0x0" nodeset="0x00000002" complete_nodeset="0x00000002" gp_index="465"/>
</object>
<object type="Core" os_index="14" cpuset="0x40000000,,,0x40000000,0x0" complete_cpuset="0x40000000,,,0x40000000,0x0" nodeset="0x00000002" complete_nodeset="0x00000002" gp_index="263">
<object type="PU" os_index="62" cpuset="0x40000000,0x0" complete_cpuset="0x40000000,0x0" nodeset="0x00000002" complete_nodeset="0x00000002" gp_index="264"/>
<object type="PU" os_index="158" cpuset="0x40000000,,,,0x0" complete_cpuset="0x40000000,,,,0x0" nodeset="0x00000002" complete_nodeset="0x00000002" gp_index="466"/>
</object>
<object type="Core" os_index="15" cpuset="0x80000000,,,0x80000000,0x0" complete_cpuset="0x80000000,,,0x80000000,0x0" nodeset="0x00000002" complete_nodeset="0x00000002" gp_index="267">
<object type="PU" os_index="63" cpuset="0x80000000,0x0" complete_cpuset="0x80000000,0x0" nodeset="0x00000002" complete_nodeset="0x00000002" gp_index="268"/>
<object type="PU" os_index="159" cpuset="0x80000000,,,,0x0" complete_cpuset="0x80000000,,,,0x0" nodeset="0x00000002" complete_nodeset="0x00000002" gp_index="467"/>
</object>
<object type="Core" os_index="16" cpuset="0x00000001,,,0x00000001,,0x0" complete_cpuset="0x00000001,,,0x00000001,,0x0" nodeset="0x00000002" complete_nodeset="0x00000002" gp_index="271">
<object type="PU" os_index="64" cpuset="0x00000001,,0x0" complete_cpuset="0x00000001,,0x0" nodeset="0x00000002" complete_nodeset="0x00000002" gp_index="272"/>
<object type="PU" os_index="160" cpuset="0x00000001,,,,,0x0" complete_cpuset="0x00000001,,,,,0x0" nodeset="0x00000002" complete_nodeset="0x00000002" gp_index="468"/>
</object>
<object type="Core" os_index="17" cpuset="0x00000002,,,0x00000002,,0x0" complete_cpuset="0x00000002,,,0x00000002,,0x0" nodeset="0x00000002" complete_nodeset="0x00000002" gp_index="275">
<object type="PU" os_index="65" cpuset="0x00000002,,0x0" complete_cpuset="0x00000002,,0x0" nodeset="0x00000002" complete_nodeset="0x00000002" gp_index="276"/>
<object type="PU" os_index="161" cpuset="0x00000002,,,,,0x0" complete_cpuset="0x00000002,,,,,0x0" nodeset="0x00000002" complete_nodeset="0x00000002" gp_index="469"/>
</object>
</object>
<object type="L3Cache" os_index="11" cpuset="0x000000fc,,,0x000000fc,,0x0" complete_cpuset="0x000000fc,,,0x000000fc,,0x0" nodeset="0x00000002" complete_nodeset="0x00000002" gp_index="283" cache_size="33554432" depth="3" cache_type="0">
<object type="Core" os_index="18" cpuset="0x00000004,,,0x00000004,,0x0" complete_cpuset="0x00000004,,,0x00000004,,0x0" nodeset="0x00000002" complete_nodeset="0x00000002" gp_index="279">
<object type="PU" os_index="66" cpuset="0x00000004,,0x0" complete_cpuset="0x00000004,,0x0" nodeset="0x00000002" complete_nodeset="0x00000002" gp_index="280"/>
<object type="PU" os_index="162" cpuset="0x00000004,,,,,0x0" complete_cpuset="0x00000004,,,,,0x0" nodeset="0x00000002" complete_nodeset="0x00000002" gp_index="470"/>
</object>
<object type="Core" os_index="19" cpuset="0x00000008,,,0x00000008,,0x0" complete_cpuset="0x00000008,,,0x00000008,,0x0" nodeset="0x00000002" complete_nodeset="0x00000002" gp_index="284">
<object type="PU" os_index="67" cpuset="0x00000008,,0x0" complete_cpuset="0x00000008,,0x0" nodeset="0x00000002" complete_nodeset="0x00000002" gp_index="285"/>
<object type="PU" os_index="163" cpuset="0x00000008,,,,,0x0" complete_cpuset="0x00000008,,,,,0x0" nodeset="0x00000002" complete_nodeset="0x00000002" gp_index="471"/>
</object>
<object type="Core" os_index="20" cpuset="0x00000010,,,0x00000010,,0x0" complete_cpuset="0x00000010,,,0x00000010,,0x0" nodeset="0x00000002" complete_nodeset="0x00000002" gp_index="288">
<object type="PU" os_index="68" cpuset="0x00000010,,0x0" complete_cpuset="0x00000010,,0x0" nodeset="0x00000002" complete_nodeset="0x00000002" gp_index="289"/>
<object type="PU" os_index="164" cpuset="0x00000010,,,,,0x0" complete_cpuset="0x00000010,,,,,0x0" nodeset="0x00000002" complete_nodeset="0x00000002" gp_index="472"/>
</object>
<object type="Core" os_index="21" cpuset="0x00000020,,,0x00000020,,0x0" complete_cpuset="0x00000020,,,0x00000020,,0x0" nodeset="0x00000002" complete_nodeset="0x00000002" gp_index="292">
<object type="PU" os_index="69" cpuset="0x00000020,,0x0" complete_cpuset="0x00000020,,0x0" nodeset="0x00000002" complete_nodeset="0x00000002" gp_index="293"/>
<object type="PU" os_index="165" cpuset="0x00000020,,,,,0x0" complete_cpuset="0x00000020,,,,,0x0" nodeset="0x00000002" complete_nodeset="0x00000002" gp_index="473"/>
</object>
<object type="Core" os_index="22" cpuset="0x00000040,,,0x00000040,,0x0" complete_cpuset="0x00000040,,,0x00000040,,0x0" nodeset="0x00000002" complete_nodeset="0x00000002" gp_index="296">
<object type="PU" os_index="70" cpuset="0x00000040,,0x0" complete_cpuset="0x00000040,,0x0" nodeset="0x00000002" complete_nodeset="0x00000002" gp_index="297"/>
<object type="PU" os_index="166" cpuset="0x00000040,,,,,0x0" complete_cpuset="0x00000040,,,,,0x0" nodeset="0x00000002" complete_nodeset="0x00000002" gp_index="474"/>
</object>
<object type="Core" os_index="23" cpuset="0x00000080,,,0x00000080,,0x0" complete_cpuset="0x00000080,,,0x00000080,,0x0" nodeset="0x00000002" complete_nodeset="0x00000002" gp_index="300">
<object type="PU" os_index="71" cpuset="0x00000080,,0x0" complete_cpuset="0x00000080,,0x0" nodeset="0x00000002" complete_nodeset="0x00000002" gp_index="301"/>
<object type="PU" os_index="167" cpuset="0x00000080,,,,,0x0" complete_cpuset="0x00000080,,,,,0x0" nodeset="0x00000002" complete_nodeset="0x00000002" gp_index="475"/>
</object>
</object>
<object type="L3Cache" os_index="12" cpuset="0x00003f00,,,0x00003f00,,0x0" complete_cpuset="0x00003f00,,,0x00003f00,,0x0" nodeset="0x00000002" complete_nodeset="0x00000002" gp_index="308" cache_size="33554432" depth="3" cache_type="0">
<object type="Core" os_index="24" cpuset="0x00000100,,,0x00000100,,0x0" complete_cpuset="0x00000100,,,0x00000100,,0x0" nodeset="0x00000002" complete_nodeset="0x00000002" gp_index="304">
<object type="PU" os_index="72" cpuset="0x00000100,,0x0" complete_cpuset="0x00000100,,0x0" nodeset="0x00000002" complete_nodeset="0x00000002" gp_index="305"/>
<object type="PU" os_index="168" cpuset="0x00000100,,,,,0x0" complete_cpuset="0x00000100,,,,,0x0" nodeset="0x00000002" complete_nodeset="0x00000002" gp_index="476"/>
</object>
<object type="Core" os_index="25" cpuset="0x00000200,,,0x00000200,,0x0" complete_cpuset="0x00000200,,,0x00000200,,0x0" nodeset="0x00000002" complete_nodeset="0x00000002" gp_index="309">
<object type="PU" os_index="73" cpuset="0x00000200,,0x0" complete_cpuset="0x00000200,,0x0" nodeset="0x00000002" complete_nodeset="0x00000002" gp_index="310"/>
<object type="PU" os_index="169" cpuset="0x00000200,,,,,0x0" complete_cpuset="0x00000200,,,,,0x0" nodeset="0x00000002" complete_nodeset="0x00000002" gp_index="477"/>
</object>
<object type="Core" os_index="26" cpuset="0x00000400,,,0x00000400,,0x0" complete_cpuset="0x00000400,,,0x00000400,,0x0" nodeset="0x00000002" complete_nodeset="0x00000002" gp_index="313">
<object type="PU" os_index="74" cpuset="0x00000400,,0x0" complete_cpuset="0x00000400,,0x0" nodeset="0x00000002" complete_nodeset="0x00000002" gp_index="314"/>
<object type="PU" os_index="170" cpuset="0x00000400,,,,,0x0" complete_cpuset="0x00000400,,,,,0x0" nodeset="0x00000002" complete_nodeset="0x00000002" gp_index="478"/>
</object>
<object type="Core" os_index="27" cpuset="0x00000800,,,0x00000800,,0x0" complete_cpuset="0x00000800,,,0x00000800,,0x0" nodeset="0x00000002" complete_nodeset="0x00000002" gp_index="317">
<object type="PU" os_index="75" cpuset="0x00000800,,0x0" complete_cpuset="0x00000800,,0x0" nodeset="0x00000002" complete_nodeset="0x00000002" gp_index="318"/>
<object type="PU" os_index="171" cpuset="0x00000800,,,,,0x0" complete_cpuset="0x00000800,,,,,0x0" nodeset="0x00000002" complete_nodeset="0x00000002" gp_index="479"/>
</object>
<object type="Core" os_index="28" cpuset="0x00001000,,,0x00001000,,0x0" complete_cpuset="0x00001000,,,0x00001000,,0x0" nodeset="0x00000002" complete_nodeset="0x00000002" gp_index="321">
<object type="PU" os_index="76" cpuset="0x00001000,,0x0" complete_cpuset="0x00001000,,0x0" nodeset="0x00000002" complete_nodeset="0x00000002" gp_index="322"/>
<object type="PU" os_index="172" cpuset="0x00001000,,,,,0x0" complete_cpuset="0x00001000,,,,,0x0" nodeset="0x00000002" complete_nodeset="0x00000002" gp_index="480"/>
</object>
<object type="Core" os_index="29" cpuset="0x00002000,,,0x00002000,,0x0" complete_cpuset="0x00002000,,,0x00002000,,0x0" nodeset="0x00000002" complete_nodeset="0x00000002" gp_index="325">
<object type="PU" os_index="77" cpuset="0x00002000,,0x0" complete_cpuset="0x00002000,,0x0" nodeset="0x00000002" complete_nodeset="0x00000002" gp_index="326"/>
<object type="PU" os_index="173" cpuset="0x00002000,,,,,0x0" complete_cpuset="0x00002000,,,,,0x0" nodeset="0x00000002" complete_nodeset="0x00000002" gp_index="481"/>
</object>
</object>
<object type="L3Cache" os_index="13" cpuset="0x000fc000,,,0x000fc000,,0x0" complete_cpuset="0x000fc000,,,0x000fc000,,0x0" nodeset="0x00000002" complete_nodeset="0x00000002" gp_index="333" cache_size="33554432" depth="3" cache_type="0">
<object type="Core" os_index="30" cpuset="0x00004000,,,0x00004000,,0x0" complete_cpuset="0x00004000,,,0x00004000,,0x0" nodeset="0x00000002" complete_nodeset="0x00000002" gp_index="329">
<object type="PU" os_index="78" cpuset="0x00004000,,0x0" complete_cpuset="0x00004000,,0x0" nodeset="0x00000002" complete_nodeset="0x00000002" gp_index="330"/>
<object type="PU" os_index="174" cpuset="0x00004000,,,,,0x0" complete_cpuset="0x00004000,,,,,0x0" nodeset="0x00000002" complete_nodeset="0x00000002" gp_index="482"/>
</object>
<object type="Core" os_index="31" cpuset="0x00008000,,,0x00008000,,0x0" complete_cpuset="0x00008000,,,0x00008000,,0x0" nodeset="0x00000002" complete_nodeset="0x00000002" gp_index="334">
<object type="PU" os_index="79" cpuset="0x00008000,,0x0" complete_cpuset="0x00008000,,0x0" nodeset="0x00000002" complete_nodeset="0x00000002" gp_index="335"/>
<object type="PU" os_index="175" cpuset="0x00008000,,,,,0x0" complete_cpuset="0x00008000,,,,,0x0" nodeset="0x00000002" complete_nodeset="0x00000002" gp_index="483"/>
</object>
<object type="Core" os_index="32" cpuset="0x00010000,,,0x00010000,,0x0" complete_cpuset="0x00010000,,,0x00010000,,0x0" nodeset="0x00000002" complete_nodeset="0x00000002" gp_index="338">
<object type="PU" os_index="80" cpuset="0x00010000,,0x0" complete_cpuset="0x00010000,,0x0" nodeset="0x00000002" complete_nodeset="0x00000002" gp_index="339"/>
<object type="PU" os_index="176" cpuset="0x00010000,,,,,0x0" complete_cpuset="0x00010000,,,,,0x0" nodeset="0x00000002" complete_nodeset="0x00000002" gp_index="484"/>
</object>
<object type="Core" os_index="33" cpuset="0x00020000,,,0x00020000,,0x0" complete_cpuset="0x00020000,,,0x00020000,,0x0" nodeset="0x00000002" complete_nodeset="0x00000002" gp_index="342">
<object type="PU" os_index="81" cpuset="0x00020000,,0x0" complete_cpuset="0x00020000,,0x0" nodeset="0x00000002" complete_nodeset="0x00000002" gp_index="343"/>
<object type="PU" os_index="177" cpuset="0x00020000,,,,,0x0" complete_cpuset="0x00020000,,,,,0x0" nodeset="0x00000002" complete_nodeset="0x00000002" gp_index="485"/>
</object>
<object type="Core" os_index="34" cpuset="0x00040000,,,0x00040000,,0x0" complete_cpuset="0x00040000,,,0x00040000,,0x0" nodeset="0x00000002" complete_nodeset="0x00000002" gp_index="346">
<object type="PU" os_index="82" cpuset="0x00040000,,0x0" complete_cpuset="0x00040000,,0x0" nodeset="0x00000002" complete_nodeset="0x00000002" gp_index="347"/>
<object type="PU" os_index="178" cpuset="0x00040000,,,,,0x0" complete_cpuset="0x00040000,,,,,0x0" nodeset="0x00000002" complete_nodeset="0x00000002" gp_index="486"/>
</object>
<object type="Core" os_index="35" cpuset="0x00080000,,,0x00080000,,0x0" complete_cpuset="0x00080000,,,0x00080000,,0x0" nodeset="0x00000002" complete_nodeset="0x00000002" gp_index="350">
<object type="PU" os_index="83" cpuset="0x00080000,,0x0" complete_cpuset="0x00080000,,0x0" nodeset="0x00000002" complete_nodeset="0x00000002" gp_index="351"/>
<object type="PU" os_index="179" cpuset="0x00080000,,,,,0x0" complete_cpuset="0x00080000,,,,,0x0" nodeset="0x00000002" complete_nodeset="0x00000002" gp_index="487"/>
</object>
</object>
<object type="L3Cache" os_index="14" cpuset="0x03f00000,,,0x03f00000,,0x0" complete_cpuset="0x03f00000,,,0x03f00000,,0x0" nodeset="0x00000002" complete_nodeset="0x00000002" gp_index="358" cache_size="33554432" depth="3" cache_type="0">
<object type="Core" os_index="36" cpuset="0x00100000,,,0x00100000,,0x0" complete_cpuset="0x00100000,,,0x00100000,,0x0" nodeset="0x00000002" complete_nodeset="0x00000002" gp_index="354">
<object type="PU" os_index="84" cpuset="0x00100000,,0x0" complete_cpuset="0x00100000,,0x0" nodeset="0x00000002" complete_nodeset="0x00000002" gp_index="355"/>
<object type="PU" os_index="180" cpuset="0x00100000,,,,,0x0" complete_cpuset="0x00100000,,,,,0x0" nodeset="0x00000002" complete_nodeset="0x00000002" gp_index="488"/>
</object>
<object type="Core" os_index="37" cpuset="0x00200000,,,0x00200000,,0x0" complete_cpuset="0x00200000,,,0x00200000,,0x0" nodeset="0x00000002" complete_nodeset="0x00000002" gp_index="359">
<object type="PU" os_index="85" cpuset="0x00200000,,0x0" complete_cpuset="0x00200000,,0x0" nodeset="0x00000002" complete_nodeset="0x00000002" gp_index="360"/>
<object type="PU" os_index="181" cpuset="0x00200000,,,,,0x0" complete_cpuset="0x00200000,,,,,0x0" nodeset="0x00000002" complete_nodeset="0x00000002" gp_index="489"/>
</object>
<object type="Core" os_index="38" cpuset="0x00400000,,,0x00400000,,0x0" complete_cpuset="0x00400000,,,0x00400000,,0x0" nodeset="0x00000002" complete_nodeset="0x00000002" gp_index="363">
<object type="PU" os_index="86" cpuset="0x00400000,,0x0" complete_cpuset="0x00400000,,0x0" nodeset="0x00000002" complete_nodeset="0x00000002" gp_index="364"/>
<object type="PU" os_index="182" cpuset="0x00400000,,,,,0x0" complete_cpuset="0x00400000,,,,,0x0" nodeset="0x00000002" complete_nodeset="0x00000002" gp_index="490"/>
</object>
<object type="Core" os_index="39" cpuset="0x00800000,,,0x00800000,,0x0" complete_cpuset="0x00800000,,,0x00800000,,0x0" nodeset="0x00000002" complete_nodeset="0x00000002" gp_index="367">
<object type="PU" os_index="87" cpuset="0x00800000,,0x0" complete_cpuset="0x00800000,,0x0" nodeset="0x00000002" complete_nodeset="0x00000002" gp_index="368"/>
<object type="PU" os_index="183" cpuset="0x00800000,,,,,0x0" complete_cpuset="0x00800000,,,,,0x0" nodeset="0x00000002" complete_nodeset="0x00000002" gp_index="491"/>
</object>
<object type="Core" os_index="40" cpuset="0x01000000,,,0x01000000,,0x0" complete_cpuset="0x01000000,,,0x01000000,,0x0" nodeset="0x00000002" complete_nodeset="0x00000002" gp_index="371">
<object type="PU" os_index="88" cpuset="0x01000000,,0x0" complete_cpuset="0x01000000,,0x0" nodeset="0x00000002" complete_nodeset="0x00000002" gp_index="372"/>
<object type="PU" os_index="184" cpuset="0x01000000,,,,,0x0" complete_cpuset="0x01000000,,,,,0x0" nodeset="0x00000002" complete_nodeset="0x00000002" gp_index="492"/>
</object>
<object type="Core" os_index="41" cpuset="0x02000000,,,0x02000000,,0x0" complete_cpuset="0x02000000,,,0x02000000,,0x0" nodeset="0x00000002" complete_nodeset="0x00000002" gp_index="375">
<object type="PU" os_index="89" cpuset="0x02000000,,0x0" complete_cpuset="0x02000000,,0x0" nodeset="0x00000002" complete_nodeset="0x00000002" gp_index="376"/>
<object type="PU" os_index="185" cpuset="0x02000000,,,,,0x0" complete_cpuset="0x02000000,,,,,0x0" nodeset="0x00000002" complete_nodeset="0x00000002" gp_index="493"/>
</object>
</object>
<object type="L3Cache" os_index="15" cpuset="0xfc000000,,,0xfc000000,,0x0" complete_cpuset="0xfc000000,,,0xfc000000,,0x0" nodeset="0x00000002" complete_nodeset="0x00000002" gp_index="383" cache_size="33554432" depth="3" cache_type="0">
<object type="Core" os_index="42" cpuset="0x04000000,,,0x04000000,,0x0" complete_cpuset="0x04000000,,,0x04000000,,0x0" nodeset="0x00000002" complete_nodeset="0x00000002" gp_index="379">
<object type="PU" os_index="90" cpuset="0x04000000,,0x0" complete_cpuset="0x04000000,,0x0" nodeset="0x00000002" complete_nodeset="0x00000002" gp_index="380"/>
<object type="PU" os_index="186" cpuset="0x04000000,,,,,0x0" complete_cpuset="0x04000000,,,,,0x0" nodeset="0x00000002" complete_nodeset="0x00000002" gp_index="494"/>
</object>
<object type="Core" os_index="43" cpuset="0x08000000,,,0x08000000,,0x0" complete_cpuset="0x08000000,,,0x08000000,,0x0" nodeset="0x00000002" complete_nodeset="0x00000002" gp_index="384">
<object type="PU" os_index="91" cpuset="0x08000000,,0x0" complete_cpuset="0x08000000,,0x0" nodeset="0x00000002" complete_nodeset="0x00000002" gp_index="385"/>
<object type="PU" os_index="187" cpuset="0x08000000,,,,,0x0" complete_cpuset="0x08000000,,,,,0x0" nodeset="0x00000002" complete_nodeset="0x00000002" gp_index="495"/>
</object>
<object type="Core" os_index="44" cpuset="0x10000000,,,0x10000000,,0x0" complete_cpuset="0x10000000,,,0x10000000,,0x0" nodeset="0x00000002" complete_nodeset="0x00000002" gp_index="388">
<object type="PU" os_index="92" cpuset="0x10000000,,0x0" complete_cpuset="0x10000000,,0x0" nodeset="0x00000002" complete_nodeset="0x00000002" gp_index="389"/>
<object type="PU" os_index="188" cpuset="0x10000000,,,,,0x0" complete_cpuset="0x10000000,,,,,0x0" nodeset="0x00000002" complete_nodeset="0x00000002" gp_index="496"/>
</object>
<object type="Core" os_index="45" cpuset="0x20000000,,,0x20000000,,0x0" complete_cpuset="0x20000000,,,0x20000000,,0x0" nodeset="0x00000002" complete_nodeset="0x00000002" gp_index="392">
<object type="PU" os_index="93" cpuset="0x20000000,,0x0" complete_cpuset="0x20000000,,0x0" nodeset="0x00000002" complete_nodeset="0x00000002" gp_index="393"/>
<object type="PU" os_index="189" cpuset="0x20000000,,,,,0x0" complete_cpuset="0x20000000,,,,,0x0" nodeset="0x00000002" complete_nodeset="0x00000002" gp_index="497"/>
</object>
<object type="Core" os_index="46" cpuset="0x40000000,,,0x40000000,,0x0" complete_cpuset="0x40000000,,,0x40000000,,0x0" nodeset="0x00000002" complete_nodeset="0x00000002" gp_index="396">
<object type="PU" os_index="94" cpuset="0x40000000,,0x0" complete_cpuset="0x40000000,,0x0" nodeset="0x00000002" complete_nodeset="0x00000002" gp_index="397"/>
<object type="PU" os_index="190" cpuset="0x40000000,,,,,0x0" complete_cpuset="0x40000000,,,,,0x0" nodeset="0x00000002" complete_nodeset="0x00000002" gp_index="498"/>
</object>
<object type="Core" os_index="47" cpuset="0x80000000,,,0x80000000,,0x0" complete_cpuset="0x80000000,,,0x80000000,,0x0" nodeset="0x00000002" complete_nodeset="0x00000002" gp_index="400">
<object type="PU" os_index="95" cpuset="0x80000000,,0x0" complete_cpuset="0x80000000,,0x0" nodeset="0x00000002" complete_nodeset="0x00000002" gp_index="401"/>
<object type="PU" os_index="191" cpuset="0x80000000,,,,,0x0" complete_cpuset="0x80000000,,,,,0x0" nodeset="0x00000002" complete_nodeset="0x00000002" gp_index="499"/>
</object>
</object>
<object type="Bridge" gp_index="541" bridge_type="0-1" depth="0" bridge_pci="0000:[9c-9e]">
<object type="Bridge" gp_index="520" bridge_type="1-1" depth="1" bridge_pci="0000:[9d-9d]" pci_busid="0000:9c:01.1" pci_type="0604 [1022:1483] [1022:0000] 00">
<object type="PCIDev" gp_index="518" pci_busid="0000:9d:00.0" pci_type="1200 [1002:74a1] [1002:0000] 00"/>
</object>
<object type="Bridge" gp_index="525" bridge_type="1-1" depth="1" bridge_pci="0000:[9e-9e]" pci_busid="0000:9c:02.1" pci_type="0604 [1022:1483] [1022:0000] 00">
<object type="PCIDev" gp_index="510" pci_busid="0000:9e:00.0" pci_type="0207 [15b3:1021] [15b3:0000] 00"/>
</object>
</object>
<object type="Bridge" gp_index="542" bridge_type="0-1" depth="0" bridge_pci="0000:[bc-be]">
<object type="Bridge" gp_index="534" bridge_type="1-1" depth="1" bridge_pci="0000:[bd-bd]" pci_busid="0000:bc:01.1" pci_type="0604 [1022:1483] [1022:0000] 00">
<object type="PCIDev" gp_index="535" pci_busid="0000:bd:00.0" pci_type="1200 [1002:74a1] [1002:0000] 00"/>
</object>
<object type="Bridge" gp_index="509" bridge_type="1-1" depth="1" bridge_pci="0000:[be-be]" pci_busid="0000:bc:02.1" pci_type="0604 [1022:1483] [1022:0000] 00">
<object type="PCIDev" gp_index="523" pci_busid="0000:be:00.0" pci_type="0207 [15b3:1021] [15b3:0000] 00"/>
</object>
</object>
<object type="Bridge" gp_index="543" bridge_type="0-1" depth="0" bridge_pci="0000:[cc-ce]">
<object type="Bridge" gp_index="507" bridge_type="1-1" depth="1" bridge_pci="0000:[cd-cd]" pci_busid="0000:cc:01.1" pci_type="0604 [1022:1483] [1022:0000] 00">
<object type="PCIDev" gp_index="506" pci_busid="0000:cd:00.0" pci_type="1200 [1002:74a1] [1002:0000] 00"/>
</object>
<object type="Bridge" gp_index="521" bridge_type="1-1" depth="1" bridge_pci="0000:[ce-ce]" pci_busid="0000:cc:02.1" pci_type="0604 [1022:1483] [1022:0000] 00">
<object type="PCIDev" gp_index="513" pci_busid="0000:ce:00.0" pci_type="0207 [15b3:1021] [15b3:0000] 00"/>
</object>
</object>
<object type="Bridge" gp_index="544" bridge_type="0-1" depth="0" bridge_pci="0000:[dc-de]">
<object type="Bridge" gp_index="533" bridge_type="1-1" depth="1" bridge_pci="0000:[dd-dd]" pci_busid="0000:dc:01.1" pci_type="0604 [1022:1483] [1022:0000] 00">
<object type="PCIDev" gp_index="519" pci_busid="0000:dd:00.0" pci_type="1200 [1002:74a1] [1002:0000] 00"/>
</object>
<object type="Bridge" gp_index="503" bridge_type="1-1" depth="1" bridge_pci="0000:[de-de]" pci_busid="0000:dc:02.1" pci_type="0604 [1022:1483] [1022:0000] 00">
<object type="PCIDev" gp_index="512" pci_busid="0000:de:00.0" pci_type="0207 [15b3:1021] [15b3:0000] 00"/>
</object>
</object>
</object>
</object>
<distances2 type="NUMANode" nbobjs="2" kind="5" name="NUMALatency" indexing="os">
<indexes length="4">0 1 </indexes>
<u64values length="12">10 32 32 10 </u64values>
</distances2>
</topology>
