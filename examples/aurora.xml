<?xml version="1.0" encoding="UTF-8"?>
<!DOCTYPE topology SYSTEM "hwloc2.dtd">
<topology version="2.0">
<object type="Machine" os_index="0" cpuset="0x0000ffff,0xffffffff,0xffffffff,0xffffffff,0xffffffff,0xffffffff,0xffffffff" complete_cpuset="0x0000ffff,0xffffffff,0xffffffff,0xffffffff,0xffffffff,0xffffffff,0xffffffff" allowed_cpuset="0x0000ffff,0xffffffff,0xffffffff,0xffffffff,0xffffffff,0xffffffff,0xffffffff" nodeset="0x0000000f" complete_nodeset="0x0000000f" allowed_nodeset="0x0000000f" gp_index="1">
<info name="gpurunFormat" value="1"/>
<info name="gpurunSimulated" value="aurora of tests/sim"/>
<info name="gpurunNode" value="allowed_cpus=0-207"/>
<info name="gpurunGPU" value="vendor=Intel; pci=0000:18:00.0; near_cpus=0-51,104-155; device_id=3030; minor=128; target=pvc; name=Intel Data Center GPU Max 1550"/>
<info name="gpurunGPU" value="vendor=Intel; pci=0000:18:00.0; partition=1; near_cpus=0-51,104-155; device_id=3030; minor=128; target=pvc; name=Intel Data Center GPU Max 1550"/>
<info name="gpurunGPU" value="vendor=Intel; pci=0000:42:00.0; near_cpus=0-51,104-155; device_id=3030; minor=129; target=pvc; name=Intel Data Center GPU Max 1550"/>
<info name="gpurunGPU" value="vendor=Intel; pci=0000:42:00.0; partition=1; near_cpus=0-51,104-155; device_id=3030; minor=129; target=pvc; name=Intel Data Center GPU Max 1550"/>
<info name="gpurunGPU" value="vendor=Intel; pci=0000:6c:00.0; near_cpus=0-51,104-155; device_id=3030; minor=130; target=pvc; name=Intel Data Center GPU Max 1550"/>
<info name="gpurunGPU" value="vendor=Intel; pci=0000:6c:00.0; partition=1; near_cpus=0-51,104-155; device_id=3030; minor=130; target=pvc; name=Intel Data Center GPU Max 1550"/>
<info name="gpurunGPU" value="vendor=Intel; pci=0001:18:00.0; near_cpus=52-103,156-207; device_id=3030; minor=131; target=pvc; name=Intel Data Center GPU Max 1550"/>
<info name="gpurunGPU" value="vendor=Intel; pci=0001:18:00.0; partition=1; near_cpus=52-103,156-207; device_id=3030; minor=131; target=pvc; name=Intel Data Center GPU Max 1550"/>
<info name="gpurunGPU" value="vendor=Intel; pci=0001:42:00.0; near_cpus=52-103,156-207; device_id=3030; minor=132; target=pvc; name=Intel Data Center GPU Max 1550"/>
<info name="gpurunGPU" value="vendor=Intel; pci=0001:42:00.0; partition=1; near_cpus=52-103,156-207; device_id=3030; minor=132; target=pvc; name=Intel Data Center GPU Max 1550"/>
<info name="gpurunGPU" value="vendor=Intel; pci=0001:6c:00.0; near_cpus=52-103,156-207; device_id=3030; minor=133; target=pvc; name=Intel Data Center GPU Max 1550"/>
<info name="gpurunGPU" value="vendor=Intel; pci=0001:6c:00.0; partition=1; near_cpus=52-103,156-207; device_id=3030; minor=133; target=pvc; name=Intel Data Center GPU Max 1550"/>
<info name="gpurunNIC" value="kind=Slingshot; name=cxi0; pci=0000:96:00.0; near_cpus=0-51,104-155"/>
<info name="gpurunNIC" value="kind=Slingshot; name=cxi1; pci=0000:9a:00.0; near_cpus=0-51,104-155"/>
<info name="gpurunNIC" value="kind=Slingshot; name=cxi2; pci=0000:be:00.0; near_cpus=0-51,104-155"/>
<info name="gpurunNIC" value="kind=Slingshot; name=cxi3; pci=0000:c2:00.0; near_cpus=0-51,104-155"/>
<info name="gpurunNIC" value="kind=Slingshot; name=cxi4; pci=0001:96:00.0; near_cpus=52-103,156-207"/>
<info name="gpurunNIC" value="kind=Slingshot; name=cxi5; pci=0001:9a:00.0; near_cpus=52-103,156-207"/>
<info name="gpurunNIC" value="kind=Slingshot; name=cxi6; pci=0001:be:00.0; near_cpus=52-103,156-207"/>
<info name="gpurunNIC" value="kind=Slingshot; name=cxi7; pci=0001:c2:00.0; near_cpus=52-103,156-207"/>
<object type="Package" os_index="0" cpuset="0x0fffffff,0xffffff00,,0x000fffff,0xffffffff" complete_cpuset="0x0fffffff,0xffffff00,,0x000fffff,0xffffffff" nodeset="0x00000005" complete_nodeset="0x00000005" gp_index="3">
<object type="NUMANode" os_index="0" cpuset="0x0fffffff,0xffffff00,,0x000fffff,0xffffffff" complete_cpuset="0x0fffffff,0xffffff00,,0x000fffff,0xffffffff" nodeset="0x00000001" complete_nodeset="0x00000001" gp_index="526" local_memory="137438953472">
</object>
<object type="NUMANode" os_index="2" cpuset="0x0fffffff,0xffffff00,,0x000fffff,0xffffffff" complete_cpuset="0x0fffffff,0xffffff00,,0x000fffff,0xffffffff" nodeset="0x00000004" complete_nodeset="0x00000004" gp_index="528" local_memory="137438953472">
</object>
<object type="L3Cache" os_index="0" cpuset="0x0fffffff,0xffffff00,,0x000fffff,0xffffffff" complete_cpuset="0x0fffffff,0xffffff00,,0x000fffff,0xffffffff" nodeset="0x00000005" complete_nodeset="0x00000005" gp_index="7" cache_size="33554432" depth="3" cache_type="0">
<object type="Core" os_index="0" cpuset="0x00000100,,,0x00000001" complete_cpuset="0x00000100,,,0x00000001" nodeset="0x00000005" complete_nodeset="0x00000005" gp_index="2">
<object type="PU" os_index="0" cpuset="0x00000001" complete_cpuset="0x00000001" nodeset="0x00000005" complete_nodeset="0x00000005" gp_index="4"/>
<object type="PU" os_index="104" cpuset="0x00000100,,,0x0" complete_cpuset="0x00000100,,,0x0" nodeset="0x00000005" complete_nodeset="0x00000005" gp_index="422"/>
</object>
<object type="Core" os_index="1" cpuset="0x00000200,,,0x00000002" complete_cpuset="0x00000200,,,0x00000002" nodeset="0x00000005" complete_nodeset="0x00000005" gp_index="8">
<object type="PU" os_index="1" cpuset="0x00000002" complete_cpuset="0x00000002" nodeset="0x00000005" complete_nodeset="0x00000005" gp_index="9"/>
<object type="PU" os_index="105" cpuset="0x00000200,,,0x0" complete_cpuset="0x00000200,,,0x0" nodeset="0x00000005" complete_nodeset="0x00000005" gp_index="423"/>
</object>
<object type="Core" os_index="2" cpuset="0x00000400,,,0x00000004" complete_cpuset="0x00000400,,,0x00000004" nodeset="0x00000005" complete_nodeset="0x00000005" gp_index="12">
<object type="PU" os_index="2" cpuset="0x00000004" complete_cpuset="0x00000004" nodeset="0x00000005" complete_nodeset="0x00000005" gp_index="13"/>
<object type="PU" os_index="106" cpuset="0x00000400,,,0x0" complete_cpuset="0x00000400,,,0x0" nodeset="0x00000005" complete_nodeset="0x00000005" gp_index="424"/>
</object>
<object type="Core" os_index="3" cpuset="0x00000800,,,0x00000008" complete_cpuset="0x00000800,,,0x00000008" nodeset="0x00000005" complete_nodeset="0x00000005" gp_index="16">
<object type="PU" os_index="3" cpuset="0x00000008" complete_cpuset="0x00000008" nodeset="0x00000005" complete_nodeset="0x00000005" gp_index="17"/>
<object type="PU" os_index="107" cpuset="0x00000800,,,0x0" complete_cpuset="0x00000800,,,0x0" nodeset="0x00000005" complete_nodeset="0x00000005" gp_index="425"/>
</object>
<object type="Core" os_index="4" cpuset="0x00001000,,,0x00000010" complete_cpuset="0x00001000,,,0x00000010" nodeset="0x00000005" complete_nodeset="0x00000005" gp_index="20">
<object type="PU" os_index="4" cpuset="0x00000010" complete_cpuset="0x00000010" nodeset="0x00000005" complete_nodeset="0x00000005" gp_index="21"/>
<object type="PU" os_index="108" cpuset="0x00001000,,,0x0" complete_cpuset="0x00001000,,,0x0" nodeset="0x00000005" complete_nodeset="0x00000005" gp_index="426"/>
</object>
<object type="Core" os_index="5" cpuset="0x00002000,,,0x00000020" complete_cpuset="0x00002000,,,0x00000020" nodeset="0x00000005" complete_nodeset="0x00000005" gp_index="24">
<object type="PU" os_index="5" cpuset="0x00000020" complete_cpuset="0x00000020" nodeset="0x00000005" complete_nodeset="0x00000005" gp_index="25"/>
<object type="PU" os_index="109" cpuset="0x00002000,,,0x0" complete_cpuset="0x00002000,,,0x0" nodeset="0x00000005" complete_nodeset="0x00000005" gp_index="427"/>
</object>
<object type="Core" os_index="6" cpuset="0x00004000,,,0x00000040" complete_cpuset="0x00004000,,,0x00000040" nodeset="0x00000005" complete_nodeset="0x00000005" gp_index="28">
<object type="PU" os_index="6" cpuset="0x00000040" complete_cpuset="0x00000040" nodeset="0x00000005" complete_nodeset="0x00000005" gp_index="29"/>
<object type="PU" os_index="110" cpuset="0x00004000,,,0x0" complete_cpuset="0x00004000,,,0x0" nodeset="0x00000005" complete_nodeset="0x00000005" gp_index="428"/>
</object>
<object type="Core" os_index="7" cpuset="0x00008000,,,0x00000080" complete_cpuset="0x00008000,,,0x00000080" nodeset="0x00000005" complete_nodeset="0x00000005" gp_index="32">
<object type="PU" os_index="7" cpuset="0x00000080" complete_cpuset="0x00000080" nodeset="0x00000005" complete_nodeset="0x00000005" gp_index="33"/>
<object type="PU" os_index="111" cpuset="0x00008000,,,0x0" complete_cpuset="0x00008000,,,0x0" nodeset="0x00000005" complete_nodeset="0x00000005" gp_index="429"/>
</object>
<object type="Core" os_index="8" cpuset="0x00010000,,,0x00000100" complete_cpuset="0x00010000,,,0x00000100" nodeset="0x00000005" complete_nodeset="0x00000005" gp_index="36">
<object type="PU" os_index="8" cpuset="0x00000100" complete_cpuset="0x00000100" nodeset="0x00000005" complete_nodeset="0x00000005" gp_index="37"/>
<object type="PU" os_index="112" cpuset="0x00010000,,,0x0" complete_cpuset="0x00010000,,,0x0" nodeset="0x00000005" complete_nodeset="0x00000005" gp_index="430"/>
</object>
<object type="Core" os_index="9" cpuset="0x00020000,,,0x00000200" complete_cpuset="0x00020000,,,0x00000200" nodeset="0x00000005" complete_nodeset="0x00000005" gp_index="40">
<object type="PU" os_index="9" cpuset="0x00000200" complete_cpuset="0x00000200" nodeset="0x00000005" complete_nodeset="0x00000005" gp_index="41"/>
<object type="PU" os_index="113" cpuset="0x00020000,,,0x0" complete_cpuset="0x00020000,,,0x0" nodeset="0x00000005" complete_nodeset="0x00000005" gp_index="431"/>
</object>
<object type="Core" os_index="10" cpuset="0x00040000,,,0x00000400" complete_cpuset="0x00040000,,,0x00000400" nodeset="0x00000005" complete_nodeset="0x00000005" gp_index="44">
<object type="PU" os_index="10" cpuset="0x00000400" complete_cpuset="0x00000400" nodeset="0x00000005" complete_nodeset="0x00000005" gp_index="45"/>
<object type="PU" os_index="114" cpuset="0x00040000,,,0x0" complete_cpuset="0x00040000,,,0x0" nodeset="0x00000005" complete_nodeset="0x00000005" gp_index="432"/>
</object>
<object type="Core" os_index="11" cpuset="0x00080000,,,0x00000800" complete_cpuset="0x00080000,,,0x00000800" nodeset="0x00000005" complete_nodeset="0x00000005" gp_index="48">
<object type="PU" os_index="11" cpuset="0x00000800" complete_cpuset="0x00000800" nodeset="0x00000005" complete_nodeset="0x00000005" gp_index="49"/>
<object type="PU" os_index="115" cpuset="0x00080000,,,0x0" complete_cpuset="0x00080000,,,0x0" nodeset="0x00000005" complete_nodeset="0x00000005" gp_index="433"/>
</object>
<object type="Core" os_index="12" cpuset="0x00100000,,,0x00001000" complete_cpuset="0x00100000,,,0x00001000" nodeset="0x00000005" complete_nodeset="0x00000005" gp_index="52">
<object type="PU" os_index="12" cpuset="0x00001000" complete_cpuset="0x00001000" nodeset="0x00000005" complete_nodeset="0x00000005" gp_index="53"/>
<object type="PU" os_index="116" cpuset="0x00100000,,,0x0" complete_cpuset="0x00100000,,,0x0" nodeset="0x00000005" complete_nodeset="0x00000005" gp_index="434"/>
</object>
<object type="Core" os_index="13" cpuset="0x00200000,,,0x00002000" complete_cpuset="0x00200000,,,0x00002000" nodeset="0x00000005" complete_nodeset="0x00000005" gp_index="56">
<object type="PU" os_index="13" cpuset="0x00002000" complete_cpuset="0x00002000" nodeset="0x00000005" complete_nodeset="0x00000005" gp_index="57"/>
<object type="PU" os_index="117" cpuset="0x00200000,,,0x0" complete_cpuset="0x00200000,,,0x0" nodeset="0x00000005" complete_nodeset="0x00000005" gp_index="435"/>
</object>
<object type="Core" os_index="14" cpuset="0x00400000,,,0x00004000" complete_cpuset="0x00400000,,,0x00004000" nodeset="0x00000005" complete_nodeset="0x00000005" gp_index="60">
<object type="PU" os_index="14" cpuset="0x00004000" complete_cpuset="0x00004000" nodeset="0x00000005" complete_nodeset="0x00000005" gp_index="61"/>
<object type="PU" os_index="118" cpuset="0x00400000,,,0x0" complete_cpuset="0x00400000,,,0x0" nodeset="0x00000005" complete_nodeset="0x00000005" gp_index="436"/>
</object>
<object type="Core" os_index="15" cpuset="0x00800000,,,0x00008000" complete_cpuset="0x00800000,,,0x00008000" nodeset="0x00000005" complete_nodeset="0x00000005" gp_index="64">
<object type="PU" os_index="15" cpuset="0x00008000" complete_cpuset="0x00008000" nodeset="0x00000005" complete_nodeset="0x00000005" gp_index="65"/>
<object type="PU" os_index="119" cpuset="0x00800000,,,0x0" complete_cpuset="0x00800000,,,0x0" nodeset="0x00000005" complete_nodeset="0x00000005" gp_index="437"/>
</object>
<object type="Core" os_index="16" cpuset="0x01000000,,,0x00010000" complete_cpuset="0x01000000,,,0x00010000" nodeset="0x00000005" complete_nodeset="0x00000005" gp_index="68">
<object type="PU" os_index="16" cpuset="0x00010000" complete_cpuset="0x00010000" nodeset="0x00000005" complete_nodeset="0x00000005" gp_index="69"/>
<object type="PU" os_index="120" cpuset="0x01000000,,,0x0" complete_cpuset="0x01000000,,,0x0" nodeset="0x00000005" complete_nodeset="0x00000005" gp_index="438"/>
</object>
<object type="Core" os_index="17" cpuset="0x02000000,,,0x00020000" complete_cpuset="0x02000000,,,0x00020000" nodeset="0x00000005" complete_nodeset="0x00000005" gp_index="72">
<object type="PU" os_index="17" cpuset="0x00020000" complete_cpuset="0x00020000" nodeset="0x00000005" complete_nodeset="0x00000005" gp_index="73"/>
<object type="PU" os_index="121" cpuset="0x02000000,,,0x0" complete_cpuset="0x02000000,,,0x0" nodeset="0x00000005" complete_nodeset="0x00000005" gp_index="439"/>
</object>
<object type="Core" os_index="18" cpuset="0x04000000,,,0x00040000" complete_cpuset="0x04000000,,,0x00040000" nodeset="0x00000005" complete_nodeset="0x00000005" gp_index="76">
<object type="PU" os_index="18" cpuset="0x00040000" complete_cpuset="0x00040000" nodeset="0x00000005" complete_nodeset="0x00000005" gp_index="77"/>
<object type="PU" os_index="122" cpuset="0x04000000,,,0x0" complete_cpuset="0x04000000,,,0x0" nodeset="0x00000005" complete_nodeset="0x00000005" gp_index="440"/>
</object>
<object type="Core" os_index="19" cpuset="0x08000000,,,0x00080000" complete_cpuset="0x08000000,,,0x00080000" nodeset="0x00000005" complete_nodeset="0x00000005" gp_index="80">
<object type="PU" os_index="19" cpuset="0x00080000" complete_cpuset="0x00080000" nodeset="0x00000005" complete_nodeset="0x00000005" gp_index="81"/>
<object type="PU" os_index="123" cpuset="0x08000000,,,0x0" complete_cpuset="0x08000000,,,0x0" nodeset="0x00000005" complete_nodeset="0x00000005" gp_index="441"/>
</object>
<object type="Core" os_index="20" cpuset="0x10000000,,,0x00100000" complete_cpuset="0x10000000,,,0x00100000" nodeset="0x00000005" complete_nodeset="0x00000005" gp_index="84">
<object type="PU" os_index="20" cpuset="0x00100000" complete_cpuset="0x00100000" nodeset="0x00000005" complete_nodeset="0x00000005" gp_index="85"/>
<object type="PU" os_index="124" cpuset="0x10000000,,,0x0" complete_cpuset="0x10000000,,,0x0" nodeset="0x00000005" complete_nodeset="0x00000005" gp_index="442"/>
</object>
<object type="Core" os_index="21" cpuset="0x20000000,,,0x00200000" complete_cpuset="0x20000000,,,0x00200000" nodeset="0x00000005" complete_nodeset="0x00000005" gp_index="88">
<object type="PU" os_index="21" cpuset="0x00200000" complete_cpuset="0x00200000" nodeset="0x00000005" complete_nodeset="0x00000005" gp_index="89"/>
<object type="PU" os_index="125" cpuset="0x20000000,,,0x0" complete_cpuset="0x20000000,,,0x0" nodeset="0x00000005" complete_nodeset="0x00000005" gp_index="443"/>
</object>
<object type="Core" os_index="22" cpuset="0x40000000,,,0x00400000" complete_cpuset="0x40000000,,,0x00400000" nodeset="0x00000005" complete_nodeset="0x00000005" gp_index="92">
<object type="PU" os_index="22" cpuset="0x00400000" complete_cpuset="0x00400000" nodeset="0x00000005" complete_nodeset="0x00000005" gp_index="93"/>
<object type="PU" os_index="126" cpuset="0x40000000,,,0x0" complete_cpuset="0x40000000,,,0x0" nodeset="0x00000005" complete_nodeset="0x00000005" gp_index="444"/>
</object>
<object type="Core" os_index="23" cpuset="0x80000000,,,0x00800000" complete_cpuset="0x80000000,,,0x00800000" nodeset="0x00000005" complete_nodeset="0x00000005" gp_index="96">
<object type="PU" os_index="23" cpuset="0x00800000" complete_cpuset="0x00800000" nodeset="0x00000005" complete_nodeset="0x00000005" gp_index="97"/>
<object type="PU" os_index="127" cpuset="0x80000000,,,0x0" complete_cpuset="0x80000000,,,0x0" nodeset="0x00000005" complete_nodeset="0x00000005" gp_index="445"/>
</object>
<object type="Core" os_index="24" cpuset="0x00000001,,,,0x01000000" complete_cpuset="0x00000001,,,,0x01000000" nodeset="0x00000005" complete_nodeset="0x00000005" gp_index="100">
<object type="PU" os_index="24" cpuset="0x01000000" complete_cpuset="0x01000000" nodeset="0x00000005" complete_nodeset="0x00000005" gp_index="101"/>
<object type="PU" os_index="128" cpuset="0x00000001,,,,0x0" complete_cpuset="0x00000001,,,,0x0" nodeset="0x00000005" complete_nodeset="0x00000005" gp_index="446"/>
</object>
<object type="Core" os_index="25" cpuset="0x00000002,,,,0x02000000" complete_cpuset="0x00000002,,,,0x02000000" nodeset="0x00000005" complete_nodeset="0x00000005" gp_index="104">
<object type="PU" os_index="25" cpuset="0x02000000" complete_cpuset="0x02000000" nodeset="0x00000005" complete_nodeset="0x00000005" gp_index="105"/>
<object type="PU" os_index="129" cpuset="0x00000002,,,,0x0" complete_cpuset="0x00000002,,,,0x0" nodeset="0x00000005" complete_nodeset="0x00000005" gp_index="447"/>
</object>
<object type="Core" os_index="26" cpuset="0x00000004,,,,0x04000000" complete_cpuset="0x00000004,,,,0x04000000" nodeset="0x00000005" complete_nodeset="0x00000005" gp_index="108">
<object type="PU" os_index="26" cpuset="0x04000000" complete_cpuset="0x04000000" nodeset="0x00000005" complete_nodeset="0x00000005" gp_index="109"/>
<object type="PU" os_index="130" cpuset="0x00000004,,,,0x0" complete_cpuset="0x00000004,,,,0x0" nodeset="0x00000005" complete_nodeset="0x00000005" gp_index="448"/>
</object>
<object type="Core" os_index="27" cpuset="0x00000008,,,,0x08000000" complete_cpuset="0x00000008,,,,0x08000000" nodeset="0x00000005" complete_nodeset="0x00000005" gp_index="112">
<object type="PU" os_index="27" cpuset="0x08000000" complete_cpuset="0x08000000" nodeset="0x00000005" complete_nodeset="0x00000005" gp_index="113"/>
<object type="PU" os_index="131" cpuset="0x00000008,,,,0x0" complete_cpuset="0x00000008,,,,0x0" nodeset="0x00000005" complete_nodeset="0x00000005" gp_index="449"/>
</object>
<object type="Core" os_index="28" cpuset="0x00000010,,,,0x10000000" complete_cpuset="0x00000010,,,,0x10000000" nodeset="0x00000005" complete_nodeset="0x00000005" gp_index="116">
<object type="PU" os_index="28" cpuset="0x10000000" complete_cpuset="0x10000000" nodeset="0x00000005" complete_nodeset="0x00000005" gp_index="117"/>
<object type="PU" os_index="132" cpuset="0x00000010,,,,0x0" complete_cpuset="0x00000010,,,,0x0" nodeset="0x00000005" complete_nodeset="0x00000005" gp_index="450"/>
</object>
<object type="Core" os_index="29" cpuset="0x00000020,,,,0x20000000" complete_cpuset="0x00000020,,,,0x20000000" nodeset="0x00000005" complete_nodeset="0x00000005" gp_index="120">
<object type="PU" os_index="29" cpuset="0x20000000" complete_cpuset="0x20000000" nodeset="0x00000005" complete_nodeset="0x00000005" gp_index="121"/>
<object type="PU" os_index="133" cpuset="0x00000020,,,,0x0" complete_cpuset="0x00000020,,,,0x0" nodeset="0x00000005" complete_nodeset="0x00000005" gp_index="451"/>
</object>
<object type="Core" os_index="30" cpuset="0x00000040,,,,0x40000000" complete_cpuset="0x00000040,,,,0x40000000" nodeset="0x00000005" complete_nodeset="0x00000005" gp_index="124">
<object type="PU" os_index="30" cpuset="0x40000000" complete_cpuset="0x40000000" nodeset="0x00000005" complete_nodeset="0x00000005" gp_index="125"/>
<object type="PU" os_index="134" cpuset="0x00000040,,,,0x0" complete_cpuset="0x00000040,,,,0x0" nodeset="0x00000005" complete_nodeset="0x00000005" gp_index="452"/>
</object>
<object type="Core" os_index="31" cpuset="0x00000080,,,,0x80000000" complete_cpuset="0x00000080,,,,0x80000000" nodeset="0x00000005" complete_nodeset="0x00000005" gp_index="128">
<object type="PU" os_index="31" cpuset="0x80000000" complete_cpuset="0x80000000" nodeset="0x00000005" complete_nodeset="0x00000005" gp_index="129"/>
<object type="PU" os_index="135" cpuset="0x00000080,,,,0x0" complete_cpuset="0x00000080,,,,0x0" nodeset="0x00000005" complete_nodeset="0x00000005" gp_index="453"/>
</object>
<object type="Core" os_index="32" cpuset="0x00000100,,,0x00000001,0x0" complete_cpuset="0x00000100,,,0x00000001,0x0" nodeset="0x00000005" complete_nodeset="0x00000005" gp_index="132">
<object type="PU" os_index="32" cpuset="0x00000001,0x0" complete_cpuset="0x00000001,0x0" nodeset="0x00000005" complete_nodeset="0x00000005" gp_index="133"/>
<object type="PU" os_index="136" cpuset="0x00000100,,,,0x0" complete_cpuset="0x00000100,,,,0x0" nodeset="0x00000005" complete_nodeset="0x00000005" gp_index="454"/>
</object>
<object type="Core" os_index="33" cpuset="0x00000200,,,0x00000002,0x0" complete_cpuset="0x00000200,,,0x00000002,0x0" nodeset="0x00000005" complete_nodeset="0x00000005" gp_index="136">
<object type="PU" os_index="33" cpuset="0x00000002,0x0" complete_cpuset="0x00000002,0x0" nodeset="0x00000005" complete_nodeset="0x00000005" gp_index="137"/>
<object type="PU" os_index="137" cpuset="0x00000200,,,,0x0" complete_cpuset="0x00000200,,,,0x0" nodeset="0x00000005" complete_nodeset="0x00000005" gp_index="455"/>
</object>
<object type="Core" os_index="34" cpuset="0x00000400,,,0x00000004,0x0" complete_cpuset="0x00000400,,,0x00000004,0x0" nodeset="0x00000005" complete_nodeset="0x00000005" gp_index="140">
<object type="PU" os_index="34" cpuset="0x00000004,0x0" complete_cpuset="0x00000004,0x0" nodeset="0x00000005" complete_nodeset="0x00000005" gp_index="141"/>
<object type="PU" os_index="138" cpuset="0x00000400,,,,0x0" complete_cpuset="0x00000400,,,,0x0" nodeset="0x00000005" complete_nodeset="0x00000005" gp_index="456"/>
</object>
<object type="Core" os_index="35" cpuset="0x00000800,,,0x00000008,0x0" complete_cpuset="0x00000800,,,0x00000008,0x0" nodeset="0x00000005" complete_nodeset="0x00000005" gp_index="144">
<object type="PU" os_index="35" cpuset="0x00000008,0x0" complete_cpuset="0x00000008,0x0" nodeset="0x00000005" complete_nodeset="0x00000005" gp_index="145"/>
<object type="PU" os_index="139" cpuset="0x00000800,,,,0x0" complete_cpuset="0x00000800,,,,0x0" nodeset="0x00000005" complete_nodeset="0x00000005" gp_index="457"/>
</object>
<object type="Core" os_index="36" cpuset="0x00001000,,,0x00000010,0x0" complete_cpuset="0x00001000,,,0x00000010,0x0" nodeset="0x00000005" complete_nodeset="0x00000005" gp_index="148">
<object type="PU" os_index="36" cpuset="0x00000010,0x0" complete_cpuset="0x00000010,0x0" nodeset="0x00000005" complete_nodeset="0x00000005" gp_index="149"/>
<object type="PU" os_index="140" cpuset="0x00001000,,,,0x0" complete_cpuset="0x00001000,,,,0x0" nodeset="0x00000005" complete_nodeset="0x00000005" gp_index="458"/>
</object>
<object type="Core" os_index="37" cpuset="0x00002000,,,0x00000020,0x0" complete_cpuset="0x00002000,,,0x00000020,0x0" nodeset="0x00000005" complete_nodeset="0x00000005" gp_index="152">
<object type="PU" os_index="37" cpuset="0x00000020,0x0" complete_cpuset="0x00000020,0x0" nodeset="0x00000005" complete_nodeset="0x00000005" gp_index="153"/>
<object type="PU" os_index="141" cpuset="0x00002000,,,,0x0" complete_cpuset="0x00002000,,,,0x0" nodeset="0x00000005" complete_nodeset="0x00000005" gp_index="459"/>
</object>
<object type="Core" os_index="38" cpuset="0x00004000,,,0x00000040,0x0" complete_cpuset="0x00004000,,,0x00000040,0x0" nodeset="0x00000005" complete_nodeset="0x00000005" gp_index="156">
<object type="PU" os_index="38" cpuset="0x00000040,0x0" complete_cpuset="0x00000040,0x0" nodeset="0x00000005" complete_nodeset="0x00000005" gp_index="157"/>
<object type="PU" os_index="142" cpuset="0x00004000,,,,0x0" complete_cpuset="0x00004000,,,,0x0" nodeset="0x00000005" complete_nodeset="0x00000005" gp_index="460"/>
</object>
<object type="Core" os_index="39" cpuset="0x00008000,,,0x00000080,0x0" complete_cpuset="0x00008000,,,0x00000080,0x0" nodeset="0x00000005" complete_nodeset="0x00000005" gp_index="160">
<object type="PU" os_index="39" cpuset="0x00000080,0x0" complete_cpuset="0x00000080,0x0" nodeset="0x00000005" complete_nodeset="0x00000005" gp_index="161"/>
<object type="PU" os_index="143" cpuset="0x00008000,,,,0x0" complete_cpuset="0x00008000,,,,0x0" nodeset="0x00000005" complete_nodeset="0x00000005" gp_index="461"/>
</object>
<object type="Core" os_index="40" cpuset="0x00010000,,,0x00000100,0x0" complete_cpuset="0x00010000,,,0x00000100,0x0" nodeset="0x00000005" complete_nodeset="0x00000005" gp_index="164">
<object type="PU" os_index="40" cpuset="0x00000100,0x0" complete_cpuset="0x00000100,0x0" nodeset="0x00000005" complete_nodeset="0x00000005" gp_index="165"/>
<object type="PU" os_index="144" cpuset="0x00010000,,,,0x0" complete_cpuset="0x00010000,,,,0x0" nodeset="0x00000005" complete_nodeset="0x00000005" gp_index="462"/>
</object>
<object type="Core" os_index="41" cpuset="0x00020000,,,0x00000200,0x0" complete_cpuset="0x00020000,,,0x00000200,0x0" nodeset="0x00000005" complete_nodeset="0x00000005" gp_index="168">
<object type="PU" os_index="41" cpuset="0x00000200,0x0" complete_cpuset="0x00000200,0x0" nodeset="0x00000005" complete_nodeset="0x00000005" gp_index="169"/>
<object type="PU" os_index="145" cpuset="0x00020000,,,,0x0" complete_cpuset="0x00020000,,,,0x0" nodeset="0x00000005" complete_nodeset="0x00000005" gp_index="463"/>
</object>
<object type="Core" os_index="42" cpuset="0x00040000,,,0x00000400,0x0" complete_cpuset="0x00040000,,,0x00000400,0x0" nodeset="0x00000005" complete_nodeset="0x00000005" gp_index="172">
<object type="PU" os_index="42" cpuset="0x00000400,0x0" complete_cpuset="0x00000400,0x0" nodeset="0x00000005" complete_nodeset="0x00000005" gp_index="173"/>
<object type="PU" os_index="146" cpuset="0x00040000,,,,0x0" complete_cpuset="0x00040000,,,,0x0" nodeset="0x00000005" complete_nodeset="0x00000005" gp_index="464"/>
</object>
<object type="Core" os_index="43" cpuset="0x00080000,,,0x00000800,0x0" complete_cpuset="0x00080000,,,0x00000800,0x0" nodeset="0x00000005" complete_nodeset="0x00000005" gp_index="176">
<object type="PU" os_index="43" cpuset="0x00000800,0x0" complete_cpuset="0x00000800,0x0" nodeset="0x00000005" complete_nodeset="0x00000005" gp_index="177"/>
<object type="PU" os_index="147" cpuset="0x00080000,,,,0x0" complete_cpuset="0x00080000,,,,0x0" nodeset="0x00000005" complete_nodeset="0x00000005" gp_index="465"/>
</object>
<object type="Core" os_index="44" cpuset="0x00100000,,,0x00001000,0x0" complete_cpuset="0x00100000,,,0x00001000,0x0" nodeset="0x00000005" complete_nodeset="0x00000005" gp_index="180">
<object type="PU" os_index="44" cpuset="0x00001000,0x0" complete_cpuset="0x00001000,0x0" nodeset="0x00000005" complete_nodeset="0x00000005" gp_index="181"/>
<object type="PU" os_index="148" cpuset="0x00100000,,,,0x0" complete_cpuset="0x00100000,,,,0x0" nodeset="0x00000005" complete_nodeset="0x00000005" gp_index="466"/>
</object>
<object type="Core" os_index="45" cpuset="0x00200000,,,0x00002000,0x0" complete_cpuset="0x00200000,,,0x00002000,0x0" nodeset="0x00000005" complete_nodeset="0x00000005" gp_index="184">
<object type="PU" os_index="45" cpuset="0x00002000,0x0" complete_cpuset="0x00002000,0x0" nodeset="0x00000005" complete_nodeset="0x00000005" gp_index="185"/>
<object type="PU" os_index="149" cpuset="0x00200000,,,,0x0" complete_cpuset="0x00200000,,,,0x0" nodeset="0x00000005" complete_nodeset="0x00000005" gp_index="467"/>
</object>
<object type="Core" os_index="46" cpuset="0x00400000,,,0x00004000,0x0" complete_cpuset="0x00400000,,,0x00004000,0x0" nodeset="0x00000005" complete_nodeset="0x00000005" gp_index="188">
<object type="PU" os_index="46" cpuset="0x00004000,0x0" complete_cpuset="0x00004000,0x0" nodeset="0x00000005" complete_nodeset="0x00000005" gp_index="189"/>
<object type="PU" os_index="150" cpuset="0x00400000,,,,0x0" complete_cpuset="0x00400000,,,,0x0" nodeset="0x00000005" complete_nodeset="0x00000005" gp_index="468"/>
</object>
<object type="Core" os_index="47" cpuset="0x00800000,,,0x00008000,0x0" complete_cpuset="0x00800000,,,0x00008000,0x0" nodeset="0x00000005" complete_nodeset="0x00000005" gp_index="192">
<object type="PU" os_index="47" cpuset="0x00008000,0x0" complete_cpuset="0x00008000,0x0" nodeset="0x00000005" complete_nodeset="0x00000005" gp_index="193"/>
<object type="PU" os_index="151" cpuset="0x00800000,,,,0x0" complete_cpuset="0x00800000,,,,0x0" nodeset="0x00000005" complete_nodeset="0x00000005" gp_index="469"/>
</object>
<object type="Core" os_index="48" cpuset="0x01000000,,,0x00010000,0x0" complete_cpuset="0x01000000,,,0x00010000,0x0" nodeset="0x00000005" complete_nodeset="0x00000005" gp_index="196">
<object type="PU" os_index="48" cpuset="0x00010000,0x0" complete_cpuset="0x00010000,0x0" nodeset="0x00000005" complete_nodeset="0x00000005" gp_index="197"/>
<object type="PU" os_index="152" cpuset="0x01000000,,,,0x0" complete_cpuset="0x01000000,,,,0x0" nodeset="0x00000005" complete_nodeset="0x00000005" gp_index="470"/>
</object>
<object type="Core" os_index="49" cpuset="0x02000000,,,0x00020000,0x0" complete_cpuset="0x02000000,,,0x00020000,0x0" nodeset="0x00000005" complete_nodeset="0x00000005" gp_index="200">
<object type="PU" os_index="49" cpuset="0x00020000,0x0" complete_cpuset="0x00020000,0x0" nodeset="0x00000005" complete_nodeset="0x00000005" gp_index="201"/>
<object type="PU" os_index="153" cpuset="0x02000000,,,,0x0" complete_cpuset="0x02000000,,,,0x0" nodeset="0x00000005" complete_nodeset="0x00000005" gp_index="471"/>
</object>
<object type="Core" os_index="50" cpuset="0x04000000,,,0x00040000,0x0" complete_cpuset="0x04000000,,,0x00040000,0x0" nodeset="0x00000005" complete_nodeset="0x00000005" gp_index="204">
<object type="PU" os_index="50" cpuset="0x00040000,0x0" complete_cpuset="0x00040000,0x0" nodeset="0x00000005" complete_nodeset="0x00000005" gp_index="205"/>
<object type="PU" os_index="154" cpuset="0x04000000,,,,0x0" complete_cpuset="0x04000000,,,,0x0" nodeset="0x00000005" complete_nodeset="0x00000005" gp_index="472"/>
</object>
<object type="Core" os_index="51" cpuset="0x08000000,,,0x00080000,0x0" complete_cpuset="0x08000000,,,0x00080000,0x0" nodeset="0x00000005" complete_nodeset="0x00000005" gp_index="208">
<object type="PU" os_index="51" cpuset="0x00080000,0x0" complete_cpuset="0x00080000,0x0" nodeset="0x00000005" complete_nodeset="0x00000005" gp_index="209"/>
<object type="PU" os_index="155" cpuset="0x08000000,,,,0x0" complete_cpuset="0x08000000,,,,0x0" nodeset="0x00000005" complete_nodeset="0x00000005" gp_index="473"/>
</object>
</object>
<object type="Bridge" gp_index="560" bridge_type="0-1" depth="0" bridge_pci="0000:[14-18]">
<object type="Bridge" gp_index="547" bridge_type="1-1" depth="1" bridge_pci="0000:[18-18]" pci_busid="0000:14:04.1" pci_type="0604 [1022:1483] [1022:0000] 00">
<object type="PCIDev" gp_index="557" pci_busid="0000:18:00.0" pci_type="0380 [8086:0bd6] [8086:0000] 00"/>
</object>
</object>
<object type="Bridge" gp_index="561" bridge_type="0-1" depth="0" bridge_pci="0000:[40-42]">
<object type="Bridge" gp_index="543" bridge_type="1-1" depth="1" bridge_pci="0000:[42-42]" pci_busid="0000:40:02.1" pci_type="0604 [1022:1483] [1022:0000] 00">
<object type="PCIDev" gp_index="556" pci_busid="0000:42:00.0" pci_type="0380 [8086:0bd6] [8086:0000] 00"/>
</object>
</object>
<object type="Bridge" gp_index="562" bridge_type="0-1" depth="0" bridge_pci="0000:[68-6c]">
<object type="Bridge" gp_index="542" bridge_type="1-1" depth="1" bridge_pci="0000:[6c-6c]" pci_busid="0000:68:04.1" pci_type="0604 [1022:1483] [1022:0000] 00">
<object type="PCIDev" gp_index="541" pci_busid="0000:6c:00.0" pci_type="0380 [8086:0bd6] [8086:0000] 00"/>
</object>
</object>
<object type="Bridge" gp_index="563" bridge_type="0-1" depth="0" bridge_pci="0000:[94-96]">
<object type="Bridge" gp_index="545" bridge_type="1-1" depth="1" bridge_pci="0000:[96-96]" pci_busid="0000:94:02.1" pci_type="0604 [1022:1483] [1022:0000] 00">
<object type="PCIDev" gp_index="549" pci_busid="0000:96:00.0" pci_type="0200 [17db:0501] [17db:0000] 00"/>
</object>
</object>
<object type="Bridge" gp_index="564" bridge_type="0-1" depth="0" bridge_pci="0000:[98-9a]">
<object type="Bridge" gp_index="554" bridge_type="1-1" depth="1" bridge_pci="0000:[9a-9a]" pci_busid="0000:98:02.1" pci_type="0604 [1022:1483] [1022:0000] 00">
<object type="PCIDev" gp_index="555" pci_busid="0000:9a:00.0" pci_type="0200 [17db:0501] [17db:0000] 00"/>
</object>
</object>
<object type="Bridge" gp_index="565" bridge_type="0-1" depth="0" bridge_pci="0000:[bc-be]">
<object type="Bridge" gp_index="536" bridge_type="1-1" depth="1" bridge_pci="0000:[be-be]" pci_busid="0000:bc:02.1" pci_type="0604 [1022:1483] [1022:0000] 00">
<object type="PCIDev" gp_index="546" pci_busid="0000:be:00.0" pci_type="0200 [17db:0501] [17db:0000] 00"/>
</object>
</object>
<object type="Bridge" gp_index="566" bridge_type="0-1" depth="0" bridge_pci="0000:[c0-c2]">
<object type="Bridge" gp_index="550" bridge_type="1-1" depth="1" bridge_pci="0000:[c2-c2]" pci_busid="0000:c0:02.1" pci_type="0604 [1022:1483] [1022:0000] 00">
<object type="PCIDev" gp_index="540" pci_busid="0000:c2:00.0" pci_type="0200 [17db:0501] [17db:0000] 00"/>
</object>
</object>
</object>
<object type="Package" os_index="1" cpuset="0x0000ffff,0xffffffff,0xf0000000,0x000000ff,0xffffffff,0xfff00000,0x0" complete_cpuset="0x0000ffff,0xffffffff,0xf0000000,0x000000ff,0xffffffff,0xfff00000,0x0" nodeset="0x0000000a" complete_nodeset="0x0000000a" gp_index="213">
<object type="NUMANode" os_index="1" cpuset="0x0000ffff,0xffffffff,0xf0000000,0x000000ff,0xffffffff,0xfff00000,0x0" complete_cpuset="0x0000ffff,0xffffffff,0xf0000000,0x000000ff,0xffffffff,0xfff00000,0x0" nodeset="0x00000002" complete_nodeset="0x00000002" gp_index="527" local_memory="137438953472">
</object>
<object type="NUMANode" os_index="3" cpuset="0x0000ffff,0xffffffff,0xf0000000,0x000000ff,0xffffffff,0xfff00000,0x0" complete_cpuset="0x0000ffff,0xffffffff,0xf0000000,0x000000ff,0xffffffff,0xfff00000,0x0" nodeset="0x00000008" complete_nodeset="0x00000008" gp_index="529" local_memory="137438953472">
</object>
<object type="L3Cache" os_index="1" cpuset="0x0000ffff,0xffffffff,0xf0000000,0x000000ff,0xffffffff,0xfff00000,0x0" complete_cpuset="0x0000ffff,0xffffffff,0xf0000000,0x000000ff,0xffffffff,0xfff00000,0x0" nodeset="0x0000000a" complete_nodeset="0x0000000a" gp_index="217" cache_size="33554432" depth="3" cache_type="0">
<object type="Core" os_index="0" cpuset="0x10000000,,,0x00100000,0x0" complete_cpuset="0x10000000,,,0x00100000,0x0" nodeset="0x0000000a" complete_nodeset="0x0000000a" gp_index="212">
<object type="PU" os_index="52" cpuset="0x00100000,0x0" complete_cpuset="0x00100000,0x0" nodeset="0x0000000a" complete_nodeset="0x0000000a" gp_index="214"/>
<object type="PU" os_index="156" cpuset="0x10000000,,,,0x0" complete_cpuset="0x10000000,,,,0x0" nodeset="0x0000000a" complete_nodeset="0x0000000a" gp_index="474"/>
</object>
<object type="Core" os_index="1" cpuset="0x20000000,,,0x00200000,0x0" complete_cpuset="0x20000000,,,0x00200000,0x0" nodeset="0x0000000a" complete_nodeset="0x0000000a" gp_index="218">
<object type="PU" os_index="53" cpuset="0x00200000,0x0" complete_cpuset="0x00200000,0x0" nodeset="0x0000000a" complete_nodeset="0x0000000a" gp_index="219"/>
<object type="PU" os_index="157" cpuset="0x20000000,,,,0x0" complete_cpuset="0x20000000,,,,0x0" nodeset="0x0000000a" complete_nodeset="0x0000000a" gp_index="475"/>
</object>
<object type="Core" os_index="2" cpuset="0x40000000,,,0x00400000,0x0" complete_cpuset="0x40000000,,,0x00400000,0x0" nodeset="0x0000000a" complete_nodeset="0x0000000a" gp_index="222">
<object type="PU" os_index="54" cpuset="0x00400000,0x0" complete_cpuset="0x00400000,0x0" nodeset="0x0000000a" complete_nodeset="0x0000000a" gp_index="223"/>
<object type="PU" os_index="158" cpuset="0x40000000,,,,0x0" complete_cpuset="0x40000000,,,,0x0" nodeset="0x0000000a" complete_nodeset="0x0000000a" gp_index="476"/>
</object>
<object type="Core" os_index="3" cpuset="0x80000000,,,0x00800000,0x0" complete_cpuset="0x80000000,,,0x00800000,0x0" nodeset="0x0000000a" complete_nodeset="0x0000000a" gp_index="226">
<object type="PU" os_index="55" cpuset="0x00800000,0x0" complete_cpuset="0x00800000,0x0" nodeset="0x0000000a" complete_nodeset="0x0000000a" gp_index="227"/>
<object type="PU" os_index="159" cpuset="0x80000000,,,,0x0" complete_cpuset="0x80000000,,,,0x0" nodeset="0x0000000a" complete_nodeset="0x0000000a" gp_index="477"/>
</object>
<object type="Core" os_index="4" cpuset="0x00000001,,,,0x01000000,0x0" complete_cpuset="0x00000001,,,,0x01000000,0x0" nodeset="0x0000000a" complete_nodeset="0x0000000a" gp_index="230">
<object type="PU" os_index="56" cpuset="0x01000000,0x0" complete_cpuset="0x01000000,0x0" nodeset="0x0000000a" complete_nodeset="0x0000000a" gp_index="231"/>
<object type="PU" os_index="160" cpuset="0x00000001,,,,,0x0" complete_cpuset="0x00000001,,,,,0x0" nodeset="0x0000000a" complete_nodeset="0x0000000a" gp_index="478"/>
</object>
<object type="Core" os_index="5" cpuset="0x00000002,,,,0x02000000,0x0" complete_cpuset="0x00000002,,,,0x02000000,0x0" nodeset="0x0000000a" complete_nodeset="0x0000000a" gp_index="234">
<object type="PU" os_index="57" cpuset="0x02000000,0x0" complete_cpuset="0x02000000,0x0" nodeset="0x0000000a" complete_nodeset="0x0000000a" gp_index="235"/>
<object type="PU" os_index="161" cpuset="0x00000002,,,,,0x0" complete_cpuset="0x00000002,,,,,0x0" nodeset="0x0000000a" complete_nodeset="0x0000000a" gp_index="479"/>
</object>
<object type="Core" os_index="6" cpuset="0x00000004,,,,0x04000000,0x0" complete_cpuset="0x00000004,,,,0x04000000,0x0" nodeset="0x0000000a" complete_nodeset="0x0000000a" gp_index="238">
<object type="PU" os_index="58" cpuset="0x04000000,0x0" complete_cpuset="0x04000000,0x0" nodeset="0x0000000a" complete_nodeset="0x0000000a" gp_index="239"/>
<object type="PU" os_index="162" cpuset="0x00000004,,,,,0x0" complete_cpuset="0x00000004,,,,,0x0" nodeset="0x0000000a" complete_nodeset="0x0000000a" gp_index="480"/>
</object>
<object type="Core" os_index="7" cpuset="0x00000008,,,,0x08000000,0x0" complete_cpuset="0x00000008,,,,0x08000000,0x0" nodeset="0x0000000a" complete_nodeset="0x0000000a" gp_index="242">
<object type="PU" os_index="59" cpuset="0x08000000,0x0" complete_cpuset="0x08000000,0x0" nodeset="0x0000000a" complete_nodeset="0x0000000a" gp_index="243"/>
<object type="PU" os_index="163" cpuset="0x00000008,,,,,0x0" complete_cpuset="0x00000008,,,,,0x0" nodeset="0x0000000a" complete_nodeset="0x0000000a" gp_index="481"/>
</object>
<object type="Core" os_index="8" cpuset="0x00000010,,,,0x10000000,0x0" complete_cpuset="0x00000010,,,,0x10000000,0x0" nodeset="0x0000000a" complete_nodeset="0x0000000a" gp_index="246">
<object type="PU" os_index="60" cpuset="0x10000000,0x0" complete_cpuset="0x10000000,0x0" nodeset="0x0000000a" complete_nodeset="0x0000000a" gp_index="247"/>
<object type="PU" os_index="164" cpuset="0x00000010,,,,,0x0" complete_cpuset="0x00000010,,,,,0x0" nodeset="0x0000000a" complete_nodeset="0x0000000a" gp_index="482"/>
</object>
<object type="Core" os_index="9" cpuset="0x00000020,,,,0x20000000,0x0" complete_cpuset="0x00000020,,,,0x20000000,0x0" nodeset="0x0000000a" complete_nodeset="0x0000000a" gp_index="250">
<object type="PU" os_index="61" cpuset="0x20000000,0x0" complete_cpuset="0x20000000,0x0" nodeset="0x0000000a" complete_nodeset="0x0000000a" gp_index="251"/>
<object type="PU" os_index="165" cpuset="0x00000020,,,,,0x0" complete_cpuset="0x00000020,,,,,0x0" nodeset="0x0000000a" complete_nodeset="0x0000000a" gp_index="483"/>
</object>
<object type="Core" os_index="10" cpuset="0x00000040,,,,0x40000000,0x0" complete_cpuset="0x00000040,,,,0x40000000,0x0" nodeset="0x0000000a" complete_nodeset="0x0000000a" gp_index="254">
<object type="PU" os_index="62" cpuset="0x40000000,0x0" complete_cpuset="0x40000000,0x0" nodeset="0x0000000a" complete_nodeset="0x0000000a" gp_index="255"/>
<object type="PU" os_index="166" cpuset="0x00000040,,,,,0x0" complete_cpuset="0x00000040,,,,,0x0" nodeset="0x0000000a" complete_nodeset="0x0000000a" gp_index="484"/>
</object>
<object type="Core" os_index="11" cpuset="0x00000080,,,,0x80000000,0x0" complete_cpuset="0x00000080,,,,0x80000000,0x0" nodeset="0x0000000a" complete_nodeset="0x0000000a" gp_index="258">
<object type="PU" os_index="63" cpuset="0x80000000,0x0" complete_cpuset="0x80000000,0x0" nodeset="0x0000000a" complete_nodeset="0x0000000a" gp_index="259"/>
<object type="PU" os_index="167" cpuset="0x00000080,,,,,0x0" complete_cpuset="0x00000080,,,,,0x0" nodeset="0x0000000a" complete_nodeset="0x0000000a" gp_index="485"/>
</object>
<object type="Core" os_index="12" cpuset="0x00000100,,,0x00000001,,0x0" complete_cpuset="0x00000100,,,0x00000001,,0x0" nodeset="0x0000000a" complete_nodeset="0x0000000a" gp_index="262">
<object type="PU" os_index="64" cpuset="0x00000001,,0x0" complete_cpuset="0x00000001,,0x0" nodeset="0x0000000a" complete_nodeset="0x0000000a" gp_index="263"/>
<object type="PU" os_index="168" cpuset="0x00000100,,,,,0x0" complete_cpuset="0x00000100,,,,,0x0" nodeset="0x0000000a" complete_nodeset="0x0000000a" gp_index="486"/>
</object>
<object type="Core" os_index="13" cpuset="0x00000200,,,0x00000002,,0x0" complete_cpuset="0x00000200,,,0x00000002,,0x0" nodeset="0x0000000a" complete_nodeset="0x0000000a" gp_index="266">
<object type="PU" os_index="65" cpuset="0x00000002,,0x0" complete_cpuset="0x00000002,,0x0" nodeset="0x0000000a" complete_nodeset="0x0000000a" gp_index="267"/>
<object type="PU" os_index="169" cpuset="0x00000200,,,,,0x0" complete_cpuset="0x00000200,,,,,0x0" nodeset="0x0000000a" complete_nodeset="0x0000000a" gp_index="487"/>
</object>
<object type="Core" os_index="14" cpuset="0x00000400,,,0x00000004,,0x0" complete_cpuset="0x00000400,,,0x00000004,,0x0" nodeset="0x0000000a" complete_nodeset="0x0000000a" gp_index="270">
<object type="PU" os_index="66" cpuset="0x00000004,,0x0" complete_cpuset="0x00000004,,0x0" nodeset="0x0000000a" complete_nodeset="0x0000000a" gp_index="271"/>
<object type="PU" os_index="170" cpuset="0x00000400,,,,,0x0" complete_cpuset="0x00000400,,,,,0x0" nodeset="0x0000000a" complete_nodeset="0x0000000a" gp_index="488"/>
</object>
<object type="Core" os_index="15" cpuset="0x00000800,,,0x00000008,,0x0" complete_cpuset="0x00000800,,,0x00000008,,0x0" nodeset="0x0000000a" complete_nodeset="0x0000000a" gp_index="274">
<object type="PU" os_index="67" cpuset="0x00000008,,0x0" complete_cpuset="0x00000008,,0x0" nodeset="0x0000000a" complete_nodeset="0x0000000a" gp_index="275"/>
<object type="PU" os_index="171" cpuset="0x00000800,,,,,0x0" complete_cpuset="0x00000800,,,,,0x0" nodeset="0x0000000a" complete_nodeset="0x0000000a" gp_index="489"/>
</object>
<object type="Core" os_index="16" cpuset="0x00001000,,,0x00000010,,0x0" complete_cpuset="0x00001000,,,0x00000010,,0x0" nodeset="0x0000000a" complete_nodeset="0x0000000a" gp_index="278">
<object type="PU" os_index="68" cpuset="0x00000010,,0x0" complete_cpuset="0x00000010,,0x0" nodeset="0x0000000a" complete_nodeset="0x0000000a" gp_index="279"/>
<object type="PU" os_index="172" cpuset="0x00001000,,,,,0x0" complete_cpuset="0x00001000,,,,,0x0" nodeset="0x0000000a" complete_nodeset="0x0000000a" gp_index="490"/>
</object>
<object type="Core" os_index="17" cpuset="0x00002000,,,0x00000020,,0x0" complete_cpuset="0x00002000,,,0x00000020,,0x0" nodeset="0x0000000a" complete_nodeset="0x0000000a" gp_index="282">
<object type="PU" os_index="69" cpuset="0x00000020,,0x0" complete_cpuset="0x00000020,,0x0" nodeset="0x0000000a" complete_nodeset="0x0000000a" gp_index="283"/>
<object type="PU" os_index="173" cpuset="0x00002000,,,,,0x0" complete_cpuset="0x00002000,,,,,0x0" nodeset="0x0000000a" complete_nodeset="0x0000000a" gp_index="491"/>
</object>
<object type="Core" os_index="18" cpuset="0x00004000,,,0x00000040,,0x0" complete_cpuset="0x00004000,,,0x00000040,,0x0" nodeset="0x0000000a" complete_nodeset="0x0000000a" gp_index="286">
<object type="PU" os_index="70" cpuset="0x00000040,,0x0" complete_cpuset="0x00000040,,0x0" nodeset="0x0000000a" complete_nodeset="0x0000000a" gp_index="287"/>
<object type="PU" os_index="174" cpuset="0x00004000,,,,,0x0" complete_cpuset="0x00004000,,,,,0x0" nodeset="0x0000000a" complete_nodeset="0x0000000a" gp_index="492"/>
</object>
<object type="Core" os_index="19" cpuset="0x00008000,,,0x00000080,,0x0" complete_cpuset="0x00008000,,,0x00000080,,0x0" nodeset="0x0000000a" complete_nodeset="0x0000000a" gp_index="290">
<object type="PU" os_index="71" cpuset="0x00000080,,0x0" complete_cpuset="0x00000080,,0x0" nodeset="0x0000000a" complete_nodeset="0x0000000a" gp_index="291"/>
<object type="PU" os_index="175" cpuset="0x00008000,,,,,0x0" complete_cpuset="0x00008000,,,,,0x0" nodeset="0x0000000a" complete_nodeset="0x0000000a" gp_index="493"/>
</object>
<object type="Core" os_index="20" cpuset="0x00010000,,,0x00000100,,0x0" complete_cpuset="0x00010000,,,0x00000100,,0x0" nodeset="0x0000000a" complete_nodeset="0x0000000a" gp_index="294">
<object type="PU" os_index="72" cpuset="0x00000100,,0x0" complete_cpuset="0x00000100,,0x0" nodeset="0x0000000a" complete_nodeset="0x0000000a" gp_index="295"/>
<object type="PU" os_index="176" cpuset="0x00010000,,,,,0x0" complete_cpuset="0x00010000,,,,,0x0" nodeset="0x0000000a" complete_nodeset="0x0000000a" gp_index="494"/>
</object>
<object type="Core" os_index="21" cpuset="0x00020000,,,0x00000200,,0x0" complete_cpuset="0x00020000,,,0x00000200,,0x0" nodeset="0x0000000a" complete_nodeset="0x0000000a" gp_index="298">
<object type="PU" os_index="73" cpuset="0x00000200,,0x0" complete_cpuset="0x00000200,,0x0" nodeset="0x0000000a" complete_nodeset="0x0000000a" gp_index="299"/>
<object type="PU" os_index="177" cpuset="0x00020000,,,,,0x0" complete_cpuset="0x00020000,,,,,0x0" nodeset="0x0000000a" complete_nodeset="0x0000000a" gp_index="495"/>
</object>
<object type="Core" os_index="22" cpuset="0x00040000,,,0x00000400,,0x0" complete_cpuset="0x00040000,,,0x00000400,,0x0" nodeset="0x0000000a" complete_nodeset="0x0000000a" gp_index="302">
<object type="PU" os_index="74" cpuset="0x00000400,,0x0" complete_cpuset="0x00000400,,0x0" nodeset="0x0000000a" complete_nodeset="0x0000000a" gp_index="303"/>
<object type="PU" os_index="178" cpuset="0x00040000,,,,,0x0" complete_cpuset="0x00040000,,,,,0x0" nodeset="0x0000000a" complete_nodeset="0x0000000a" gp_index="496"/>
</object>
<object type="Core" os_index="23" cpuset="0x00080000,,,0x00000800,,0x0" complete_cpuset="0x00080000,,,0x00000800,,0x0" nodeset="0x0000000a" complete_nodeset="0x0000000a" gp_index="306">
<object type="PU" os_index="75" cpuset="0x00000800,,0x0" complete_cpuset="0x00000800,,0x0" nodeset="0x0000000a" complete_nodeset="0x0000000a" gp_index="307"/>
<object type="PU" os_index="179" cpuset="0x00080000,,,,,0x0" complete_cpuset="0x00080000,,,,,0x0" nodeset="0x0000000a" complete_nodeset="0x0000000a" gp_index="497"/>
</object>
<object type="Core" os_index="24" cpuset="0x00100000,,,0x00001000,,0x0" complete_cpuset="0x00100000,,,0x00001000,,0x0" nodeset="0x0000000a" complete_nodeset="0x0000000a" gp_index="310">
<object type="PU" os_index="76" cpuset="0x00001000,,0x0" complete_cpuset="0x00001000,,0x0" nodeset="0x0000000a" complete_nodeset="0x0000000a" gp_index="311"/>
<object type="PU" os_index="180" cpuset="0x00100000,,,,,0x0" complete_cpuset="0x00100000,,,,,0x0" nodeset="0x0000000a" complete_nodeset="0x0000000a" gp_index="498"/>
</object>
<object type="Core" os_index="25" cpuset="0x00200000,,,0x00002000,,0x0" complete_cpuset="0x00200000,,,0x00002000,,0x0" nodeset="0x0000000a" complete_nodeset="0x0000000a" gp_index="314">
<object type="PU" os_index="77" cpuset="0x00002000,,0x0" complete_cpuset="0x00002000,,0x0" nodeset="0x0000000a" complete_nodeset="0x0000000a" gp_index="315"/>
<object type="PU" os_index="181" cpuset="0x00200000,,,,,0x0" complete_cpuset="0x00200000,,,,,0x0" nodeset="0x0000000a" complete_nodeset="0x0000000a" gp_index="499"/>
</object>
<object type="Core" os_index="26" cpuset="0x00400000,,,0x00004000,,0x0" complete_cpuset="0x00400000,,,0x00004000,,0x0" nodeset="0x0000000a" complete_nodeset="0x0000000a" gp_index="318">
<object type="PU" os_index="78" cpuset="0x00004000,,0x0" complete_cpuset="0x00004000,,0x0" nodeset="0x0000000a" complete_nodeset="0x0000000a" gp_index="319"/>
<object type="PU" os_index="182" cpuset="0x00400000,,,,,0x0" complete_cpuset="0x00400000,,,,,0x0" nodeset="0x0000000a" complete_nodeset="0x0000000a" gp_index="500"/>
</object>
<object type="Core" os_index="27" cpuset="0x00800000,,,0x00008000,,0x0" complete_cpuset="0x00800000,,,0x00008000,,0x0" nodeset="0x0000000a" complete_nodeset="0x0000000a" gp_index="322">
<object type="PU" os_index="79" cpuset="0x00008000,,0x0" complete_cpuset="0x00008000,,0x0" nodeset="0x0000000a" complete_nodeset="0x0000000a" gp_index="323"/>
<object type="PU" os_index="183" cpuset="0x00800000,,,,,0x0" complete_cpuset="0x00800000,,,,,0x0" nodeset="0x0000000a" complete_nodeset="0x0000000a" gp_index="501"/>
</object>
<object type="Core" os_index="28" cpuset="0x01000000,,,0x00010000,,0x0" complete_cpuset="0x01000000,,,0x00010000,,0x0" nodeset="0x0000000a" complete_nodeset="0x0000000a" gp_index="326">
<object type="PU" os_index="80" cpuset="0x00010000,,0x0" complete_cpuset="0x00010000,,0x0" nodeset="0x0000000a" complete_nodeset="0x0000000a" gp_index="327"/>
<object type="PU" os_index="184" cpuset="0x01000000,,,,,0x0" complete_cpuset="0x01000000,,,,,0x0" nodeset="0x0000000a" complete_nodeset="0x0000000a" gp_index="502"/>
</object>
<object type="Core" os_index="29" cpuset="0x02000000,,,0x00020000,,0x0" complete_cpuset="0x02000000,,,0x00020000,,0x0" nodeset="0x0000000a" complete_nodeset="0x0000000a" gp_index="330">
<object type="PU" os_index="81" cpuset="0x00020000,,0x0" complete_cpuset="0x00020000,,0x0" nodeset="0x0000000a" complete_nodeset="0x0000000a" gp_index="331"/>
<object type="PU" os_index="185" cpuset="0x02000000,,,,,0x0" complete_cpuset="0x02000000,,,,,0x0" nodeset="0x0000000a" complete_nodeset="0x0000000a" gp_index="503"/>
</object>
<object type="Core" os_index="30" cpuset="0x04000000,,,0x00040000,,0x0" complete_cpuset="0x04000000,,,0x00040000,,0x0" nodeset="0x0000000a" complete_nodeset="0x0000000a" gp_index="334">
<object type="PU" os_index="82" cpuset="0x00040000,,0x0" complete_cpuset="0x00040000,,0x0" nodeset="0x0000000a" complete_nodeset="0x0000000a" gp_index="335"/>
<object type="PU" os_index="186" cpuset="0x04000000,,,,,0x0" complete_cpuset="0x04000000,,,,,0x0" nodeset="0x0000000a" complete_nodeset="0x0000000a" gp_index="504"/>
</object>
<object type="Core" os_index="31" cpuset="0x08000000,,,0x00080000,,0x0" complete_cpuset="0x08000000,,,0x00080000,,0x0" nodeset="0x0000000a" complete_nodeset="0x0000000a" gp_index="338">
<object type="PU" os_index="83" cpuset="0x00080000,,0x0" complete_cpuset="0x00080000,,0x0" nodeset="0x0000000a" complete_nodeset="0x0000000a" gp_index="339"/>
<object type="PU" os_index="187" cpuset="0x08000000,,,,,0x0" complete_cpuset="0x08000000,,,,,0x0" nodeset="0x0000000a" complete_nodeset="0x0000000a" gp_index="505"/>
</object>
<object type="Core" os_index="32" cpuset="0x10000000,,,0x00100000,,0x0" complete_cpuset="0x10000000,,,0x00100000,,0x0" nodeset="0x0000000a" complete_nodeset="0x0000000a" gp_index="342">
<object type="PU" os_index="84" cpuset="0x00100000,,0x0" complete_cpuset="0x00100000,,0x0" nodeset="0x0000000a" complete_nodeset="0x0000000a" gp_index="343"/>
<object type="PU" os_index="188" cpuset="0x10000000,,,,,0x0" complete_cpuset="0x10000000,,,,,0x0" nodeset="0x0000000a" complete_nodeset="0x0000000a" gp_index="506"/>
</object>
<object type="Core" os_index="33" cpuset="0x20000000,,,0x00200000,,0x0" complete_cpuset="0x20000000,,,0x00200000,,0x0" nodeset="0x0000000a" complete_nodeset="0x0000000a" gp_index="346">
<object type="PU" os_index="85" cpuset="0x00200000,,0x0" complete_cpuset="0x00200000,,0x0" nodeset="0x0000000a" complete_nodeset="0x0000000a" gp_index="347"/>
<object type="PU" os_index="189" cpuset="0x20000000,,,,,0x0" complete_cpuset="0x20000000,,,,,0x0" nodeset="0x0000000a" complete_nodeset="0x0000000a" gp_index="507"/>
</object>
<object type="Core" os_index="34" cpuset="0x40000000,,,0x00400000,,0x0" complete_cpuset="0x40000000,,,0x00400000,,0x0" nodeset="0x0000000a" complete_nodeset="0x0000000a" gp_index="350">
<object type="PU" os_index="86" cpuset="0x00400000,,0x0" complete_cpuset="0x00400000,,0x0" nodeset="0x0000000a" complete_nodeset="0x0000000a" gp_index="351"/>
<object type="PU" os_index="190" cpuset="0x40000000,,,,,0x0" complete_cpuset="0x40000000,,,,,0x0" nodeset="0x0000000a" complete_nodeset="0x0000000a" gp_index="508"/>
</object>
<object type="Core" os_index="35" cpuset="0x80000000,,,0x00800000,,0x0" complete_cpuset="0x80000000,,,0x00800000,,0x0" nodeset="0x0000000a" complete_nodeset="0x0000000a" gp_index="354">
<object type="PU" os_index="87" cpuset="0x00800000,,0x0" complete_cpuset="0x00800000,,0x0" nodeset="0x0000000a" complete_nodeset="0x0000000a" gp_index="355"/>
<object type="PU" os_index="191" cpuset="0x80000000,,,,,0x0" complete_cpuset="0x80000000,,,,,0x0" nodeset="0x0000000a" complete_nodeset="0x0000000a" gp_index="509"/>
</object>
<object type="Core" os_index="36" cpuset="0x00000001,,,,0x01000000,,0x0" complete_cpuset="0x00000001,,,,0x01000000,,0x0" nodeset="0x0000000a" complete_nodeset="0x0000000a" gp_index="358">
<object type="PU" os_index="88" cpuset="0x01000000,,0x0" complete_cpuset="0x01000000,,0x0" nodeset="0x0000000a" complete_nodeset="0x0000000a" gp_index="359"/>
<object type="PU" os_index="192" cpuset="0x00000001,,,,,,0x0" complete_cpuset="0x00000001,,,,,,0x0" nodeset="0x0000000a" complete_nodeset="0x0000000a" gp_index="510"/>
</object>
<object type="Core" os_index="37" cpuset="0x00000002,,,,0x02000000,,0x0" complete_cpuset="0x00000002,,,,0x02000000,,0x0" nodeset="0x0000000a" complete_nodeset="0x0000000a" gp_index="362">
<object type="PU" os_index="89" cpuset="0x02000000,,0x0" complete_cpuset="0x02000000,,0x0" nodeset="0x0000000a" complete_nodeset="0x0000000a" gp_index="363"/>
<object type="PU" os_index="193" cpuset="0x00000002,,,,,,0x0" complete_cpuset="0x00000002,,,,,,0x0" nodeset="0x0000000a" complete_nodeset="0x0000000a" gp_index="511"/>
</object>
<object type="Core" os_index="38" cpuset="0x00000004,,,,0x04000000,,0x0" complete_cpuset="0x00000004,,,,0x04000000,,0x0" nodeset="0x0000000a" complete_nodeset="0x0000000a" gp_index="366">
<object type="PU" os_index="90" cpuset="0x04000000,,0x0" complete_cpuset="0x04000000,,0x0" nodeset="0x0000000a" complete_nodeset="0x0000000a" gp_index="367"/>
<object type="PU" os_index="194" cpuset="0x00000004,,,,,,0x0" complete_cpuset="0x00000004,,,,,,0x0" nodeset="0x0000000a" complete_nodeset="0x0000000a" gp_index="512"/>
</object>
<object type="Core" os_index="39" cpuset="0x00000008,,,,0x08000000,,0x0" complete_cpuset="0x00000008,,,,0x08000000,,0x0" nodeset="0x0000000a" complete_nodeset="0x0000000a" gp_index="370">
<object type="PU" os_index="91" cpuset="0x08000000,,0x0" complete_cpuset="0x08000000,,0x0" nodeset="0x0000000a" complete_nodeset="0x0000000a" gp_index="371"/>
<object type="PU" os_index="195" cpuset="0x00000008,,,,,,0x0" complete_cpuset="0x00000008,,,,,,0x0" nodeset="0x0000000a" complete_nodeset="0x0000000a" gp_index="513"/>
</object>
<object type="Core" os_index="40" cpuset="0x00000010,,,,0x10000000,,0x0" complete_cpuset="0x00000010,,,,0x10000000,,0x0" nodeset="0x0000000a" complete_nodeset="0x0000000a" gp_index="374">
<object type="PU" os_index="92" cpuset="0x10000000,,0x0" complete_cpuset="0x10000000,,0x0" nodeset="0x0000000a" complete_nodeset="0x0000000a" gp_index="375"/>
<object type="PU" os_index="196" cpuset="0x00000010,,,,,,0x0" complete_cpuset="0x00000010,,,,,,0x0" nodeset="0x0000000a" complete_nodeset="0x0000000a" gp_index="514"/>
</object>
<object type="Core" os_index="41" cpuset="0x00000020,,,,0x20000000,,0x0" complete_cpuset="0x00000020,,,,0x20000000,,0x0" nodeset="0x0000000a" complete_nodeset="0x0000000a" gp_index="378">
<object type="PU" os_index="93" cpuset="0x20000000,,0x0" complete_cpuset="0x20000000,,0x0" nodeset="0x0000000a" complete_nodeset="0x0000000a" gp_index="379"/>
<object type="PU" os_index="197" cpuset="0x00000020,,,,,,0x0" complete_cpuset="0x00000020,,,,,,0x0" nodeset="0x0000000a" complete_nodeset="0x0000000a" gp_index="515"/>
</object>
<object type="Core" os_index="42" cpuset="0x00000040,,,,0x40000000,,0x0" complete_cpuset="0x00000040,,,,0x40000000,,0x0" nodeset="0x0000000a" complete_nodeset="0x0000000a" gp_index="382">
<object type="PU" os_index="94" cpuset="0x40000000,,0x0" complete_cpuset="0x40000000,,0x0" nodeset="0x0000000a" complete_nodeset="0x0000000a" gp_index="383"/>
<object type="PU" os_index="198" cpuset="0x00000040,,,,,,0x0" complete_cpuset="0x00000040,,,,,,0x0" nodeset="0x0000000a" complete_nodeset="0x0000000a" gp_index="516"/>
</object>
<object type="Core" os_index="43" cpuset="0x00000080,,,,0x80000000,,0x0" complete_cpuset="0x00000080,,,,0x80000000,,0x0" nodeset="0x0000000a" complete_nodeset="0x0000000a" gp_index="386">
<object type="PU" os_index="95" cpuset="0x80000000,,0x0" complete_cpuset="0x80000000,,0x0" nodeset="0x0000000a" complete_nodeset="0x0000000a" gp_index="387"/>
<object type="PU" os_index="199" cpuset="0x00000080,,,,,,0x0" complete_cpuset="0x00000080,,,,,,0x0" nodeset="0x0000000a" complete_nodeset="0x0000000a" gp_index="517"/>
</object>
<object type="Core" os_index="44" cpuset="0x00000100,,,0x00000001,,,0x0" complete_cpuset="0x00000100,,,0x00000001,,,0x0" nodeset="0x0000000a" complete_nodeset="0x0000000a" gp_index="390">
<object type="PU" os_index="96" cpuset="0x00000001,,,0x0" complete_cpuset="0x00000001,,,0x0" nodeset="0x0000000a" complete_nodeset="0x0000000a" gp_index="391"/>
<object type="PU" os_index="200" cpuset="0x00000100,,,,,,0x0" complete_cpuset="0x00000100,,,,,,0x0" nodeset="0x0000000a" complete_nodeset="0x0000000a" gp_index="518"/>
</object>
<object type="Core" os_index="45" cpuset="0x00000200,,,0x00000002,,,0x0" complete_cpuset="0x00000200,,,0x00000002,,,0x0" nodeset="0x0000000a" complete_nodeset="0x0000000a" gp_index="394">
<object type="PU" os_index="97" cpuset="0x00000002,,,0x0" complete_cpuset="0x00000002,,,0x0" nodeset="0x0000000a" complete_nodeset="0x0000000a" gp_index="395"/>
<object type="PU" os_index="201" cpuset="0x00000200,,,,,,0x0" complete_cpuset="0x00000200,,,,,,0x0" nodeset="0x0000000a" complete_nodeset="0x0000000a" gp_index="519"/>
</object>
<object type="Core" os_index="46" cpuset="0x00000400,,,0x00000004,,,0x0" complete_cpuset="0x00000400,,,0x00000004,,,0x0" nodeset="0x0000000a" complete_nodeset="0x0000000a" gp_index="398">
<object type="PU" os_index="98" cpuset="0x00000004,,,0x0" complete_cpuset="0x00000004,,,0x0" nodeset="0x0000000a" complete_nodeset="0x0000000a" gp_index="399"/>
<object type="PU" os_index="202" cpuset="0x00000400,,,,,,0x0" complete_cpuset="0x00000400,,,,,,0x0" nodeset="0x0000000a" complete_nodeset="0x0000000a" gp_index="520"/>
</object>
<object type="Core" os_index="47" cpuset="0x00000800,,,0x00000008,,,0x0" complete_cpuset="0x00000800,,,0x00000008,,,0x0" nodeset="0x0000000a" complete_nodeset="0x0000000a" gp_index="402">
<object type="PU" os_index="99" cpuset="0x00000008,,,0x0" complete_cpuset="0x00000008,,,0x0" nodeset="0x0000000a" complete_nodeset="0x0000000a" gp_index="403"/>
<object type="PU" os_index="203" cpuset="0x00000800,,,,,,0x0" complete_cpuset="0x00000800,,,,,,0x0" nodeset="0x0000000a" complete_nodeset="0x0000000a" gp_index="521"/>
</object>
<object type="Core" os_index="48" cpuset="0x00001000,,,0x00000010,,,0x0" complete_cpuset="0x00001000,,,0x00000010,,,0x0" nodeset="0x0000000a" complete_nodeset="0x0000000a" gp_index="406">
<object type="PU" os_index="100" cpuset="0x00000010,,,0x0" complete_cpuset="0x00000010,,,0x0" nodeset="0x0000000a" complete_nodeset="0x0000000a" gp_index="407"/>
<object type="PU" os_index="204" cpuset="0x00001000,,,,,,0x0" complete_cpuset="0x00001000,,,,,,0x0" nodeset="0x0000000a" complete_nodeset="0x0000000a" gp_index="522"/>
</object>
<object type="Core" os_index="49" cpuset="0x00002000,,,0x00000020,,,0x0" complete_cpuset="0x00002000,,,0x00000020,,,0x0" nodeset="0x0000000a" complete_nodeset="0x0000000a" gp_index="410">
<object type="PU" os_index="101" cpuset="0x00000020,,,0x0" complete_cpuset="0x00000020,,,0x0" nodeset="0x0000000a" complete_nodeset="0x0000000a" gp_index="411"/>
<object type="PU" os_index="205" cpuset="0x00002000,,,,,,0x0" complete_cpuset="0x00002000,,,,,,0x0" nodeset="0x0000000a" complete_nodeset="0x0000000a" gp_index="523"/>
</object>
<object type="Core" os_index="50" cpuset="0x00004000,,,0x00000040,,,0x0" complete_cpuset="0x00004000,,,0x00000040,,,0x0" nodeset="0x0000000a" complete_nodeset="0x0000000a" gp_index="414">
<object type="PU" os_index="102" cpuset="0x00000040,,,0x0" complete_cpuset="0x00000040,,,0x0" nodeset="0x0000000a" complete_nodeset="0x0000000a" gp_index="415"/>
<object type="PU" os_index="206" cpuset="0x00004000,,,,,,0x0" complete_cpuset="0x00004000,,,,,,0x0" nodeset="0x0000000a" complete_nodeset="0x0000000a" gp_index="524"/>
</object>
<object type="Core" os_index="51" cpuset="0x00008000,,,0x00000080,,,0x0" complete_cpuset="0x00008000,,,0x00000080,,,0x0" nodeset="0x0000000a" complete_nodeset="0x0000000a" gp_index="418">
<object type="PU" os_index="103" cpuset="0x00000080,,,0x0" complete_cpuset="0x00000080,,,0x0" nodeset="0x0000000a" complete_nodeset="0x0000000a" gp_index="419"/>
<object type="PU" os_index="207" cpuset="0x00008000,,,,,,0x0" complete_cpuset="0x00008000,,,,,,0x0" nodeset="0x0000000a" complete_nodeset="0x0000000a" gp_index="525"/>
</object>
</object>
<object type="Bridge" gp_index="567" bridge_type="0-1" depth="0" bridge_pci="0001:[14-18]">
<object type="Bridge" gp_index="535" bridge_type="1-1" depth="1" bridge_pci="0001:[18-18]" pci_busid="0001:14:04.1" pci_type="0604 [1022:1483] [1022:0000] 00">
<object type="PCIDev" gp_index="539" pci_busid="0001:18:00.0" pci_type="0380 [8086:0bd6] [8086:0000] 00"/>
</object>
</object>
<object type="Bridge" gp_index="568" bridge_type="0-1" depth="0" bridge_pci="0001:[40-42]">
<object type="Bridge" gp_index="552" bridge_type="1-1" depth="1" bridge_pci="0001:[42-42]" pci_busid="0001:40:02.1" pci_type="0604 [1022:1483] [1022:0000] 00">
<object type="PCIDev" gp_index="538" pci_busid="0001:42:00.0" pci_type="0380 [8086:0bd6] [8086:0000] 00"/>
</object>
</object>
<object type="Bridge" gp_index="569" bridge_type="0-1" depth="0" bridge_pci="0001:[68-6c]">
<object type="Bridge" gp_index="534" bridge_type="1-1" depth="1" bridge_pci="0001:[6c-6c]" pci_busid="0001:68:04.1" pci_type="0604 [1022:1483] [1022:0000] 00">
<object type="PCIDev" gp_index="548" pci_busid="0001:6c:00.0" pci_type="0380 [8086:0bd6] [8086:0000] 00"/>
</object>
</object>
<object type="Bridge" gp_index="570" bridge_type="0-1" depth="0" bridge_pci="0001:[94-96]">
<object type="Bridge" gp_index="537" bridge_type="1-1" depth="1" bridge_pci="0001:[96-96]" pci_busid="0001:94:02.1" pci_type="0604 [1022:1483] [1022:0000] 00">
<object type="PCIDev" gp_index="532" pci_busid="0001:96:00.0" pci_type="0200 [17db:0501] [17db:0000] 00"/>
</object>
</object>
<object type="Bridge" gp_index="571" bridge_type="0-1" depth="0" bridge_pci="0001:[98-9a]">
<object type="Bridge" gp_index="551" bridge_type="1-1" depth="1" bridge_pci="0001:[9a-9a]" pci_busid="0001:98:02.1" pci_type="0604 [1022:1483] [1022:0000] 00">
<object type="PCIDev" gp_index="559" pci_busid="0001:9a:00.0" pci_type="0200 [17db:0501] [17db:0000] 00"/>
</object>
</object>
<object type="Bridge" gp_index="572" bridge_type="0-1" depth="0" bridge_pci="0001:[bc-be]">
<object type="Bridge" gp_index="544" bridge_type="1-1" depth="1" bridge_pci="0001:[be-be]" pci_busid="0001:bc:02.1" pci_type="0604 [1022:1483] [1022:0000] 00">
<object type="PCIDev" gp_index="558" pci_busid="0001:be:00.0" pci_type="0200 [17db:0501] [17db:0000] 00"/>
</object>
</object>
<object type="Bridge" gp_index="573" bridge_type="0-1" depth="0" bridge_pci="0001:[c0-c2]">
<object type="Bridge" gp_index="533" bridge_type="1-1" depth="1" bridge_pci="0001:[c2-c2]" pci_busid="0001:c0:02.1" pci_type="0604 [1022:1483] [1022:0000] 00">
<object type="PCIDev" gp_index="553" pci_busid="0001:c2:00.0" pci_type="0200 [17db:0501] [17db:0000] 00"/>
</object>
</object>
</object>
</object>
<distances2 type="NUMANode" nbobjs="4" kind="5" name="NUMALatency" indexing="os">
<indexes length="8">0 1 2 3 </indexes>
<u64values length="30">10 21 13 23 21 10 23 13 13 23 </u64values>
<u64values length="18">10 23 23 13 23 10 </u64values>
</distances2>
</topology>
