format: 1
title: Open MPI
compiler: mpicxx
# Optimised code would merge MPI calls of different lines.
flags: [-std=c++20, -Og, -gdwarf-4, -g1, -pthread, -DOMPI_SKIP_MPICXX, -DMPICH_SKIP_MPICXX]
sources:
  - mpi/tracer.cpp
  - mpi/collectives.hpp
  - mpi/communicators.hpp
  - mpi/imports.hpp
  - mpi/log.hpp
  - mpi/operations.hpp
  - mpi/point_to_point.hpp
  - mpi/turns.hpp
  - mpi/waiting.hpp
  - mpi/wrap.hpp
launcher: [mpirun, --quiet, --allow-run-as-root, --oversubscribe, --bind-to, none, -np, "{ranks}"]
environment:
  # One node, and no network.
  OMPI_MCA_plm: isolated
  OMPI_MCA_pml: ob1
  OMPI_MCA_btl: self,vader
  OMPI_MCA_btl_vader_single_copy_mechanism: none
  # Up to this size a send does not wait for its receive.
  OMPI_MCA_btl_vader_eager_limit: "4096"
  OMPI_MCA_mpi_yield_when_idle: "1"
  OMPI_MCA_odls_base_sigkill_timeout: "0"
binds: [/sys/devices/system, /etc/openmpi]
needs: [mpicxx, mpirun]
install: Install the packages openmpi-bin and libopenmpi-dev.
