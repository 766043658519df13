id: "1"
title: Three models of one machine
credits: 18

questions:
  - id: 1a
    kind: choice
    title: OpenCL's name for CUDA's shared memory
    credits: 1
    options: &spaces {global: Global memory, local: Local memory, private: Private memory, constant: Constant memory}
    key: local
    hint: Which of them do the work-items of one work-group have in common?
  - id: 1b
    kind: choice
    title: OpenCL's name for a thread's own variables
    credits: 1
    options: *spaces
    key: private
    hint: Only one work-item sees them.
  - id: 1c
    kind: choice
    title: SYCL's counterpart of a warp
    credits: 1
    options: {item: A work-item, sub-group: A sub-group, group: A work-group, range: An ND-range}
    key: sub-group
    hint: It is the part of a work-group that the hardware runs together.
  - id: 1d
    kind: choice
    title: The models that are single-source
    credits: 2
    options: &models {cuda: CUDA, opencl: OpenCL, sycl: SYCL}
    key: [cuda, sycl]
    hint: Which compilers see the launch and the kernel together, and can check the arguments' types?
  - id: 1e
    kind: choice
    title: The models that are open standards
    credits: 1
    options: *models
    key: [opencl, sycl]
    hint: The Khronos Group publishes two of them.
  - id: 1f
    kind: choice
    title: What orders the second kernel after the first
    credits: 3
    options:
      stream: In CUDA, both are launched into one stream
      in-order: In OpenCL, both go into one in-order queue
      accessors: In SYCL, both go into one default queue, and reach the data through accessors of one buffer
      pointers: In SYCL, both go into one default queue, and reach the data through one pointer from malloc_device
      barrier: In OpenCL, they go into two queues, and the first kernel ends with a barrier
    key: [stream, in-order, accessors]
    hint: A SYCL queue is out of order by default, and a barrier holds within one work-group.
  - id: 1g.global_size
    kind: sequence
    title: OpenCL's global size
    credits: 2
    key: covering_range([plate_width, plate_height], [group_width, group_height])
    hint: It counts work-items, and is rounded up to whole work-groups in each dimension.
  - id: 1g.grid
    kind: sequence
    title: CUDA's grid
    credits: 2
    key: groups_in_range($1g.global_size, [group_width, group_height])
    hint: It counts blocks.
  - id: 1g.idle
    title: Work-items outside the plate
    credits: 1
    whole: true
    exact: true
    key: items_outside($1g.global_size, [plate_width, plate_height])
    hint: Take the cells away from all work-items.
  - id: 1h.group
    kind: sequence
    title: The cell's work-group in SYCL
    credits: 2
    key: reversed(floor([item_x, item_y] / [group_width, group_height]))
    hint: In SYCL the last dimension runs along a row. Groups are counted from 0.
  - id: 1h.local_linear_id
    title: The cell's place in its work-group
    credits: 2
    whole: true
    exact: true
    key: place_in_group([item_x, item_y], [group_width, group_height])
    hint: Work-items are numbered row by row within their group, from 0.

mistakes:
  - code: cuda-local-memory
    says: That is CUDA's name for it. OpenCL's local memory is CUDA's shared memory.
    gives: {1b: local}
  - code: queue-taken-as-in-order
    says: A SYCL queue is out of order by default, and the runtime does not look at pointers.
    gives: {1f: pointers}
  - code: groups-for-items
    says: CUDA's grid counts blocks, but OpenCL's global size counts work-items.
    gives:
      1g.global_size: key / [group_width, group_height]
  - code: rounded-down
    says: Round up, or the last cells of each row and column have no work-item.
    gives:
      1g.global_size: key - [group_width, group_height]
  - code: not-padded
    says: In OpenCL 1.2 the global size must be a multiple of the work-group's.
    gives:
      1g.global_size: joined([plate_width], [plate_height])
  - code: column-by-column
    says: Neighbours in a row have neighbouring numbers, in all three models.
    gives:
      1h.local_linear_id: place_in_group([item_y, item_x], [group_height, group_width])
