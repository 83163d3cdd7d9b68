# shellcheck shell=bash
# Source this to keep MPI jobs on this host's shared memory and loopback, as any user and with more
# ranks than cores.

# Open MPI 4 and 5. The shared-memory transport is `vader` in one and `sm` in the other.
export OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1
export OMPI_MCA_rmaps_base_oversubscribe=1 PRTE_MCA_rmaps_default_mapping_policy=:oversubscribe
export OMPI_MCA_hwloc_base_binding_policy=none PRTE_MCA_hwloc_default_binding_policy=none
export OMPI_MCA_pml=ob1 OMPI_MCA_btl=self,vader OMPI_MCA_osc=^ucx
export OMPI_MCA_oob_tcp_if_include=lo
# Open MPI 4 stops if it finds no ssh, even for a job on one host.
export OMPI_MCA_plm_rsh_agent=false
# Containers often forbid one process to read another's memory.
export OMPI_MCA_btl_vader_single_copy_mechanism=none

# MPICH.
export HYDRA_LAUNCHER=fork HYDRA_IFACE=lo UCX_TLS=self,posix,sysv

# UCX, which either may load, spends 0.4 s in each process on hooks that only a network card needs.
export UCX_MEM_EVENTS=no
