# A thin front for CMake. `all` and `install` name any Debian or Ubuntu package that they lack; the others install it.
BUILD ?= build
CMAKE_FLAGS ?=
CTEST_FLAGS ?=
ARM_CMAKE_FLAGS ?=
PEER_CMAKE_FLAGS ?=
BENCH_FLAGS ?=
PREFIX ?= /usr/local
# A folder of tests/ to which `make test` keeps; and ALL=1 to leave no slow test out.
PART ?=
ALL ?=
JOBS ?= $(shell nproc)
POCL ?= $(BUILD)/pocl

configure = cmake -S . -B $(BUILD) -G Ninja --log-level=WARNING $(CMAKE_FLAGS)
configure_arm = cmake -S . -G Ninja --log-level=WARNING --toolchain $(CURDIR)/tests/platforms/aarch64.cmake \
	-DCMAKE_SYSROOT=$(abspath $(BUILD))/arm-root -DPITH_NATIVE_BUILD=$(abspath $(BUILD)) \
	-DCMAKE_DISABLE_FIND_PACKAGE_MPI=ON $(ARM_CMAKE_FLAGS)
# Nearly all the time of these goes to a device's compiler. Of OpenCL's tests, those of the model run regardless.
without_slow = -LE 'opencl|nvrtc|oclgrind' -E 'fetch_content|wheel|test_writes'
run_tests = ctest -j $(JOBS) --output-on-failure --no-tests=error $(CTEST_FLAGS)

.PHONY: all install package demo test test-opencl test-arm test-amd bench lint record clean

# Packages come up only after a failure, so a tool or a library may come from anywhere that CMake finds it.
all:
	@$(configure) $(if $(wildcard $(BUILD)/CMakeCache.txt),,-DPITH_BUILD_TESTS=OFF) && \
		cmake --build $(BUILD) -j $(JOBS) --target pith_installed || { scripts/name-missing-packages $(BUILD); exit 1; }

install: all
	cmake --install $(BUILD) --prefix "$(PREFIX)"

package:
	@scripts/need-packages build package
	@$(MAKE) --no-print-directory all
	cd $(BUILD) && cpack

demo:
	@scripts/need-packages build
	@$(MAKE) --no-print-directory all
	$(BUILD)/pith run --brief

test:
	@scripts/need-packages build test
	@scripts/need-python || echo "The tests of the report and of Python will be skipped."
	@$(configure) -DPITH_BUILD_TESTS=ON
	@cmake --build $(BUILD) -j $(JOBS) --target $(if $(PART),tests/$(PART)/)all
	$(run_tests) --test-dir $(BUILD)$(if $(PART),/tests/$(PART)) $(if $(ALL),,$(without_slow))
	$(if $(ALL)$(PART),,$(run_tests) --test-dir $(BUILD)/tests/model -L opencl --no-tests=ignore)

# Three other platforms; docs/platforms.md says what each check covers.
test-opencl:
	@scripts/need-packages build test
	@scripts/need-pocl $(POCL)
	@$(configure) -DPITH_BUILD_TESTS=ON
	@cmake --build $(BUILD) -j $(JOBS) --target pith_command model_tests
	tests/platforms/run-on-opencl $(BUILD) $(POCL)/etc/OpenCL/vendors -j $(JOBS) $(CTEST_FLAGS)

# The second cross build is for a processor with SVE and fused complex instructions, which the default one may not use.
test-arm:
	@scripts/need-packages build test arm
	@scripts/need-arm-libraries $(BUILD)/arm-root
	@$(configure) -DPITH_BUILD_TESTS=ON
	@cmake --build $(BUILD) -j $(JOBS) --target pith_command write_bits
	@$(configure_arm) -B $(BUILD)/arm
	@cmake --build $(BUILD)/arm -j $(JOBS) --target pith_installed model_tests write_bits
	$(run_tests) --test-dir $(BUILD)/arm -L arm
	@$(configure_arm) -B $(BUILD)/arm-sve -DCMAKE_C_FLAGS=-mcpu=neoverse-v1
	@cmake --build $(BUILD)/arm-sve -j $(JOBS) --target write_bits
	$(run_tests) --test-dir $(BUILD)/arm-sve -R arm.same_bits.library

test-amd:
	@scripts/need-packages build test amd
	@$(configure) -DPITH_BUILD_TESTS=ON
	@cmake --build $(BUILD) -j $(JOBS) --target pith_kernels
	$(run_tests) --test-dir $(BUILD) -C amd -L amd

# Pith against every peer that is installed; see docs/benchmarks.md. One that fails to build counts as missing.
bench:
	@scripts/need-packages build test
	@$(configure) -DPITH_BUILD_TESTS=ON
	@cmake --build $(BUILD) -j $(JOBS) --target pith_command pith-bench five_kernels_pith mpi_benchmark
	@cmake -S bench/peers -B $(BUILD)/peers -G Ninja --log-level=WARNING $(PEER_CMAKE_FLAGS)
	-@cmake --build $(BUILD)/peers -j $(JOBS) -- -k 0
	bench/run $(BUILD) $(BENCH_FLAGS)

# clang-tidy takes one file at a time, because version 14 carries false findings from one into the next. Its analyser
# gets a third of the usual steps for a function, since the full number is most of CI's time for linting.
lint:
	@scripts/need-packages build test lint
	@$(configure) -DPITH_BUILD_TESTS=ON
	scripts/check_layers.py
	scripts/lint-python
	git ls-files '*.c' '*.h' '*.cpp' '*.hpp' '*.cu' | xargs clang-format --dry-run -Werror
	sed -n 's|^ *"file": "$(CURDIR)/\(.*[.]c\)".*|\1|p' $(BUILD)/compile_commands.json | sort -u | xargs git ls-files | \
		xargs -n 1 -P $(JOBS) clang-tidy --quiet -p $(BUILD) --extra-arg=-fno-caret-diagnostics \
			$(addprefix --extra-arg=,-Xclang -analyzer-config -Xclang max-nodes=75000)

# Accepts additions to the public interface; see docs/compatibility.md.
record:
	@$(configure) -DPITH_BUILD_TESTS=ON
	@cmake --build $(BUILD) -j $(JOBS)
	tests/compatibility/names.sh $(BUILD) $(CC) --record

clean:
	rm -rf $(BUILD)
