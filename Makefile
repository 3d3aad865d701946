PREFIX ?= /usr/local
DESTDIR ?=
# Set BIN to a folder of built executables to use those and build nothing.
BIN ?= .build/release
SWIFT_FLAGS ?=
# Debian's own interpreter is the one that sees Debian's Python packages.
PYTHON ?= $(if $(macos),python3,/usr/bin/python3)

BUILD_PACKAGES = pkg-config libzip-dev libdeflate-dev libisal-dev libplist-dev libxml2-dev libssl-dev libyaml-dev \
	libvectorscan-dev libmicrohttpd-dev libsqlite3-dev libargon2-dev libcurl4-openssl-dev libcapstone-dev libdwarf-dev
SWIFT_TEST_PACKAGES = lld-19 llvm-19 openssl zip unzip sqlite3 libxml2-utils python3 python3-jsonschema python3-yaml \
	fish zsh mandoc
PYTHON_TEST_PACKAGES = chromium chromium-driver fonts-liberation python3-selenium curl jq gh git gcc patchelf \
	python3-wheel poppler-utils

swift_build = swift build --explicit-target-dependency-import-check error $(SWIFT_FLAGS)
macos = $(filter Darwin,$(shell uname -s))
# macOS has Swift's runtime, and needs room in the executables for the paths of bundled libraries.
link_flags = $(if $(macos),-Xlinker -headerpad_max_install_names,--static-swift-stdlib)
need = @scripts/install-packages.sh
release = $(if $(filter .build/release,$(BIN)),.build/release.stamp)
python_tests = $(sort $(dir $(wildcard Tests/*/test*.py)))
share = $(DESTDIR)$(PREFIX)/share
macos_suites = ReportDrift Gate Policy Init Fleet Library Overwriting Subprocess PlistReading SecretFinder TokenFormat
rewrite = IPASCAN_REWRITE=1 swift test --skip-build

.PHONY: build demo test test-build example lint install uninstall dist samples reports docs fuzz limits slurm load bench \
	portfolio flows growth bundles image smoke clean help
.PHONY: test-macos deb portable packages
.DELETE_ON_ERROR:
.NOTPARALLEL:

build: $(release) ## Build the release executables in .build/release

# A stamp, so that `make && sudo make install` needs no Swift on root's PATH.
.build/release.stamp: Package.swift $(shell find Sources Plugins) $(wildcard .build/release/ipascan)
	$(need) $(BUILD_PACKAGES)
	$(swift_build) --configuration release $(link_flags)
	@touch $@

demo: build ## Audit the weak sample app
	@mkdir -p .build
	$(BIN)/ipascan scan Samples/WeakShop.ipa --output .build/WeakShop.html
	@printf '\nThe HTML report is %s\n' "$(CURDIR)/.build/WeakShop.html"

test-build:
	$(need) $(BUILD_PACKAGES) $(SWIFT_TEST_PACKAGES)
	$(swift_build) --build-tests

test: test-build ## Run the Swift, server and browser tests
	$(need) $(PYTHON_TEST_PACKAGES)
	$(PYTHON) Samples/swift_sdk.py
	swift test --skip-build
	set -e; for folder in $(python_tests); do \
		IPASCAN="$(CURDIR)/.build/debug/ipascan" $(PYTHON) -m unittest discover $$folder; \
	done
	IPASCAN="$(CURDIR)/.build/debug/ipascan" $(PYTHON) Tests/Flows/run.py --seed 1
	@test -d ../shared/data || printf '\nWARNING: %s\n' >&2 \
		"../shared/data is absent, so the tests against other projects' schemas, plists and advisories were SKIPPED."

# The other tests compile apps against the Linux toolchain, or call Debian's tools.
test-macos: ## Run the tests that need no Linux
	$(need) $(BUILD_PACKAGES)
	$(swift_build) --build-tests
	swift test --skip-build --filter '\.($(subst $() ,|,$(macos_suites)))Tests/'
	$(PYTHON) -m unittest discover Tests/Released
	$(PYTHON) -m unittest discover Tests/Server --pattern test_upload.py

# In the main package's build folder, so that the library is not compiled a second time.
example: ## Build the example of the Swift library, and run it on the samples
	$(need) $(BUILD_PACKAGES)
	$(swift_build) --package-path Examples/ReleaseGate --scratch-path .build
	.build/debug/release-gate Samples/SoundShop.ipa
	.build/debug/release-gate Samples/WeakShop.ipa; test $$? = 1

lint: .build/tools/lint/ready ## Check the style of all Swift, Python and shell
	$(need) shellcheck git
	PATH="$(CURDIR)/.build/tools/lint/bin:$$PATH" scripts/lint.sh

install: build ## Install under PREFIX, inside DESTDIR if that is set
	install -d "$(DESTDIR)$(PREFIX)/bin" "$(share)/man/man1" "$(share)/doc/ipascan" \
		"$(share)/bash-completion/completions" "$(share)/zsh/site-functions" "$(share)/fish/vendor_completions.d"
	install -s $(BIN)/ipascan $(BIN)/ipascan-remote "$(DESTDIR)$(PREFIX)/bin"
	umask 022; $(BIN)/ipascan manual >"$(share)/man/man1/ipascan.1"
	umask 022; $(BIN)/ipascan completions bash >"$(share)/bash-completion/completions/ipascan"
	umask 022; $(BIN)/ipascan completions zsh >"$(share)/zsh/site-functions/_ipascan"
	umask 022; $(BIN)/ipascan completions fish >"$(share)/fish/vendor_completions.d/ipascan.fish"
	umask 022; cp -R README.md docs "$(share)/doc/ipascan"

uninstall: ## Remove what install wrote
	rm -f "$(DESTDIR)$(PREFIX)/bin/ipascan" "$(DESTDIR)$(PREFIX)/bin/ipascan-remote" "$(share)/man/man1/ipascan.1" \
		"$(share)/bash-completion/completions/ipascan" "$(share)/zsh/site-functions/_ipascan" \
		"$(share)/fish/vendor_completions.d/ipascan.fish"
	rm -rf "$(share)/doc/ipascan"

dist: portable $(if $(macos),,deb) ## Build all packages in dist/; none needs a Swift toolchain

portable: build $(if $(macos),.build/tools/macos/ready) ## Build the wheel and the tar archive, with their libraries
	$(need) binutils patchelf python3-wheel
	rm -rf .build/portable dist/ipascan-*.whl dist/ipascan-*.tar.gz
	$(MAKE) install DESTDIR= PREFIX=.build/portable
	$(if $(macos),.build/tools/macos/bin/python,$(PYTHON)) Packaging/portable.py .build/portable dist

deb: build ## Build the .deb
	$(need) dpkg-dev binutils
	rm -rf .build/deb dist/ipascan_*.deb
	$(MAKE) install DESTDIR=.build/deb PREFIX=/usr
	scripts/build-deb.sh .build/deb dist

packages: portable ## Try the wheel and the archive in a bare Debian 12 and 13 (as root); ARGS may name an app
	$(need) debootstrap iproute2 openssl
	IPASCAN=$(abspath $(BIN))/ipascan Tests/Packages/run.sh dist $(ARGS)

samples: .build/tools/samples/ready ## Compile, link and sign Samples/*.ipa again
	$(need) lld-19 llvm-19 openssl
	.build/tools/samples/bin/python Samples/build.py

reports: test-build ## Write Reports/ again
	$(rewrite) --filter ReportDriftTests

docs: test-build ## Write the generated pages in docs/ again
	$(rewrite) --filter DriftTests --skip ReportDriftTests

fuzz: ## Fuzz each parser for ten minutes; or ARGS="SECONDS TARGET..."
	$(need) $(BUILD_PACKAGES)
	SWIFT_BUILD='$(swift_build)' Fuzz/run.sh $(ARGS)

flows: build ## Check the generated matrix of data flows; ARGS go to Tests/Flows/run.py
	$(need) python3 lld-19 llvm-19
	IPASCAN=$(abspath $(BIN))/ipascan $(PYTHON) Tests/Flows/run.py $(ARGS)

limits: build ## Time hostile inputs and a 4 GB app
	$(need) python3 time
	IPASCAN=$(abspath $(BIN))/ipascan $(PYTHON) Tests/Limits/run.py $(ARGS)

slurm: build ## Run a batch on a two-node Slurm on loopback (as root)
	$(need) slurmctld slurmd slurm-client munge iproute2 python3
	IPASCAN=$(abspath $(BIN))/ipascan Tests/Slurm/run.sh $(ARGS)

load: build ## Load a server on loopback, and kill it midway
	$(need) python3
	IPASCAN=$(abspath $(BIN))/ipascan $(PYTHON) Tests/Load/run.py $(ARGS)

portfolio: build ## Time a server's portfolio and searches over 10,000 scans
	$(need) python3
	IPASCAN=$(abspath $(BIN))/ipascan $(PYTHON) Tests/Load/portfolio.py $(ARGS)

bench: build .build/tools/samples/ready ## Time the release build; ARGS names a folder of real apps
	$(need) gcc unzip time curl iproute2 openssl libzip-dev libdeflate-dev
	IPASCAN=$(abspath $(BIN))/ipascan .build/tools/samples/bin/python Bench/run.py $(ARGS)

growth: build ## Time a Swift executable beside one with ten times its code
	$(need) $(SWIFT_TEST_PACKAGES) time
	IPASCAN=$(abspath $(BIN))/ipascan $(PYTHON) Tests/Flows/growth.py

bundles: build ## Time what 10 MB of JavaScript or Hermes add to a scan; ARGS may name real bundles
	$(need) python3 time
	IPASCAN=$(abspath $(BIN))/ipascan $(PYTHON) Tests/Scripts/benchmark.py $(ARGS)

image: .build/tools/image/ready ## Lint, build and try the container image (as root); ARGS may name a built .deb
	$(need) buildah debootstrap iproute2 curl
	PATH="$(CURDIR)/.build/tools/image/bin:$$PATH" scripts/check-image.sh $(ARGS)

smoke: test-build ## Check quickly, on the debug build, that the slow targets still start
	IPASCAN_FUZZ=1 $(swift_build) --product Fuzz
	FUZZER=.build/debug/Fuzz Fuzz/run.sh 0
	$(MAKE) limits BIN=.build/debug ARGS='size-too-small nested-archives'
	$(MAKE) load BIN=.build/debug ARGS='--uploads 16 --clients 2'
	$(MAKE) portfolio BIN=.build/debug ARGS='--scans 20 --apps 4 --target-ms 60000'
	$(MAKE) bench BIN=.build/debug ARGS=--help >/dev/null
	$(MAKE) --dry-run flows growth bundles slurm image dist packages >/dev/null

# Tools that Debian lacks come from PyPI, each set into an environment of its own.
.build/tools/lint/ready: scripts/lint-requirements.txt
.build/tools/image/ready: scripts/image-requirements.txt
.build/tools/macos/ready: Packaging/macos-requirements.txt
.build/tools/samples/ready: Samples/requirements.txt
.build/tools/%/ready:
	$(need) python3-venv
	$(PYTHON) -m venv $(@D)
	$(@D)/bin/pip install --quiet --disable-pip-version-check --requirement $^
	@touch $@

clean: ## Remove all that was built
	rm -rf .build dist

help: ## List these targets
	@sed -n 's/^\([a-z-]*\):.*## /\1\t/p' Makefile | expand -t 12
