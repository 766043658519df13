format: 1
title: Open MPI
compiler: mpicxx
# Optimised code would merge MPI calls of different lines.
flags: [-std=c++20, -Og, -gdwarf-4, -g1, -pthread, -DOMPI_SKIP_MPICXX, -DMPICH_SKIP_MPICXX,
        # The tracer hooks each access. -Wp instruments the code without linking the sanitizer.
        "-Wp,-fsanitize=thread", -U__SANITIZE_THREAD__, -U_FORTIFY_SOURCE, -Wno-tsan,
        -fno-builtin-memcpy, -fno-builtin-memmove, -fno-builtin-memset, -fno-builtin-memcmp]
libraries: ["-Wl,--wrap=memcpy,--wrap=memmove,--wrap=memset,--wrap=memcmp"]
sources: ["{tracers}/mpi/tracer.cpp", "{tracers}/mpi"]
self_test: "{tracers}/mpi/self_test.cpp"
launcher: [mpirun, --allow-run-as-root, --oversubscribe, --bind-to, none, -np, "{ranks}"]
environment:
  # The flags are GCC's, and conda-forge's wrapper names a compiler that it does not bring.
  OMPI_CXX: g++
  # Open MPI 4 insists on a remote shell, although all ranks run on one node without a network.
  OMPI_MCA_plm_rsh_agent: "false"
  OMPI_MCA_pml: ob1
  # Open MPI 5 renamed the vader transport to sm, but still accepts the old name.
  OMPI_MCA_btl: self,vader
  OMPI_MCA_btl_vader_single_copy_mechanism: none
  OMPI_MCA_smsc: ^cma,knem,xpmem
  # Up to this size a send does not wait for its receive.
  OMPI_MCA_btl_vader_eager_limit: "4096"
  OMPI_MCA_mpi_yield_when_idle: "1"
  OMPI_MCA_odls_base_sigkill_timeout: "0"
  OMPI_MCA_orte_execute_quiet: "1"
binds: [/sys/devices/system, /etc/openmpi]
needs: [mpicxx, mpirun, g++]
install: Install Open MPI 4 or 5 (on Debian openmpi-bin and libopenmpi-dev), or load its module.
