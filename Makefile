# A front for CMake.
#
#   make                 the launcher and the libraries, in build/bin and build/lib
#   make demo            write a compressed field on 4 ranks and read it on 3
#   make test            the suite; TESTS=PATTERN and SKIP=PATTERN choose tests, and SLOW=1 and
#                        LARGE=1 widen it
#   make install         into PREFIX (/usr/local), under DESTDIR if that is set
#   make package         a .deb and a tarball, in build/packages
#   make test-install    outside projects on the packages, and on a build from a git URL
#   make test-clients    real programs from conda-forge on Tutti
#   make bench           Tutti against stock HDF5; ROWS=PATTERN chooses rows
#   make lint            formatting, the linters and the layering rules
#
#   MPI=mpich            build on MPICH, in build-mpich
#   MPI=NAME MPI_PACKAGE=PKG MPIRUN=COMMAND, or MPICC=WRAPPER in place of MPI_PACKAGE
#                        build on the site's own MPI, in build-NAME
#   SANITIZE=address,undefined  WERROR=1  BUILD=FOLDER  JOBS=N  CMAKE_FLAGS=...

MPI ?= openmpi
MPI_PACKAGE ?= $(if $(filter openmpi,$(MPI)),ompi-c,$(MPI))
MPIRUN ?= mpirun$(addprefix .,$(filter openmpi mpich,$(MPI)))
BUILD ?= build$(addprefix -,$(filter-out openmpi,$(MPI)))$(if $(SANITIZE),-sanitize)
JOBS ?= $(shell nproc)
PREFIX ?= /usr/local

MAKEFLAGS += --no-print-directory
on = $(if $(filter-out 0,$1),ON,OFF)
install = scripts/install-packages build $(filter openmpi mpich,$(MPI))
configure = command -v cmake >/dev/null || { echo >&2 \
    "There is no cmake. On Debian, '$(install)' gets what the build needs."; exit 1; }; \
    cmake -S . -B "$(BUILD)" --log-level=WARNING \
    -DTUTTI_MPI_PACKAGE="$(MPI_PACKAGE)" -DTUTTI_MPICC="$(MPICC)" -DTUTTI_MPIRUN="$(MPIRUN)" \
    -DTUTTI_SANITIZE="$(SANITIZE)" -DTUTTI_WERROR=$(call on,$(WERROR)) $(CMAKE_FLAGS)
build = cmake --build "$(BUILD)" --parallel $(JOBS)

.PHONY: all demo install package test test-install test-clients bench lint clean
.NOTPARALLEL:

all:
	@$(configure)
	@$(build)

demo:
	@$(install)
	@$(configure)
	@$(build) --target all demo_program
	@MPIRUN="$(MPIRUN)" examples/run "$(BUILD)"

install: all
	@cmake --install "$(BUILD)" --prefix "$(PREFIX)"

package:
	@$(install) package
	@$(configure)
	@$(build)
	@packaging/make-packages "$(BUILD)"

test:
	@$(install) test
	@$(configure) -DTUTTI_TESTS=ON -DTUTTI_SLOW_TESTS=$(call on,$(SLOW)) \
	    -DTUTTI_LARGE_TESTS=$(call on,$(LARGE))
	@$(build) --target all test_programs
	@ctest --test-dir "$(BUILD)" --parallel $(JOBS) --output-on-failure --no-tests=error \
	    $(if $(TESTS),--tests-regex '$(TESTS)') $(if $(SKIP),--exclude-regex '$(SKIP)')

test-install:
	@scripts/install-packages test clients
	@$(MAKE) package MPI=openmpi BUILD=build
	@$(MAKE) package MPI=mpich BUILD=build-mpich
	@JOBS=$(JOBS) tests/install/run build/packages build-mpich/packages

test-clients: all
	@tests/clients/run "$(BUILD)" $(if $(TESTS),'$(TESTS)')

bench: all
	@bench/run "$(BUILD)" $(if $(ROWS),'$(ROWS)')

lint:
	@$(install) test lint
	@$(configure) -DTUTTI_TESTS=ON
	@JOBS=$(JOBS) scripts/lint "$(BUILD)"

clean:
	rm -rf "$(BUILD)"
