# shellcheck shell=bash disable=SC2154
# h5py's own suite, serial and on two ranks. Only the tests named below may fail.
suites=("$stock"/lib/python3*/site-packages/h5py/tests)
pytest=("$stock/bin/python" -m pytest -q -p no:cacheprovider --no-network "${suites[0]}"
    --ignore "${suites[0]}/test_ros3.py")

# docs/compatibility.md gives the reasons. The last fails on stock too, when run as root.
excused='not (test_file_create_with_meta_block_size or test_exception_writeonly'
excused+=' or test_append_permissions)'
"$build/bin/tutti" run "${pytest[@]}" -k "$excused"
if "$stock/bin/python" -c 'import h5py; exit(not h5py.get_config().mpi)'; then
    on_tutti 2 "${pytest[@]}" --with-mpi -m mpi
fi
