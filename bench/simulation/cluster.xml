<?xml version="1.0"?>
<!DOCTYPE platform SYSTEM "https://simgrid.org/simgrid.dtd">
<!-- 64 nodes of 16 cores. Eight nodes share a leaf switch, which has four links to the spine, so
     the tree is tapered 2:1. Every link carries 100 Gb/s each way. A message takes 1 us inside a
     leaf, 2 us between leaves, and 0.3 us inside a node, where the receiver's core copies it.
     What a core takes is in shims/costs.c; the speed here is not used. -->
<platform version="4.1">
  <zone id="world" routing="Full">
    <cluster id="cluster" prefix="node" suffix="" radical="0-63" core="16" speed="1Gf"
             bw="12.5GBps" lat="0.5us" sharing_policy="SPLITDUPLEX"
             loopback_bw="100TBps" loopback_lat="0.3us"
             topology="FAT_TREE" topo_parameters="2;8,8;1,4;1,1"/>
  </zone>
</platform>
