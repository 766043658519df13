id: "1"
title: Peak rates
credits: 16

questions:
  - id: 1a.single
    title: The CPUs of a node, single precision
    credits: 2
    unit: TFLOP/s
    key: node_cpu_peak(cluster, single)
    hint: &hint1a Multiply CPUs, cores, vector lanes, operations an FMA and the clock.
  - id: 1a.double
    title: The CPUs of a node, double precision
    credits: 2
    unit: TFLOP/s
    key: node_cpu_peak(cluster, double)
    hint: *hint1a
  - id: 1b.single
    title: One GPU, single precision
    credits: 2
    unit: TFLOP/s
    key: gpu_peak(cluster, single)
    hint: &hint1b Multiply SMs, subpartitions, FMAs a cycle, operations an FMA and the clock.
  - id: 1b.double
    title: One GPU, double precision
    credits: 2
    unit: TFLOP/s
    key: gpu_peak(cluster, double)
    hint: *hint1b
  - id: 1c.single
    title: The GPUs of a node, single precision
    credits: 2
    unit: TFLOP/s
    key: all_gpus_of_node(cluster, $1b.single)
    hint: &hint1c Start from your value for one GPU.
  - id: 1c.double
    title: The GPUs of a node, double precision
    credits: 2
    unit: TFLOP/s
    key: all_gpus_of_node(cluster, $1b.double)
    hint: *hint1c
  - id: 1d.single
    title: All GPUs of the cluster, single precision
    credits: 2
    unit: TFLOP/s
    key: all_nodes(cluster, $1c.single)
    hint: &hint1d Start from your value for the GPUs of one node.
  - id: 1d.double
    title: All GPUs of the cluster, double precision
    credits: 2
    unit: TFLOP/s
    key: all_nodes(cluster, $1c.double)
    hint: *hint1d

mistakes:
  - code: fma-counted-once
    says: An FMA is two operations, a multiplication and an addition.
    gives:
      1a.single: key / 2
      1a.double: key / 2
      1b.single: key / 2
      1b.double: key / 2
  - code: one-cpu
    says: A node has more than one CPU.
    gives:
      1a.single: key / cluster.node.cpus
      1a.double: key / cluster.node.cpus
  - code: fma-counted-once
    says: An FMA is two operations, a multiplication and an addition.
    gives:
      1a.single: key / 2
      1a.double: key / 2
  - code: fma-counted-once
    says: An FMA is two operations, on the GPU too.
    gives:
      1b.single: key / 2
      1b.double: key / 2
  - code: no-vector-width
    says: One vector FMA works on every lane of the vector.
    gives:
      1a.single: key / (cluster.cpu.vector_width / single)
      1a.double: key / (cluster.cpu.vector_width / double)
  - code: subpartitions-forgotten
    says: The FMAs a cycle are given for each subpartition of an SM.
    gives:
      1b.single: key / cluster.gpu.subpartitions
      1b.double: key / cluster.gpu.subpartitions
  - code: times-warp-size
    says: The FMAs a cycle count single threads already, not warps.
    gives:
      1b.single: key * 32
      1b.double: key * 32
  - code: single-as-twice-double
    says: This GPU's single rate is not twice its double rate. Each has its own FMAs a cycle.
    gives:
      1b.single: 2 * gpu_peak(cluster, double)
  - code: single-as-twice-double
    says: This GPU's double rate is not half its single rate. Each has its own FMAs a cycle.
    gives:
      1b.double: gpu_peak(cluster, single) / 2
  - code: cpu-clock-on-gpu
    says: The GPU has a clock of its own.
    gives:
      1b.single: key * cluster.cpu.clock / cluster.gpu.clock
      1b.double: key * cluster.cpu.clock / cluster.gpu.clock
  - code: one-gpu-a-node
    says: The cluster's count is one of nodes, and each node has several GPUs.
    gives:
      1d.single: cluster.nodes * $1b.single
      1d.double: cluster.nodes * $1b.double
  - code: cpus-added-in
    says: The question asks for the GPUs alone.
    gives:
      1c.single: key + $1a.single
      1c.double: key + $1a.double
  - code: cpus-added-in
    says: The question asks for the GPUs alone.
    gives:
      1d.single: key + cluster.nodes * $1a.single
      1d.double: key + cluster.nodes * $1a.double
  - code: wrong-prefix
    says: The digits are right, but the prefix is not. Giga is 10^9, tera 10^12 and peta 10^15.
    anywhere: [key * 1e3, key / 1e3, key * 1e6, key / 1e6]
