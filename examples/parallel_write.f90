! Each rank writes its part of one compressed dataset, then reads and checks another rank's.
!
! Build it on the Fortran bindings of stock HDF5 1.14 or 2.x, and run those on Tutti:
!
!     h5pfc -shlib parallel_write.f90 -o parallel_write
!     mpirun -n 4 tutti run ./parallel_write
program parallel_write
    use hdf5
    use mpi
    implicit none
    integer, parameter :: columns = 500, rows_per_rank = 100
    integer(hsize_t), parameter :: part(2) = [columns, rows_per_rank]
    integer(hid_t) :: access, transfer, creation, space, memory, file, field
    integer :: values(columns, rows_per_rank), rank, ranks, other, wrong, error

    ! MPI's calls end the job if they fail, so they need no checks.
    call mpi_init(error)
    call mpi_comm_rank(mpi_comm_world, rank, error)
    call mpi_comm_size(mpi_comm_world, ranks, error)

    call h5open_f(error); call check()
    call h5pcreate_f(h5p_file_access_f, access, error); call check()
    call h5pset_fapl_mpio_f(access, mpi_comm_world, mpi_info_null, error); call check()
    call h5pcreate_f(h5p_dataset_xfer_f, transfer, error); call check()
    call h5pset_dxpl_mpio_f(transfer, h5fd_mpio_collective_f, error); call check()
    call h5pcreate_f(h5p_dataset_create_f, creation, error); call check()
    call h5pset_chunk_f(creation, 2, [part(1), 64_hsize_t], error); call check()
    call h5pset_shuffle_f(creation, error); call check()
    call h5pset_deflate_f(creation, 4, error); call check()
    call h5screate_simple_f(2, [part(1), ranks * part(2)], space, error); call check()
    call h5screate_simple_f(2, part, memory, error); call check()

    call h5fcreate_f('field.h5', h5f_acc_trunc_f, file, error, access_prp=access); call check()
    call h5dcreate_f(file, 'field', h5t_native_integer, space, field, error, creation); call check()
    call select_part(rank)
    values = values_of(rank)
    call h5dwrite_f(field, h5t_native_integer, values, part, error, memory, space, transfer)
    call check()

    other = mod(rank + 1, ranks)
    call select_part(other)
    call h5dread_f(field, h5t_native_integer, values, part, error, memory, space, transfer)
    call check()
    call h5dclose_f(field, error); call check()
    call h5fclose_f(file, error); call check()

    call mpi_allreduce(count(values /= values_of(other)), wrong, 1, mpi_integer, mpi_sum, &
                       mpi_comm_world, error)
    if (rank == 0) print '(i0, a, i0, a)', &
        ranks, ' ranks wrote field.h5 and read it back with ', wrong, ' wrong values'

    call h5sclose_f(memory, error); call check()
    call h5sclose_f(space, error); call check()
    call h5pclose_f(creation, error); call check()
    call h5pclose_f(transfer, error); call check()
    call h5pclose_f(access, error); call check()
    call h5close_f(error); call check()
    call mpi_finalize(error)
    if (wrong /= 0) error stop

contains

    subroutine check()
        if (error < 0) call mpi_abort(mpi_comm_world, 1, error)
    end subroutine

    subroutine select_part(owner)
        integer, intent(in) :: owner
        call h5sselect_hyperslab_f(space, h5s_select_set_f, [0_hsize_t, owner * part(2)], part, &
                                   error)
        call check()
    end subroutine

    function values_of(owner)
        integer, intent(in) :: owner
        integer :: values_of(columns, rows_per_rank), i
        values_of = reshape([(owner * size(values) + i, i = 0, size(values) - 1)], shape(values))
    end function
end program
