# The fuzzer and the program that writes its seeds. `run` calls this from the build folder.
root := $(abspath $(dir $(MAKEFILE_LIST))/../..)
packages := ompi-c libdeflate libisal zlib blosc libzstd liblz4
compiler := $(CMAKE_C_COMPILER_LAUNCHER) clang
flags := -std=gnu11 -D_GNU_SOURCE -DFUZZING_BUILD_MODE_UNSAFE_FOR_PRODUCTION -gline-tables-only \
    -I$(root)/src -I$(root)/include $(shell pkg-config --cflags $(packages))
libraries := $(shell pkg-config --libs $(packages)) -lsz -laec -ldl -lm -pthread
sanitize := -fsanitize=address,undefined -fno-sanitize-recover=all
VPATH := $(root)

sources := $(patsubst $(root)/%,%,$(wildcard $(root)/src/*/*.c))
apart := src/cli/% src/highlevel/% src/inspect/% src/repack/% src/api/abi_310.c
library := $(patsubst %.c,%.o,$(filter-out $(apart),$(sources)))
walker := $(addprefix tests/corpus/describe,.o _types.o _values.o) tests/fuzz/read_file.o
samples := tests/corpus/samples.c tests/corpus/settings.c

# What never sees a file's bytes is built the quickest way.
unreached := src/team/% src/storage/mpiio% src/api/unsupported% src/api/plist% src/api/error_% \
    src/filter/deflate_% src/filter/byte_survey.o
options := -O1 $(sanitize) -fsanitize=fuzzer-no-link
$(filter $(unreached),$(library)): options := -O0
$(walker): options := -O1 $(sanitize)

all: fuzzer stock_samples tutti_samples

fuzzer: $(walker) $(library)
	clang $(sanitize) -fsanitize=fuzzer -o $@ $^ $(libraries)

tutti_samples: $(samples) $(library)
	clang $(flags) $(sanitize) -o $@ $^ $(libraries)

stock_samples: $(samples)
	clang -std=gnu11 -o $@ $^ $(shell pkg-config --cflags --libs hdf5-serial)

%.o: %.c
	@mkdir -p $(@D)
	$(compiler) $(flags) $(options) -MMD -MP -c -o $@ $<

-include $(library:.o=.d) $(walker:.o=.d)
