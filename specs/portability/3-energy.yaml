id: "3"
title: Energy to solution
credits: 14

questions:
  - id: 3a.cpu
    title: The energy of a run on the CPUs
    credits: 1
    unit: kJ
    key: energy_to_solution(busy_node, cpu_run)
    hint: Energy is power times time.
  - id: 3a.gpu
    title: The energy of a run on the GPU node
    credits: 2
    unit: kJ
    key: energy_to_solution(idle_host + gpu_static + gpu_dynamic, gpu_run)
    hint: The host draws power while it waits.
  - id: 3b
    title: The energy saved in a year
    credits: 2
    unit: kWh
    key: runs_a_year * ($3a.cpu - $3a.gpu)
    hint: A kilowatt-hour is 3.6 MJ.
  - id: 3c
    title: The factor by which the energy-delay product falls
    credits: 2
    key: energy_delay_gain($3a.cpu, cpu_run, $3a.gpu, gpu_run)
    hint: Multiply each run's energy by its time, and divide the CPUs' product by the GPU node's.
  - id: 3d.power
    title: The GPU node's power at the lower clock
    credits: 2
    unit: W
    key: power_at_clock(idle_host + gpu_static, gpu_dynamic, low_clock / full_clock)
    hint: Only the dynamic part falls, with the cube of the clock.
  - id: 3d.compute_bound
    title: The energy there, if the time grows as the clock falls
    credits: 1
    unit: kJ
    key: energy_to_solution($3d.power, gpu_run * full_clock / low_clock)
    hint: The run takes longer by the ratio of the clocks.
  - id: 3d.memory_bound
    title: The energy there, if the time stays the same
    credits: 1
    unit: kJ
    key: energy_to_solution($3d.power, gpu_run)
    hint: The power is lower, for the same time.
  - id: 3e
    title: The clock at which a compute-bound run needs the least energy
    credits: 3
    unit: GHz
    key: thriftiest_clock(idle_host + gpu_static, gpu_dynamic, full_clock)
    hint: Write the energy in terms of the ratio of the clocks, and set its derivative to zero.

mistakes:
  - code: host-left-out
    says: The waiting host draws power too, and belongs to the energy of the solution.
    gives:
      3a.gpu: (gpu_static + gpu_dynamic) * gpu_run
      3d.power: key - idle_host
      3e: thriftiest_clock(gpu_static, gpu_dynamic, full_clock)
  - code: all-power-scaled
    says: The static power and the host's do not depend on the GPU's clock.
    gives:
      3d.power: (idle_host + gpu_static + gpu_dynamic) * (low_clock / full_clock)^3
  - code: power-scaled-linearly
    says: The voltage falls with the clock, so the dynamic power falls with its cube.
    gives:
      3d.power: idle_host + gpu_static + gpu_dynamic * low_clock / full_clock
  - code: delay-left-out
    says: That is the ratio of the energies. The energy-delay product has the time in it once more.
    gives:
      3c: $3a.cpu / $3a.gpu
