id: "2"
title: A dense matrix product
credits: 16

assumptions:
  # Two inputs and the result; or the result sent too, tiling, or one input sent to every GPU.
  - id: 2c.matrices_moved
    readings: [3, 4, 5, 6]

questions:
  - id: 2a.single
    title: On the CPUs, single precision
    credits: 2
    unit: ms
    key: compute_time(matmul_work(n), $1a.single)
    hint: &hint2a Divide the operations of the product by the peak of the node's CPUs.
  - id: 2a.double
    title: On the CPUs, double precision
    credits: 2
    unit: ms
    key: compute_time(matmul_work(n), $1a.double)
    hint: *hint2a
  - id: 2b.single
    title: On the GPUs, with the data there, single precision
    credits: 2
    unit: ms
    key: compute_time(matmul_work(n), $1c.single)
    hint: &hint2b Divide the operations of the product by the peak of the node's GPUs.
  - id: 2b.double
    title: On the GPUs, with the data there, double precision
    credits: 2
    unit: ms
    key: compute_time(matmul_work(n), $1c.double)
    hint: *hint2b
  - id: 2c.single
    title: On the GPUs, with the transfers, single precision
    credits: 2
    unit: ms
    key: $2b.single + matrix_transfer_time(matrices_moved, n, single, node_link_bandwidth(cluster))
    hint: &hint2c Add the time that the matrices need over all links of the node.
  - id: 2c.double
    title: On the GPUs, with the transfers, double precision
    credits: 2
    unit: ms
    key: $2b.double + matrix_transfer_time(matrices_moved, n, double, node_link_bandwidth(cluster))
    hint: *hint2c
  - id: 2d.single
    title: Speed-up over the CPUs, single precision
    credits: 2
    key: speedup($2a.single, $2c.single)
    hint: &hint2d Divide the time on the CPUs by the time on the GPUs with the transfers.
  - id: 2d.double
    title: Speed-up over the CPUs, double precision
    credits: 2
    key: speedup($2a.double, $2c.double)
    hint: *hint2d

mistakes:
  - code: half-the-work
    says: Each of the n³ terms is a multiplication and an addition.
    gives:
      2a.single: key / 2
      2a.double: key / 2
      2b.single: key / 2
      2b.double: key / 2
  - code: one-gpu
    says: The product runs on the whole node, so on all of its GPUs.
    gives:
      2b.single: key * cluster.node.gpus
      2b.double: key * cluster.node.gpus
  - code: both-directions-added
    says: The inputs go one way and the result the other, one after the other, so only one direction works at a time.
    gives:
      2c.single: $2b.single + (key - $2b.single) / 2
      2c.double: $2b.double + (key - $2b.double) / 2
  - code: one-link
    says: The links of a node work at the same time.
    gives:
      2c.single: $2b.single + (key - $2b.single) * cluster.node.links
      2c.double: $2b.double + (key - $2b.double) * cluster.node.links
  - code: two-matrices
    says: The result has to come back, too.
    gives:
      2c.single: $2b.single + matrix_transfer_time(2, n, single, node_link_bandwidth(cluster))
      2c.double: $2b.double + matrix_transfer_time(2, n, double, node_link_bandwidth(cluster))
  - code: four-byte-doubles
    says: A double has 8 bytes.
    gives:
      2c.double: $2b.double + matrix_transfer_time(matrices_moved, n, single, node_link_bandwidth(cluster))
  - code: transfer-alone
    says: The time includes the computation as well as the transfers.
    gives:
      2c.single: matrix_transfer_time(matrices_moved, n, single, node_link_bandwidth(cluster))
      2c.double: matrix_transfer_time(matrices_moved, n, double, node_link_bandwidth(cluster))
  - code: speedup-inverted
    says: A speed-up is the old time over the new one.
    gives:
      2d.single: 1 / key
      2d.double: 1 / key
  - code: speedup-without-transfers
    says: The speed-up is asked for 2c, with the transfers, not for 2b.
    gives:
      2d.single: speedup($2a.single, $2b.single)
      2d.double: speedup($2a.double, $2b.double)
  - code: wrong-prefix
    says: The digits are right, but the prefix is not. A millisecond is 10^-3 s and a microsecond 10^-6 s.
    anywhere: [key * 1e3, key / 1e3, key * 1e6, key / 1e6]
