id: "3"
title: Foster's steps and programming models
credits: 16

questions:
  - id: 3a.tiles
    kind: choice
    title: Joining cells into tiles
    credits: 1
    options: &steps
      partitioning: Partitioning
      communication: Communication
      agglomeration: Agglomeration
      mapping: Mapping
    key: agglomeration
    hint: &step_hint The steps find the tasks, their exchanges, their groups and their places.
  - id: 3a.cells
    kind: choice
    title: A task for each cell
    credits: 1
    options: *steps
    key: partitioning
    hint: *step_hint
  - id: 3a.sockets
    kind: choice
    title: Neighbours on one socket
    credits: 1
    options: *steps
    key: mapping
    hint: *step_hint
  - id: 3a.neighbours
    kind: choice
    title: The values that an update needs
    credits: 1
    options: *steps
    key: communication
    hint: *step_hint

  - id: 3b.video
    kind: choice
    title: Decoding, filtering and encoding
    credits: 1
    options: &models
      task-pool: Task pool
      master-worker: Master-worker
      pipeline: Pipeline
      producer-consumer: Producer-consumer
    key: pipeline
    hint: &model_hint Ask who creates the work, and who decides which thread does it.
  - id: 3b.puzzle
    kind: choice
    title: The search of a game's tree
    credits: 1
    options: *models
    key: task-pool
    hint: *model_hint
  - id: 3b.log
    kind: choice
    title: Requests through a bounded buffer
    credits: 1
    options: *models
    key: producer-consumer
    hint: *model_hint
  - id: 3b.study
    kind: choice
    title: A study of parameters
    credits: 1
    options: *models
    key: master-worker
    hint: *model_hint

  - id: 3c.blocks
    title: The tasks in equal blocks
    credits: 2
    unit: ms
    key: block_schedule_time(task_times * 1 ms, pool_workers)
    hint: Add up each thread's block. The run ends with the slowest.
  - id: 3c.pool
    title: The tasks from a pool
    credits: 2
    unit: ms
    key: task_pool_time(task_times * 1 ms, pool_workers)
    hint: Go through the tasks in order, and give each to the thread that is free first.
  - id: 3d
    title: A pipeline
    credits: 2
    unit: ms
    key: pipeline_time(stage_times * 1 ms, frames)
    hint: The first frame passes all stages. After it, the slowest stage sets the pace.
  - id: 3e
    title: A master and its workers
    credits: 2
    unit: s
    key: master_worker_time(jobs, handling, job_time, farm_workers)
    hint: Work out how long the master is busy, and how long each worker is.

mistakes:
  - code: stages-not-overlapped
    says: The stages work on different frames at the same time.
    gives:
      3d: frames * sum(stage_times) * 1 ms
  - code: pipeline-not-filled
    says: The first frame has to pass all stages before any comes out.
    gives:
      3d: frames * max(stage_times) * 1 ms
  - code: master-overlooked
    says: The master deals with one job at a time, and cannot keep so many workers busy.
    gives:
      3e: [jobs * (handling + job_time) / farm_workers, jobs * job_time / farm_workers]
