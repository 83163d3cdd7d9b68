! An MPI program on stock's Fortran binding. "write" makes a file; either way rank 0 prints what the
! file holds.
program bindings
    use hdf5
    use h5ds
    use h5im
    use h5lt
    use mpi
    implicit none
    integer :: rank, ranks, error
    integer(hid_t) :: access
    character(len=8) :: action

    call mpi_init(error); call must()
    call mpi_comm_rank(mpi_comm_world, rank, error); call must()
    call mpi_comm_size(mpi_comm_world, ranks, error); call must()
    call h5open_f(error); call must()
    call h5pcreate_f(h5p_file_access_f, access, error); call must()
    call h5pset_fapl_mpio_f(access, mpi_comm_world, mpi_info_null, error); call must()
    call get_command_argument(1, action)
    if (action == 'write') call write_file()
    call print_file()
    call h5pclose_f(access, error); call must()
    call h5close_f(error); call must()
    call mpi_finalize(error); call must()

contains

    subroutine must()
        if (error /= 0) error stop 'a call failed'
    end subroutine

    subroutine write_file()
        integer(hid_t) :: file, space, memory, creation, transfer, field, axis
        integer(hsize_t) :: dims(2), mine(2)
        real(8) :: column(5, 1)
        integer :: i

        dims = [5, ranks]
        mine = [5, 1]
        column(:, 1) = [(100 * rank + i / 4.0d0, i = 1, 5)]
        call h5fcreate_f('fortran.h5', h5f_acc_trunc_f, file, error, access_prp=access); call must()
        call h5screate_simple_f(2, dims, space, error); call must()
        call h5screate_simple_f(2, mine, memory, error); call must()
        call h5pcreate_f(h5p_dataset_create_f, creation, error); call must()
        call h5pset_chunk_f(creation, 2, [3_hsize_t, 2_hsize_t], error); call must()
        call h5pset_shuffle_f(creation, error); call must()
        call h5pset_deflate_f(creation, 4, error); call must()
        call h5dcreate_f(file, 'field', h5t_native_double, space, field, error, creation); call must()
        call h5sselect_hyperslab_f(space, h5s_select_set_f, int([0, rank], hsize_t), mine, error)
        call must()
        call h5pcreate_f(h5p_dataset_xfer_f, transfer, error); call must()
        call h5pset_dxpl_mpio_f(transfer, h5fd_mpio_collective_f, error); call must()
        call h5dwrite_f(field, h5t_native_double, column, mine, error, memory, space, transfer)
        call must()
        call h5ltset_attribute_string_f(file, 'field', 'units', 'kelvin', error); call must()
        call h5ltmake_dataset_int_f(file, 'axis', 1, dims, [(i * i, i = 1, 5)], error); call must()
        call h5ltset_attribute_int_f(file, 'field', 'steps', [3, 4], 2_size_t, error); call must()
        call h5immake_image_8bit_f(file, 'image', 2_hsize_t, 1_hsize_t, [0, 1], error); call must()
        call h5immake_palette_f(file, 'palette', [2_hsize_t, 3_hsize_t], [(i, i = 1, 6)], error)
        call must()
        call h5imlink_palette_f(file, 'image', 'palette', error); call must()
        call h5dopen_f(file, 'axis', axis, error); call must()
        call h5dsattach_scale_f(field, axis, 1, error); call must()
        call h5dclose_f(axis, error); call must()
        call h5dclose_f(field, error); call must()
        call h5pclose_f(transfer, error); call must()
        call h5pclose_f(creation, error); call must()
        call h5sclose_f(memory, error); call must()
        call h5sclose_f(space, error); call must()
        call h5fclose_f(file, error); call must()
    end subroutine

    subroutine print_file()
        integer(hid_t) :: file, field
        integer(hsize_t) :: dims(2)
        integer(size_t) :: bytes
        integer :: class, members, scales, axis(5), steps(2), colours(6)
        real, allocatable :: values(:, :)
        character(len=6) :: units

        call h5fopen_f('fortran.h5', h5f_acc_rdonly_f, file, error, access); call must()
        call h5gn_members_f(file, '/', members, error); call must()
        call h5ltget_dataset_info_f(file, 'field', dims, class, bytes, error); call must()
        allocate (values(dims(1), dims(2)))
        call h5dopen_f(file, 'field', field, error); call must()
        call h5dread_f(field, h5t_native_real, values, dims, error); call must()
        call h5dsget_num_scales_f(field, 1, scales, error); call must()
        call h5dclose_f(field, error); call must()
        call h5ltread_dataset_int_f(file, 'axis', axis, dims, error); call must()
        call h5ltget_attribute_string_f(file, 'field', 'units', units, error); call must()
        call h5ltget_attribute_int_f(file, 'field', 'steps', steps, error); call must()
        call h5imget_palette_f(file, 'image', 0, colours, error); call must()
        call h5fclose_f(file, error); call must()
        if (rank == 0) print *, members, dims, class, bytes, scales, units, axis, values
        if (rank == 0) print *, steps, colours
    end subroutine

end program
